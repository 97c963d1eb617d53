import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { entity, place, range, start, toJsonl } from '../../helpers.ts';

const MANY = range(1000).map((n) => entity(`e${n}`, [`fact ${n}`]));
const WHOLE = toJsonl({ entities: MANY });
const LINE_END = WHOLE.indexOf('\n', WHOLE.length / 4) + 1;
const count = async (memory) => (await memory.ask('read_graph', { limit: 1 })).totalEntities;

test('once still, a mass removal is announced with its undo, and a cut-off file removes nothing', async () => {
  const homes = [place(WHOLE), place(WHOLE)];
  const [shortened, cutOff] = await Promise.all(homes.map(({ options }) => start(options)));
  await Promise.all([count(shortened), count(cutOff)]);
  writeFileSync(homes[1].file, WHOLE.slice(0, LINE_END + 9));
  writeFileSync(homes[0].file, toJsonl({ entities: MANY.slice(0, 10) }));
  await expect.poll(() => count(shortened), { timeout: 25_000, interval: 500 }).toBe(10);
  const { notice } = await shortened.ask('recall', { query: 'fact' });
  expect(notice).toContain('removed 990 entities');
  await shortened.ask('restore', JSON.parse(/\{"changeId":\d+\}/.exec(notice)[0]));
  expect((await shortened.ask('open_nodes', { names: ['e999'] })).notice).toBeUndefined();
  await expect
    .poll(async () => (await cutOff.ask('read_graph', { limit: 1 })).notice)
    .toContain('was cut off');
  expect(await count(cutOff)).toBe(1000);
}, 40_000);

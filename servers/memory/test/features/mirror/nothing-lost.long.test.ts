import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { entity, place, range, relation, start, toJsonl } from '../../helpers.ts';

const MANY = range(1000).map((n) => entity(`e${n}`, [`fact ${n}`]));
const WHOLE = toJsonl({ entities: MANY });
const LINE_END = WHOLE.indexOf('\n', WHOLE.length / 4) + 1;
const dated = async (memory, name) =>
  (await memory.ask('open_nodes', { names: [name], timestamps: true })).entities;
const count = async (memory) => (await memory.ask('read_graph', { limit: 1 })).totalEntities;

test.each([
  ['at the start', 0],
  ['within a line', LINE_END + 9],
  ['between lines', LINE_END],
])('a rewrite that stalls %s loses nothing, nor does a write meanwhile', async (_, cut) => {
  const home = place(WHOLE);
  const memory = await start(home.options);
  const before = await dated(memory, 'e999');
  const file = openSync(home.file, 'w');
  writeSync(file, WHOLE.slice(0, cut));
  expect((await memory.create(entity('Ann'))).notice).toContain('half-written');
  await sleep(700);
  expect([await count(memory), home.text().length]).toEqual([1001, cut]);
  writeSync(file, WHOLE.slice(cut));
  closeSync(file);
  expect(await dated(memory, 'e999')).toEqual(before);
  await expect.poll(home.text).toBe(toJsonl({ entities: [...MANY, entity('Ann')] }));
});

test('an edit of an older copy is merged against that copy', async () => {
  const home = place(toJsonl({ entities: [entity('Ann', ['Likes tea', 'Keeps bees']), entity('Secret')] }));
  const memory = await start(home.options);
  await memory.create(entity('Bo'));
  await expect.poll(home.text).toContain('Bo');
  const older = home.text();
  await memory.create(entity('Cy'));
  await memory.observe('Ann', 'Plays cello');
  await memory.ask('create_relations', { relations: [relation('Ann', 'knows', 'Bo')] });
  await memory.ask('purge', { entityNames: ['Secret'] });
  for (const drink of ['coffee', 'cocoa']) {
    writeFileSync(home.file, older.replace('tea', drink));
    expect(await memory.ask('read_graph')).toEqual({
      entities: [entity('Ann', [`Likes ${drink}`, 'Keeps bees', 'Plays cello']), entity('Bo'), entity('Cy')],
      relations: [relation('Ann', 'knows', 'Bo')],
      notice: expect.stringContaining('older copy'),
    });
    await expect.poll(home.text).toContain('Cy');
  }
  const files = home.list().filter((name) => !name.includes('.db'));
  expect(
    files.filter((name) => readFileSync(`${home.directory}/${name}`, 'utf8').includes('Secret')),
  ).toEqual([]);
});

test('what the file drops and then brings back keeps its dates', async () => {
  const text = toJsonl({ entities: MANY.slice(0, 2) });
  const home = place(text);
  const memory = await start(home.options);
  const [before] = await dated(memory, 'e1');
  writeFileSync(home.file, text.split('\n')[0]);
  expect(await memory.names()).toEqual(['e0']);
  writeFileSync(home.file, text);
  expect((await dated(memory, 'e1'))[0].observationTimes).toEqual(before.observationTimes);
});

test('a bad backup never stops a purge', async () => {
  const home = place(`${toJsonl({ entities: [entity('Ann')] })}\n{"type":"ent`);
  const memory = await start(home.options);
  await memory.ask('purge', { entityNames: ['Ann'] });
  await memory.create(entity('Bo'));
  mkdirSync(`${home.file}.plumbline-x.bak`);
  expect(await memory.ask('purge', { entityNames: ['Bo'] })).toMatchObject({
    fromGraph: 1,
    notice: expect.stringMatching(/still hold them: \S+x\.bak\./),
  });
  expect(home.text()).toBe('{"type":"ent');
});

import { expect, test } from 'vitest';
import { entity, range, start } from './helpers.ts';

test('100 parallel writes are all kept', async () => {
  const memory = await start();
  await Promise.all(range(100).map((n) => memory.create(entity(`e${n}`))));
  await Promise.all(range(100).map((n) => memory.observe('e0', `fact ${n}`)));
  const { entities } = await memory.ask('read_graph');
  expect(entities).toHaveLength(100);
  expect(entities[0].observations).toHaveLength(100);
});

test('a read sent right behind a write sees it', async () => {
  const memory = await start();
  const [, names] = await Promise.all([memory.create(entity('Ann')), memory.names()]);
  expect(names).toEqual(['Ann']);
});

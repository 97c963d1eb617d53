import { expect, test } from 'vitest';
import { entity, range, start, startWith, storeWith } from './helpers.ts';

test.each([
  ['read_graph', {}],
  ['search_nodes', { query: 'e' }],
])('a cursor of %s survives writes, and works in another process', async (tool, args) => {
  const { options } = storeWith();
  const memory = await startWith({ entities: range(6).map((n) => entity(`e${n}`)) }, options);
  const { nextCursor: cursor } = await memory.ask(tool, { ...args, limit: 3 });
  await memory.ask('delete_entities', { entityNames: ['e0', 'e3'] });
  await memory.create(entity('e6'));
  expect(await (await start(options)).names(tool, { ...args, cursor })).toEqual(['e4', 'e5', 'e6']);
});

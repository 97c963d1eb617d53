import { expect, test } from 'vitest';
import { entity, startWith } from '../../helpers.ts';

const recalled = async (memory, query, limit = 10) =>
  (await memory.ask('recall', { query, limit })).facts.map(({ observation }) => observation);

test('a replaced fact is found as past, below the current one, until it is purged', async () => {
  const memory = await startWith({ entities: [entity('Ann', ['Lives in Porto'])] });
  await memory.ask('replace_observation', {
    entityName: 'Ann',
    oldText: 'Lives in Porto',
    newText: 'Moved to Oslo',
  });
  const [current, past] = (await memory.ask('recall', { query: 'Porto' })).facts;
  expect(current.observation).toBe('Moved to Oslo');
  expect(past).toMatchObject({
    observation: 'Lives in Porto',
    past: true,
    createdAt: current.createdAt,
    replacedAt: current.updatedAt,
  });
  await memory.ask('purge', { observations: [{ entityName: 'Ann', observations: ['Lives in Porto'] }] });
  expect(await recalled(memory, 'Ann Porto')).toEqual(['Moved to Oslo']);
});

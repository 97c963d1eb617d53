import { describe, expect, test } from 'vitest';
import { entity, relation, SAMPLE, startWith } from '../../helpers.ts';

const MAYA = 'Maya_Okafor';
const dated = (memory, name) => memory.ask('open_nodes', { names: [name], timestamps: true });

test('a rename keeps facts, dates and relations, and the indexes follow', async () => {
  const memory = await startWith(SAMPLE);
  const [before] = (await dated(memory, MAYA)).entities;
  await memory.ask('rename_entity', { name: MAYA, newName: 'Maya Silva', entityType: 'engineer' });
  const { entities, relations } = await dated(memory, 'Maya Silva');
  expect(entities).toEqual([
    { ...before, name: 'Maya Silva', entityType: 'engineer', updatedAt: expect.any(String) },
  ]);
  expect(relations.map(({ from }) => from)).toEqual(['Maya Silva', 'Maya Silva']);
  expect(await memory.names('search_nodes', { query: 'okafor' })).toEqual([]);
  expect(await memory.names('search_nodes', { query: 'engineers' })).toEqual(['Maya Silva']);
  await expect(memory.ask('rename_entity', { name: 'Maya Silva', newName: 'José Núñez' })).rejects.toThrow(
    'merge_entities',
  );
});

test('a merge unites facts and relations, and restore brings the duplicate back', async () => {
  const twin = entity('Maya', ['Allergic to peanuts', 'Plays cello']);
  const ofTwin = [
    relation('Maya', 'knows', 'José Núñez'),
    relation('Maya', 'same_as', MAYA),
    relation('Harbour Works', 'pays', 'Maya'),
  ];
  const memory = await startWith({
    entities: [...SAMPLE.entities, twin],
    relations: [...SAMPLE.relations, ...ofTwin],
  });
  await expect(memory.ask('merge_entities', { names: ['Maya', 'Nobody'], into: MAYA })).rejects.toThrow(
    'Nothing was changed',
  );
  const merged = await memory.ask('merge_entities', { names: ['Maya'], into: MAYA });
  expect(merged).toMatchObject({ observationsAdded: 1, relationsAdded: 1 });
  expect(await memory.ask('read_graph')).toEqual({
    entities: SAMPLE.entities.with(0, entity(MAYA, [...SAMPLE.entities[0].observations, 'Plays cello'])),
    relations: [...SAMPLE.relations, relation('Harbour Works', 'pays', MAYA)],
  });
  await memory.ask('restore', { changeId: merged.changeId });
  expect(await memory.ask('open_nodes', { names: ['Maya'] })).toEqual({
    entities: [twin],
    relations: ofTwin,
  });
});

test('a replaced observation keeps its place, and the old text leaves the indexes', async () => {
  const memory = await startWith(SAMPLE);
  const change = { entityName: MAYA, oldText: 'Allergic to peanuts', newText: 'Allergic to sesame' };
  await memory.ask('replace_observation', change);
  const [maya] = (await dated(memory, MAYA)).entities;
  expect(maya.observations).toEqual(['Allergic to sesame', 'Moved to Lisbon in 2024']);
  expect(maya.observationTimes[0].updatedAt).toBe(maya.updatedAt);
  expect(await memory.names('search_nodes', { query: 'peanuts' })).toEqual([]);
  await expect(memory.ask('replace_observation', change)).rejects.toThrow('has no observation');
});

describe('history', () => {
  test('a restored fact follows a rename, and waits for a deleted entity', async () => {
    const memory = await startWith(SAMPLE);
    const deletions = [{ entityName: MAYA, observations: ['Allergic to peanuts'] }];
    const { changeId } = await memory.ask('delete_observations', { deletions });
    await memory.ask('rename_entity', { name: MAYA, newName: 'Maya' });
    const gone = await memory.ask('delete_entities', { entityNames: ['Maya'] });
    await expect(memory.ask('restore', { changeId })).rejects.toThrow(`its latest is ${gone.changeId}`);
    await memory.ask('restore', { changeId: gone.changeId });
    await memory.ask('restore', { changeId });
    expect((await dated(memory, 'Maya')).entities[0].observations).toEqual(SAMPLE.entities[0].observations);
  });
});

test('purge takes a fact out of the graph, the searches and the history, under every name', async () => {
  const memory = await startWith({ entities: [entity('Ann', ['PIN 4711', 'Likes tea'])] });
  await memory.ask('rename_entity', { name: 'Ann', newName: 'Anna' });
  const observations = [{ entityName: 'Anna', observations: ['PIN 4711'] }];
  expect(await memory.ask('purge', { observations })).toMatchObject({ fromGraph: 1, fromHistory: 1 });
  expect(await memory.names('search_nodes', { query: '4711' })).toEqual([]);
  expect((await memory.call('list_changes')).text).not.toContain('4711');
  expect((await memory.ask('read_graph')).entities).toEqual([entity('Anna', ['Likes tea'])]);
});

test.each([
  ['Sam Jones', 'first', 'second'],
  ['Sam', 'second', 'first'],
])('purging %s leaves the history of the other Sam', async (name, gone, kept) => {
  const memory = await startWith({ entities: [entity('Sam', ['the first'])] });
  await memory.ask('rename_entity', { name: 'Sam', newName: 'Sam Jones' });
  await memory.create(entity('Sam', ['the second']));
  await memory.ask('delete_entities', { entityNames: ['Sam'] });
  await memory.ask('purge', { entityNames: [name] });
  const { text } = await memory.call('list_changes');
  expect([text.includes(gone), text.includes(kept)]).toEqual([false, true]);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  entity,
  isOnPostgres,
  place,
  range,
  relation,
  SAMPLE,
  start,
  startWith,
  toJsonl,
} from './helpers.ts';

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
  test('a deletion is listed, and restored in place with its dates', async () => {
    const memory = await startWith(SAMPLE);
    const [before] = (await dated(memory, MAYA)).entities;
    await memory.ask('delete_entities', { entityNames: [MAYA] });
    const [change] = (await memory.ask('list_changes')).changes;
    expect(change).toMatchObject({ action: 'delete_entities', added: 0, removed: 5 });
    expect(change.details).toContain(`removed observation of ${MAYA}: Allergic to peanuts`);
    const { changeId } = change;
    expect((await memory.ask('restore', { changeId })).restored).toEqual({
      entities: 1,
      observations: 2,
      relations: 2,
    });
    expect(await memory.ask('read_graph')).toEqual(SAMPLE);
    expect((await dated(memory, MAYA)).entities[0].observationTimes).toEqual(before.observationTimes);
    expect(await memory.names('search_nodes', { query: 'peanut' })).toEqual([MAYA]);
    expect((await memory.ask('restore', { changeId })).alreadyThere).toBe(5);
    await expect(memory.ask('restore', { changeId: 1 })).rejects.toThrow('nothing to put back');
  });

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

  test('changes page and filter, and a call that changed nothing is not one', async () => {
    const memory = await start();
    for (const n of [...range(5), 4]) await memory.create(entity(`e${n}`));
    const ids = ({ changes }) => changes.map(({ changeId }) => changeId);
    const first = await memory.ask('list_changes', { limit: 3 });
    expect(ids(first)).toEqual([5, 4, 3]);
    expect(ids(await memory.ask('list_changes', { cursor: first.nextCursor }))).toEqual([2, 1]);
    expect(ids(await memory.ask('list_changes', { entityName: 'e1' }))).toEqual([2]);
    expect(ids(await memory.ask('list_changes', { since: '2999-01-01' }))).toEqual([]);
    await expect(memory.ask('list_changes', { since: 'last week' })).rejects.toThrow('not a date');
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

describe.skipIf(isOnPostgres())('purge, in the files of SQLite', () => {
  // Letters that nothing else in the test has, so that even a trigram of them is a trace.
  const SECRET = 'жщфжщфэю';
  const traces = ({ directory, list }) =>
    list().filter((name) => ['щф', 'фэ'].some((part) => readFileSync(join(directory, name)).includes(part)));
  const filler = range(300).map((n) => entity(`e${n}`, [`fact number ${n}`]));

  test('erases a fact from the database, its log, the file and the backup', async () => {
    const home = place(toJsonl({ entities: [entity('Ann', [`PIN ${SECRET}`, 'Likes tea']), ...filler] }));
    const [memory, other] = [await start(home.options), await start(home.options)];
    await memory.ask('rename_entity', { name: 'Ann', newName: 'Anna' });
    const observations = [{ entityName: 'Anna', observations: [`PIN ${SECRET}`] }];
    const { changeId } = await other.ask('delete_observations', { deletions: observations });
    await other.ask('restore', { changeId });
    expect(traces(home)).toContain('memory.jsonl.plumbline-first.bak');
    expect(await memory.ask('purge', { observations })).toMatchObject({ fromGraph: 1, fromHistory: 2 });
    expect(traces(home)).toEqual([]);
    await expect(other.ask('restore', { changeId })).rejects.toThrow('purged');
    expect((await other.ask('search_nodes', { query: 'tea' })).entities).toEqual([
      entity('Anna', ['Likes tea']),
    ]);
    expect(readFileSync(`${home.file}.plumbline-first.bak`, 'utf8')).toBe(
      toJsonl({ entities: [entity('Ann', ['Likes tea']), ...filler] }),
    );
  });

  test('erases a deleted entity under every name that it has had', async () => {
    const home = place();
    const memory = await startWith(
      {
        entities: [entity(SECRET, [`is ${SECRET}`]), entity('Kept'), ...filler],
        relations: [relation('e1', 'knows', SECRET)],
      },
      home.options,
    );
    await memory.ask('merge_entities', { names: [SECRET], into: 'Kept' });
    await memory.ask('delete_entities', { entityNames: ['Kept'] });
    await memory.ask('purge', { entityNames: ['Kept'] });
    expect(traces(home)).toEqual([]);
    expect(await memory.ask('read_graph')).toEqual({ entities: filler, relations: [] });
  });

  test('empties the history on request, and refuses to be given nothing', async () => {
    const home = place();
    const memory = await startWith({ entities: [entity('Ann', [SECRET]), entity('Bo')] }, home.options);
    await memory.ask('delete_entities', { entityNames: ['Ann'] });
    await expect(memory.ask('purge')).rejects.toThrow('Nothing was named');
    await memory.ask('purge', { history: true });
    expect(traces(home)).toEqual([]);
    expect(await memory.names()).toEqual(['Bo']);
  });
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

test('twins are stored, with a notice that names the other', async () => {
  const memory = await startWith({ entities: [entity('Zoë Lee', ['Allergic to peanuts', 'Room 12'])] });
  for (const name of ['Zoë Lee ', 'zoe lee', 'Zoë_Lee', 'Zoë Lee'.normalize('NFD')]) {
    expect((await memory.create(entity(name))).notice).toContain('"Zoë Lee" exists too');
  }
  for (const fact of [
    'allergic to peanuts.',
    'Has a peanut allergy',
    'Zoë is severely allergic to peanuts',
  ]) {
    expect((await memory.observe('Zoë Lee', fact)).notice).toContain('also has "Allergic to peanuts"');
  }
  expect((await memory.observe('Zoë Lee', 'Allergic to cats', 'Room 13')).notice).toBeUndefined();
});

test('the details of a large change come in pages', async () => {
  const memory = await start({ args: ['--max-result-chars', '3000'] });
  await memory.create(...range(363).map((n) => entity(`e${n}`)));
  expect((await memory.ask('list_changes')).notice).toContain('{"changeId":1}');
  const details = [];
  let cursor;
  do {
    const page = await memory.ask('list_changes', { changeId: 1, cursor });
    details.push(...page.changes[0].details);
    cursor = page.nextCursor;
  } while (cursor);
  expect(details).toEqual(range(363).map((n) => `added entity e${n} (person)`));
});

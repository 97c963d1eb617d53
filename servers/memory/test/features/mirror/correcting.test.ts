import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  entity,
  isOnPostgres,
  place,
  range,
  relation,
  start,
  startWith,
  toJsonl,
  withDatabase,
} from '../../helpers.ts';

describe.skipIf(isOnPostgres())('purge, in the files of SQLite', () => {
  // Letters that nothing else in the test has, so that even a trigram of them is a trace.
  const SECRET = 'жщфжщфэю';
  const traces = ({ directory, database }) =>
    [directory, dirname(database)].flatMap((folder) =>
      readdirSync(folder).filter((name) =>
        ['щф', 'фэ'].some((part) => readFileSync(join(folder, name)).includes(part)),
      ),
    );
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

  test('leaves the same behind whatever the secret was, and still keeps an older copy from bringing it back', async () => {
    const left = [];
    for (const pin of ['PIN is 4821', 'PIN is 1234']) {
      const older = toJsonl({ entities: [entity('Ann', ['Likes tea', pin])] });
      const home = place(older);
      const memory = await start(home.options);
      await memory.ask('purge', { observations: [{ entityName: 'Ann', observations: [pin] }] });
      const notes = "SELECT json_remove(value, '$.signature') FROM notes";
      left.push(withDatabase(home.database, (db) => db.column(notes)));
      writeFileSync(home.file, older.replace('"Likes tea"', '"Likes tea","Rows"'));
      expect(await memory.ask('read_graph')).toMatchObject({
        entities: [entity('Ann', ['Likes tea', 'Rows'])],
        notice: expect.stringContaining('same lengths as purged ones'),
      });
    }
    expect(left[0]).toEqual(left[1]);
  });

  test("names the user's own copies that hold it", async () => {
    const home = place();
    const entities = [entity('Ann', ['PIN is 4821'])];
    writeFileSync(join(home.directory, 'memory.json'), JSON.stringify({ entities }, null, 2));
    writeFileSync(join(home.directory, 'memory (conflicted copy).jsonl'), toJsonl({ entities }));
    writeFileSync(join(home.directory, 'memory.old'), toJsonl({ entities: [entity('Ann')] }));
    const memory = await start(home.options);
    const { notice } = await memory.ask('purge', {
      observations: [{ entityName: 'Ann', observations: ['PIN is 4821'] }],
    });
    expect(notice).toMatch(/conflicted copy\)\.jsonl.*memory\.json\. Ask/);
  });

  test.each([false, true])(
    'reaches a backup after a rename and an emptied history (name reused: %s)',
    async (isReused) => {
      const home = place(
        toJsonl({
          entities: [entity('Ann', [SECRET]), entity('Bo')],
          relations: [relation('Bo', SECRET, 'Ann')],
        }),
      );
      const memory = await start(home.options);
      await memory.ask('rename_entity', { name: 'Ann', newName: 'Anna' });
      if (isReused) await memory.create(entity('Ann'));
      await memory.ask('purge', { history: true });
      await memory.ask('purge', { entityNames: ['Anna'] });
      expect(traces(home)).toEqual([]);
      expect(readFileSync(`${home.file}.plumbline-first.bak`, 'utf8')).toContain('Bo');
    },
  );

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

test('a reworded fact keeps its dates through a deletion and a merge', async () => {
  const memory = await startWith({ entities: [entity('Ann', ['Rows']), entity('Anna')] });
  await memory.ask('replace_observation', { entityName: 'Ann', oldText: 'Rows', newText: 'Sails' });
  const timesOf = async (name) =>
    (await memory.ask('open_nodes', { names: [name], timestamps: true })).entities[0].observationTimes;
  const before = await timesOf('Ann');
  expect(before[0].updatedAt).not.toBe(before[0].createdAt);
  const { changeId } = await memory.ask('delete_observations', {
    deletions: [{ entityName: 'Ann', observations: ['Sails'] }],
  });
  await memory.ask('restore', { changeId });
  expect(await timesOf('Ann')).toEqual(before);
  await memory.ask('merge_entities', { names: ['Ann'], into: 'Anna' });
  expect(await timesOf('Anna')).toEqual(before);
});

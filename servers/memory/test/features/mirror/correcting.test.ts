import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { entity, isOnPostgres, place, range, relation, start, startWith, toJsonl } from '../../helpers.ts';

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

import { describe, expect, test } from 'vitest';
import { entity, range, SAMPLE, start, startWith } from '../../helpers.ts';

const MAYA = 'Maya_Okafor';
const dated = (memory, name) => memory.ask('open_nodes', { names: [name], timestamps: true });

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
  expect((await memory.observe('Zoë Lee', 'Allergic to cats', 'Room 13')).notice ?? '').not.toContain(
    'also has',
  );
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

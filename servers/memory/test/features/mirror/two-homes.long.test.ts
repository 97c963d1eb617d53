import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addObservations, createEntities } from '../../../src/domain/edits/create.ts';
import { edit } from '../../../src/domain/edits/editor.ts';
import { deleteEntities } from '../../../src/domain/edits/remove.ts';
import { openMirrored } from '../../../src/features/mirror/open.ts';
import { entity, place, range, SAMPLE, start, startWith, toJsonl, withDatabase } from '../../helpers.ts';

const BASE = toJsonl({ entities: [entity('Ann', ['Likes tea'])] });

/** A machine whose server runs in this process, once for each `run`. */
function machine() {
  const [home, dataDirectory] = [place(BASE), temporaryDirectory()];
  async function run(work = undefined) {
    const { store, close } = openMirrored(home.file, undefined, { dataDirectory, readOnly: false, log() {} });
    if (work) await edit(store, 'test', work);
    await close();
  }
  return { ...home, run };
}

const creating = (name) => (editor) => createEntities(editor, [entity(name)]);

describe('two machines and a sync program', () => {
  test('no fact is lost, in whatever order files are copied and servers run', async () => {
    const step = fc.tuple(fc.constantFrom(0, 1), fc.constantFrom('add', 'copy', 'copy and run', 'run'));
    const always = [range(4).map(() => [0, 'copy and run'])];
    const orders = [
      ...always,
      ...fc.sample(fc.array(step, { minLength: 4, maxLength: 8 }), { seed: 1, numRuns: 20 }),
    ];
    const play = async (order) => {
      const [machines, facts] = [[machine(), machine()], []];
      const settling = [0, 1, 0, 1].map((who) => [who, 'copy and run']);
      for (const [who, action] of [[0, 'add'], [1, 'add'], ...order, ...settling]) {
        const [here, there] = [machines[who], machines[1 - who]];
        // The same older version, copied twice with a new time, is a deletion by hand.
        const preserveTimestamps = !always.includes(order);
        if (action.startsWith('copy')) cpSync(there.file, here.file, { preserveTimestamps });
        if (action.endsWith('run')) await here.run();
        if (action !== 'add') continue;
        const fact = `fact ${facts.length}.`;
        const observing = (editor) => addObservations(editor, [{ entityName: 'Ann', contents: [fact] }]);
        await here.run(facts.push(fact) % 3 ? observing : creating(fact));
      }
      for (const { text } of machines)
        expect(
          facts.filter((fact) => !text().includes(fact)),
          JSON.stringify(order),
        ).toEqual([]);
    };
    for (const order of orders) await play(order);
  });

  test.each([false, true])(
    'a deletion on one ends on both, or on neither (with an addition: %s)',
    async (adds) => {
      const [one, other] = [machine(), machine()];
      const send = (from, to) => {
        copyFileSync(from.file, to.file);
        return to.run();
      };
      await other.run();
      await one.run(creating('Bo'));
      await send(one, other);
      if (adds) await other.run(creating('Cy'));
      await other.run((editor) => deleteEntities(editor, ['Bo']));
      for (const _ of range(3)) await send(other, one).then(() => send(one, other));
      const last = one.text();
      await send(other, one);
      expect([one.text(), last.includes('Bo')]).toEqual([last, adds]);
    },
  );

  test('an older copy that keeps its time never wins', async () => {
    const home = machine();
    await home.run(creating('Bo'));
    for (const _ of range(3)) {
      writeFileSync(home.file, BASE);
      utimesSync(home.file, 1e9, 1e9);
      await home.run();
      expect(home.text()).toContain('Bo');
    }
  });
});

test.each([
  ['entity', (memory) => memory.create(entity('Bo', ['Rows']))],
  ['fact', (memory) => memory.observe('Ann', 'Rows')],
])('the newest %s, deleted by hand, is gone the second time, and can be restored', async (_, add) => {
  const home = place(BASE);
  const memory = await start(home.options);
  await add(memory);
  const notices = [];
  for (const _ of range(2)) {
    await expect.poll(home.text).toContain('Rows');
    await memory.names();
    writeFileSync(home.file, BASE);
    notices.push((await memory.ask('read_graph')).notice);
  }
  expect(notices).toEqual([
    expect.stringContaining('make it again'),
    expect.stringContaining('call restore'),
  ]);
  await memory.close();
  expect(home.text()).toBe(BASE);
});

describe('a database beside the file', () => {
  /** As an earlier release leaves it, with a deletion in the history and a subject's graph. */
  async function released({ isKilled = false } = {}) {
    const home = place();
    const old = `${home.file}.db`;
    const memory = await startWith(SAMPLE, { ...home.options, args: ['--database', old] });
    const { changeId } = await memory.ask('delete_entities', { entityNames: ['Harbour Works'] });
    await (isKilled ? memory.process.stop('SIGKILL') : memory.close());
    mkdirSync(`${old}.subjects`);
    cpSync(new URL('../../fixtures/v1.db', import.meta.url), `${old}.subjects/a.db`);
    return { ...home, old, changeId };
  }

  test.each([false, true])(
    'moves with its history when three start at once (after a kill: %s)',
    async (isKilled) => {
      const home = await released({ isKilled });
      const servers = await Promise.all(range(3).map(() => start(home.options)));
      await Promise.all(servers.map((memory, n) => memory.create(entity(`e${n}`))));
      await servers[0].ask('restore', { changeId: home.changeId });
      expect(await servers[1].names()).toHaveLength(6);
      expect(home.list().filter((name) => /\.(db|bak)/.test(name))).toEqual([]);
      expect(existsSync(`${home.database}.subjects/a.db`)).toBe(true);
    },
  );

  test('is shared while an older server has it open, and is not moved to be read', async () => {
    const home = await released();
    const older = await start({ ...home.options, args: ['--database', home.old] });
    await older.create(entity('Ann'));
    for (const args of [[], ['--read-only']]) {
      const memory = await start({ ...home.options, args });
      expect((await memory.ask('list_changes')).changes).toHaveLength(4);
      await memory.close();
      await older.close();
    }
    expect([existsSync(home.old), existsSync(home.database)]).toEqual([true, false]);
  });

  test('is left and named if it is damaged, and the file serves', async () => {
    const home = await released();
    const damaged = readFileSync(home.old).fill(7, 4096, 20_000);
    writeFileSync(home.old, damaged);
    const memory = await start(home.options);
    expect(await memory.names()).toHaveLength(2);
    expect(memory.process.stderr).toContain('is not used');
    expect(readFileSync(home.old).equals(damaged)).toBe(true);
  });

  test('loses the hashes of what was purged', async () => {
    const home = await released();
    withDatabase(home.old, (db) => db.run(`INSERT INTO notes VALUES ('purged', '[["0123456789abcd",2]]')`));
    await (await start(home.options)).close();
    expect(readFileSync(home.database).includes('0123456789abcd')).toBe(false);
  });
});

import { createHash } from 'node:crypto';
import {
  appendFileSync,
  chmodSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { entity, place, relation, SAMPLE, start, toJsonl, withDatabase } from '../../helpers.ts';

const ORIGINAL = toJsonl(SAMPLE);
const plus = (...entities) => ({ ...SAMPLE, entities: [...SAMPLE.entities, ...entities] });
const copies = ({ list, directory }) =>
  list()
    .filter((name) => name.endsWith('.bak'))
    .map((name) => readFileSync(join(directory, name), 'utf8'));

/** Writes to the database alone, as a server that crashed before it rewrote the file has done. */
async function writeBehindFile({ database }, work) {
  const memory = await start({ args: ['--database', database] });
  await work(memory);
  await memory.close();
}

async function imported() {
  const home = place(ORIGINAL);
  await (await start(home.options)).close();
  return home;
}

test('the file is imported with a backup, and rewritten once writes go quiet', async () => {
  const home = place(`${ORIGINAL}\n`);
  const memory = await start(home.options);
  expect(await memory.ask('read_graph')).toEqual(SAMPLE);
  await memory.create(entity('Ann'));
  await expect.poll(home.text).toBe(toJsonl(plus(entity('Ann'))));
  await memory.create(entity('Bo'));
  // Windows has no signal that a process can answer.
  await memory.process.stop(process.platform === 'win32' ? undefined : 'SIGTERM');
  expect(home.text()).toBe(toJsonl(plus(entity('Ann'), entity('Bo'))));
  expect(copies(home)).toEqual([`${ORIGINAL}\n`]);
});

test('reading, and writes that change nothing, leave the file alone', async () => {
  const home = place(`\ufeff${ORIGINAL}\r\n`);
  const { mtimeMs } = statSync(home.file);
  const memory = await start(home.options);
  await memory.create(SAMPLE.entities[0]);
  await memory.close();
  expect(statSync(home.file).mtimeMs).toBe(mtimeMs);
});

test('--read-only creates nothing beside the file, and never writes it', async () => {
  const home = place(ORIGINAL);
  const options = { ...home.options, args: ['--read-only'] };
  const first = await start(options);
  expect(await first.ask('read_graph')).toEqual(SAMPLE);
  await first.close();
  expect(home.list()).toEqual(['memory.jsonl']);

  await (await start(home.options)).close();
  await writeBehindFile(home, (memory) => memory.create(entity('Ann')));
  const second = await start(options);
  expect(await second.names()).toContain('Ann');
  await second.close();
  expect(home.text()).toBe(ORIGINAL);
});

test('if only the file changed it wins, and what it dropped can be restored', async () => {
  const home = await imported();
  const edited = {
    entities: [
      entity('Maya_Okafor', ['Allergic to sesame', 'Moved to Lisbon in 2024'], 'friend'),
      entity('Ann'),
    ],
    relations: [relation('Ann', 'knows', 'Maya_Okafor')],
  };
  writeFileSync(home.file, toJsonl(edited));
  const memory = await start(home.options);
  expect(await memory.ask('read_graph')).toEqual(edited);
  const [maya, ann] = (await memory.ask('open_nodes', { names: ['Maya_Okafor', 'Ann'], timestamps: true }))
    .entities;
  expect(maya.observationTimes.map(({ createdAt }) => createdAt)).toEqual([ann.createdAt, maya.createdAt]);
  const [{ changeId }] = (await memory.ask('list_changes')).changes;
  expect((await memory.ask('restore', { changeId })).restored).toEqual({
    entities: 2,
    observations: 3,
    relations: 2,
  });
});

test('an edit of the file while the server runs is seen by the next call, and by subscribers', async () => {
  const home = place(ORIGINAL);
  const memory = await start(home.options);
  await memory.subscribe('memory://knowledge-graph');
  appendFileSync(home.file, toJsonl({ entities: [entity('Ann')] }));
  expect(await memory.names()).toContain('Ann');
  await expect.poll(() => memory.updates.length).toBe(1);
  appendFileSync(home.file, `\n${toJsonl({ entities: [entity('Bo')] })}`);
  await expect.poll(() => memory.updates.length).toBe(2);
});

test('after a crash the newer database wins', async () => {
  const home = await imported();
  await writeBehindFile(home, (memory) => memory.ask('delete_entities', { entityNames: ['Maya_Okafor'] }));
  await start(home.options);
  await expect.poll(home.text).toBe(toJsonl({ entities: SAMPLE.entities.slice(1) }));
});

test('a file that we renamed into place just before a crash is known for ours', async () => {
  const home = await imported();
  const written = toJsonl(plus(entity('Ann')));
  await writeBehindFile(home, async (memory) => {
    await memory.create(entity('Ann'));
    await memory.create(entity('Bo'));
  });
  writeFileSync(home.file, written);
  const next = { revision: 2, hash: createHash('sha256').update(written).digest('hex'), damagedLines: [] };
  withDatabase(home.database, (db) =>
    db.run("UPDATE notes SET value = json_set(value, '$.next', json(?))", JSON.stringify(next)),
  );
  await (await start(home.options)).close();
  expect(home.text()).toBe(toJsonl(plus(entity('Ann'), entity('Bo'))));
  expect(copies(home)).toEqual([ORIGINAL]);
});

test('if both changed they are merged, a copy is kept, and deletions and renames hold', async () => {
  const home = await imported();
  await writeBehindFile(home, async (memory) => {
    await memory.create(entity('From database'));
    await memory.ask('delete_entities', { entityNames: ['Harbour Works'] });
    await memory.ask('rename_entity', { name: 'José Núñez', newName: 'Zé' });
  });
  const edited = toJsonl(plus(entity('From file')))
    .replace('Augusta"', 'Augusta","Sings"')
    .replace('person', 'friend');
  writeFileSync(home.file, edited);
  await (await start(home.options)).close();
  expect(home.text()).toBe(
    toJsonl({
      entities: [
        { ...SAMPLE.entities[0], entityType: 'friend' },
        entity('Zé', ['Runs the café on Rua Augusta', 'Sings']),
        entity('From database'),
        entity('From file'),
      ],
      relations: [relation('Maya_Okafor', 'knows', 'Zé')],
    }),
  );
  expect(copies(home)).toEqual([edited, ORIGINAL]);
});

test('a missing file is written again, and an emptied one empties the graph', async () => {
  const home = await imported();
  rmSync(home.file);
  await (await start(home.options)).close();
  expect(home.text()).toBe(ORIGINAL);
  writeFileSync(home.file, '');
  expect(await (await start(home.options)).names()).toEqual([]);
});

test('a database that meets another file merges with it, and one that moves with its own does not', async () => {
  const [home, other] = [place(ORIGINAL), place(toJsonl({ entities: [entity('Ann')] }))];
  const runIn = async (folder) => {
    const env = { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') };
    await (await start({ env, args: ['--database', join(folder, 'memory.jsonl.db')] })).close();
  };
  await runIn(home.directory);
  const moved = join(temporaryDirectory(), 'moved');
  renameSync(home.directory, moved);
  writeFileSync(join(moved, 'memory.jsonl'), toJsonl({ entities: [entity('Bo')] }));
  await runIn(moved);
  const memory = await start({ ...other.options, args: ['--database', join(moved, 'memory.jsonl.db')] });
  expect(await memory.names()).toEqual(['Bo', 'Ann']);
});

test('a link stays a link, and the file keeps its mode', async () => {
  needs('symbolic links', 'POSIX modes');
  const [real, linked] = [place(ORIGINAL), place()];
  chmodSync(real.file, 0o640);
  symlinkSync(real.file, linked.file);
  const memory = await start(linked.options);
  await memory.create(entity('Ann'));
  await memory.close();
  expect(lstatSync(linked.file).isSymbolicLink()).toBe(true);
  expect([real.text(), statSync(real.file).mode & 0o777]).toEqual([toJsonl(plus(entity('Ann'))), 0o640]);
});

import { cpSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { userDirectory } from '@plumbline-mcp/kit/internal';
import { connect, needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS, migrate } from '../src/domain/sqlite/schema.ts';
import {
  BUNDLE,
  entity,
  place,
  range,
  run,
  SAMPLE,
  start,
  startWith,
  toJsonl,
  withDatabase,
  withShorthands,
} from './helpers.ts';

function copyOfFixture(version) {
  const path = join(temporaryDirectory(), 'memory.db');
  cpSync(new URL(`fixtures/v${version}.db`, import.meta.url), path);
  return path;
}

describe('places', () => {
  test("the default is in the user's data directory, and lasts", async () => {
    const env = { HOME: temporaryDirectory(), XDG_DATA_HOME: temporaryDirectory() };
    await (await startWith(SAMPLE, { env, cwd: '/' })).close();
    expect(existsSync(join(userDirectory('data', env), 'memory.db'))).toBe(true);
    expect(await (await start({ env })).ask('read_graph')).toEqual(SAMPLE);
  });

  test.each([
    ['~/a/b/memory.jsonl', 'a/b/memory.jsonl'],
    ['a/memory.jsonl', 'plumbline-mcp/a/memory.jsonl'],
  ])('MEMORY_FILE_PATH=%s is resolved, stated, and its parents made', async (spelling, expected) => {
    const HOME = temporaryDirectory();
    const memory = await startWith(SAMPLE, {
      env: { HOME, XDG_DATA_HOME: HOME, MEMORY_FILE_PATH: spelling },
      cwd: '/',
    });
    await memory.close();
    expect(readFileSync(join(HOME, expected), 'utf8')).toBe(toJsonl(SAMPLE));
    expect(memory.process.stderr).toContain(JSON.stringify(join(HOME, expected)));
  });

  test('an unexpanded variable is refused', () => {
    const { status, stderr } = run([], { env: { MEMORY_FILE_PATH: '$HOME/memory.jsonl' } });
    expect([status, stderr]).toEqual([2, expect.stringContaining('$HOME was not expanded')]);
  });

  test('a graph that is already in a folder named after a variable stays in use', async () => {
    const HOME = temporaryDirectory({ 'plumbline-mcp/%APPDATA%/m.jsonl': toJsonl(SAMPLE) });
    const memory = await start({ env: { HOME, XDG_DATA_HOME: HOME, MEMORY_FILE_PATH: '%APPDATA%/m.jsonl' } });
    expect(await memory.ask('read_graph')).toMatchObject(SAMPLE);
    expect(memory.process.stderr).toContain('%APPDATA% was not expanded');
  });

  test('everything that we create is private', async () => {
    needs('POSIX modes');
    const home = place();
    await startWith(SAMPLE, home.options);
    await expect
      .poll(home.list)
      .toEqual(['', '.db', '.db-shm', '.db-wal'].map((end) => `memory.jsonl${end}`));
    for (const name of home.list())
      expect(statSync(join(home.directory, name)).mode & 0o777, name).toBe(0o600);
  });
});

describe('schema versions', () => {
  test.each(MIGRATIONS.map((_, step) => step + 1))(
    'a database of version %i is served, indexes and history too',
    async (version) => {
      const memory = await start({ args: ['--database', copyOfFixture(version)] });
      expect(await memory.names('search_nodes', { query: 'peanut allergy' })).toEqual(['Maya_Okafor']);
      expect(await memory.names('search_nodes', { query: 'AFÉ ON' })).toEqual(['José Núñez']);
      await memory.ask('restore', { changeId: 3 });
      expect(await memory.ask('read_graph')).toEqual(SAMPLE);
    },
  );

  test('a migration runs once, and one that fails changes nothing', () => {
    const path = copyOfFixture(1);
    const added = [...MIGRATIONS, 'ALTER TABLE entities ADD COLUMN colour TEXT'];
    withDatabase(path, (db) => {
      expect(() => migrate(db, path, [...added, 'NOT SQL'])).toThrow('syntax error');
      expect(db.value('PRAGMA user_version')).toBe(1);
      migrate(db, path, added);
      migrate(db, path, added);
      expect(db.value('PRAGMA user_version')).toBe(added.length);
      expect(db.column('SELECT colour FROM entities')).toEqual([null, null]);
    });
  });

  test('a server stops writing once a newer one has migrated its database', async () => {
    const path = copyOfFixture(1);
    const memory = await start({ args: ['--database', path] });
    await memory.create(entity('Ann'));
    withDatabase(path, (db) => db.exec('PRAGMA user_version = 99'));
    await expect(memory.create(entity('Bo'))).rejects.toThrow('newer version');
  });
});

const overwrite = (start, end) => (path) => writeFileSync(path, readFileSync(path).fill(0x5a, start, end));

test.each([
  ['newer', (path) => withDatabase(path, (db) => db.exec('PRAGMA user_version = 99')), 'newer version'],
  [
    "another program's",
    (path) => withDatabase(path, (db) => db.exec('PRAGMA application_id = 7')),
    'not a memory database',
  ],
  ['text, not a', (path) => writeFileSync(path, toJsonl(SAMPLE)), 'not a memory database'],
  ['cut-off', (path) => writeFileSync(path, readFileSync(path).subarray(0, 20_000)), 'damaged'],
  ['overwritten', overwrite(8192, 16_384), 'damaged'],
])('a %s database is refused and left untouched', (_, spoil, message) => {
  const path = copyOfFixture(1);
  spoil(path);
  const before = readFileSync(path);
  expect(run(['--database', path])).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(readFileSync(path).equals(before)).toBe(true);
  expect(existsSync(`${path}-wal`)).toBe(false);
});

test('damage deep in a larger database is found before the first write', async () => {
  const path = join(temporaryDirectory(), 'memory.db');
  const options = { args: ['--database', path] };
  await (
    await startWith({ entities: range(600).map((n) => entity(`e${n}`, [`${n} `.repeat(800)])) }, options)
  ).close();
  overwrite(1_000_000, 1_500_000)(path);
  const before = readFileSync(path);
  const memory = await start(options);
  await expect(memory.create(entity('Ann'))).rejects.toThrow('damaged');
  await expect(memory.ask('search_nodes', { query: 'zq' })).rejects.toThrow('damaged');
  await memory.close();
  expect(readFileSync(path).equals(before)).toBe(true);
});

describe('without the addon', () => {
  const hasBuiltIn = process.getBuiltinModule('node:sqlite') !== undefined;
  function bundleAlone() {
    const directory = temporaryDirectory();
    cpSync(new URL('.', BUNDLE), directory, { recursive: true });
    return pathToFileURL(join(directory, 'main.cjs'));
  }

  test('node:sqlite stands in, on the same database', async ({ skip }) => {
    skip(!hasBuiltIn, 'needs a Node that has SQLite');
    const memory = withShorthands(await connect(bundleAlone(), { args: ['--database', copyOfFixture(1)] }));
    await memory.ask('purge', { entityNames: ['José Núñez'] });
    expect(await memory.names()).toEqual(['Maya_Okafor']);
    expect(memory.process.stderr).not.toContain('Warning');
  });

  test('and without node:sqlite, one sentence says what to do', () => {
    const env = hasBuiltIn ? { NODE_OPTIONS: '--no-experimental-sqlite' } : {};
    expect(run([], { env }, bundleAlone())).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^The memory server needs SQLite[^\n]*\n$/),
    });
  });
});

test('a first import leaves the schema whole, whether it succeeds or fails', () => {
  const schemaOf = (path) =>
    withDatabase(path, (db) => db.column('SELECT sql FROM sqlite_schema ORDER BY name'));
  for (const [content, status] of [
    [toJsonl(SAMPLE), 0],
    ['Shopping list', 1],
  ]) {
    const { file, database } = place(content);
    expect(run(['import', file, '--database', database]).status).toBe(status);
    expect(schemaOf(database)).toEqual(schemaOf(copyOfFixture(MIGRATIONS.length)));
    const unmerged = "SELECT k FROM observations_words_config WHERE k = 'automerge' AND v = 0";
    expect(withDatabase(database, (db) => db.all(unmerged))).toEqual([]);
  }
});

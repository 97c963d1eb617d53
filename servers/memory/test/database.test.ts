import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS, migrate } from '../src/domain/sqlite/schema.ts';
import { BUNDLE, entity, range, run, SAMPLE, start, startWith, toJsonl, withDatabase } from './helpers.ts';

function copyOfFixture(version) {
  const path = join(temporaryDirectory(), 'memory.db');
  cpSync(new URL(`./fixtures/v${version}.db`, import.meta.url), path);
  return path;
}

describe('places', () => {
  test("the default is in the user's data directory, and lasts", async () => {
    const env = { HOME: temporaryDirectory(), XDG_DATA_HOME: temporaryDirectory() };
    await (await startWith(SAMPLE, { env, cwd: '/' })).close();
    const files = Object.values(env).flatMap((folder) => readdirSync(folder, { recursive: true }));
    expect(files).toContainEqual(expect.stringMatching(/memory\.db$/));
    expect(await (await start({ env })).ask('read_graph')).toEqual(SAMPLE);
  });
});

describe('schema versions', () => {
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

test.each([0, 1000])(
  'damage deep in a larger database is found before a first write after %i ms',
  async (ms) => {
    const path = join(temporaryDirectory(), 'memory.db');
    const options = { args: ['--database', path] };
    await (
      await startWith({ entities: range(600).map((n) => entity(`e${n}`, [`${n} `.repeat(800)])) }, options)
    ).close();
    overwrite(1_000_000, 1_500_000)(path);
    const before = readFileSync(path);
    const memory = await start(options);
    await sleep(ms);
    await expect(memory.create(entity('Ann'))).rejects.toThrow('damaged');
    await expect(memory.ask('search_nodes', { query: 'zq' })).rejects.toThrow('damaged');
    await memory.close();
    expect(readFileSync(path).equals(before)).toBe(true);
  },
);

describe('without the addon', () => {
  const hasBuiltIn = process.getBuiltinModule('node:sqlite') !== undefined;
  function bundleAlone() {
    const directory = temporaryDirectory();
    cpSync(new URL('.', BUNDLE), directory, { recursive: true });
    return pathToFileURL(join(directory, 'main.cjs'));
  }

  test('and without node:sqlite, one sentence says what to do', () => {
    const env = hasBuiltIn ? { NODE_OPTIONS: '--no-experimental-sqlite' } : {};
    expect(run([], { env }, bundleAlone())).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^The memory server needs SQLite[^\n]*\n$/),
    });
  });
});

import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../../src/domain/sqlite/schema.ts';
import { FOLDER, place, run, SAMPLE, start, startWith, toJsonl, withDatabase } from '../../helpers.ts';

function copyOfFixture(version) {
  const path = join(temporaryDirectory(), 'memory.db');
  cpSync(new URL(`../../fixtures/v${version}.db`, import.meta.url), path);
  return path;
}

describe('places', () => {
  test.each([
    ['~/a/b/memory.jsonl', 'a/b/memory.jsonl'],
    ['a/memory.jsonl', `${FOLDER}/a/memory.jsonl`],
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
    const HOME = temporaryDirectory({ [`${FOLDER}/%APPDATA%/m.jsonl`]: toJsonl(SAMPLE) });
    const memory = await start({ env: { HOME, XDG_DATA_HOME: HOME, MEMORY_FILE_PATH: '%APPDATA%/m.jsonl' } });
    expect(await memory.ask('read_graph')).toMatchObject(SAMPLE);
    expect(memory.process.stderr).toContain('%APPDATA% was not expanded');
  });

  test('everything that we create is private', async () => {
    needs('POSIX modes');
    const home = place();
    await startWith(SAMPLE, home.options);
    await expect.poll(home.list).toEqual(['memory.jsonl']);
    for (const path of [home.file, ...['', '-shm', '-wal'].map((end) => home.database + end)])
      expect(statSync(path).mode & 0o777, path).toBe(0o600);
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

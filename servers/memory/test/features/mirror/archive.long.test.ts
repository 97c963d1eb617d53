import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ARCHIVE_VERSION } from '../../../src/features/transfer/archive/format.ts';
import { exported, importing, newSqlite } from '../../helpers/archive.ts';
import { entity, place, range, run, SAMPLE, start, toJsonl } from '../../helpers.ts';

const fixture = (version) =>
  readFileSync(new URL(`../transfer/fixtures/archive-v${version}.jsonl`, import.meta.url), 'utf8');

test.each(range(ARCHIVE_VERSION).map((n) => n + 1))(
  'an export of format %i is imported with its history',
  async (version) => {
    const store = newSqlite();
    expect(importing(fixture(version), store).stdout).toContain(
      '2 entities, 3 observations and 1 relation, with their history',
    );
    const memory = await start(store);
    await memory.create(entity('Ann'));
    await memory.ask('restore', { changeId: 3 });
    expect(await memory.ask('read_graph')).toEqual({
      ...SAMPLE,
      entities: [...SAMPLE.entities, entity('Ann')],
    });
  },
);

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`],
  ['its keys in another order', (text) => text.replace(/("version":\d+),("lastIds":.*?\})/, '$2,$1')],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('an export saved with %s reads like a clean one', (_, resave) => {
  const store = newSqlite();
  importing(resave(fixture(ARCHIVE_VERSION)), store);
  expect(exported(store, '--with-history')).toBe(fixture(ARCHIVE_VERSION));
});

test('an export that is not whole imports nothing', () => {
  const [store, whole] = [newSqlite(), fixture(1)];
  for (const [content, fault] of [
    [whole.replace(/\{"end".*/, ''), 'is cut off'],
    [whole.slice(0, -100), 'is damaged'],
    [whole.replace(/\{"observation".*\n/, ''), 'a line before it is missing'],
    [whole.replace(/\{"entity".*\n/, '$&$&'), 'line 3'],
    [whole + whole, 'is damaged'],
    [Buffer.from(whole, 'latin1'), 'is not UTF-8'],
    [whole.replace('"version":1', '"version":99'), 'Upgrade'],
  ]) {
    expect(importing(content, store)).toMatchObject({ status: 1, stderr: expect.stringContaining(fault) });
  }
  expect(importing(whole, store).status).toBe(0);
  expect(importing(whole, store).stderr).toContain('has a history of its own');
});

test('neither kind of export replaces the other, and an archive is never taken over as a memory file', async () => {
  const [plain, whole] = [place(toJsonl(SAMPLE)), place(fixture(1))];
  expect(run(['export', plain.file, '--with-history']).stderr).toContain('not overwritten');
  expect(run(['export', whole.file]).stderr).toContain('not overwritten');
  const memory = await start(whole.options);
  await memory.create(entity('Ann'));
  await memory.close();
  expect([plain.text(), whole.text()]).toEqual([toJsonl(SAMPLE), fixture(1)]);
});

test("--subject names a subject's graph", () => {
  const store = newSqlite();
  expect(importing(toJsonl(SAMPLE), store, '--subject', 'ann').stdout).toContain('the graph of "ann"');
  expect([exported(store, '--subject', 'ann'), exported(store)]).toEqual([toJsonl(SAMPLE), '']);
  expect(run(['export', place().file, '--subject', 'anne'], store).stderr).toContain('"anne" has no graph');
  expect(run(['--subject', 'ann'], store).status).toBe(2);
});

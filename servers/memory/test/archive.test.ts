import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { ARCHIVE_VERSION } from '../src/features/transfer/archive/format.ts';
import { entity, place, range, relation, run, SAMPLE, start, toJsonl } from './helpers.ts';
import { describePostgres, on } from './postgres/suite.ts';

const fixture = (version) =>
  readFileSync(new URL(`fixtures/archive-v${version}.jsonl`, import.meta.url), 'utf8');
const newSqlite = () => ({ env: { HOME: temporaryDirectory() } });
const importing = (content, store, ...flags) => run(['import', place(content).file, ...flags], store);

function exported(store, ...flags) {
  const { file, text } = place();
  expect(run(['export', file, ...flags], store)).toMatchObject({ status: 0, stderr: '' });
  return text();
}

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

describePostgres('moving a graph between the stores', (cluster) => {
  test('loses nothing on the way there and back', async () => {
    const [first, postgres, last] = [newSqlite(), on(cluster.createDatabase()), newSqlite()];
    const file = join(temporaryDirectory(), 'odd.jsonl');
    const many = range(450).map((n) => entity(`e${n}`, [`fact ${n}`]));
    const odd = { ...entity('a\0\x01b', ['\u2028', '\r\n']), colour: 'red' };
    const records = toJsonl({ ...SAMPLE, entities: [...SAMPLE.entities, odd, ...many] });
    writeFileSync(
      file,
      Buffer.concat([Buffer.from(`${records}\n{"type":"note"}\n`), Buffer.from([0xff, 0, 0x7b])]),
    );
    run(['import', file], first);
    const before = await start(first);
    await before.ask('replace_observation', { entityName: 'e1', oldText: 'fact 1', newText: 'fact one' });
    await before.ask('create_relations', { relations: [relation('e449', 'knows', 'nobody')] });
    const { changeId } = await before.ask('delete_entities', {
      entityNames: many.slice(200).map(({ name }) => name),
    });
    await before.ask('rename_entity', { name: 'Maya_Okafor', newName: 'Maya' });

    const whole = exported(first, '--with-history');
    for (const flags of [['--subject', 'ann'], []]) {
      expect(importing(whole, postgres, ...flags).status).toBe(0);
      expect(exported(postgres, '--with-history', ...flags)).toBe(whole);
    }
    importing(exported(postgres, '--with-history'), last);
    expect(exported(last, '--with-history')).toBe(whole);
    expect(exported(postgres)).toBe(exported(first));

    const after = await start(postgres);
    for (const [tool, args] of [
      ['list_changes', {}],
      ['open_nodes', { names: ['Maya', 'e1'], timestamps: true }],
      ['recall', { query: 'Does Maya have any allergies?' }],
      ['create_entities', { entities: [entity('Ann')] }],
      ['restore', { changeId }],
      ['read_graph', {}],
    ]) {
      expect(await after.ask(tool, args), tool).toEqual(await before.ask(tool, args));
    }
  });
});

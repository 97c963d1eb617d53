import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { entity, place, range, run, SAMPLE, start, toJsonl } from '../../helpers.ts';

const CLEAN = toJsonl(SAMPLE);
const RECORDS = CLEAN.split('\n').map((line) => JSON.parse(line));
const ANN = toJsonl({ entities: [entity('Ann')] });
const utf16 = (text) => Buffer.from(text, 'utf16le');
const pretty = (value) => JSON.stringify(value, null, 2);

test.each(
  Object.entries({
    'a BOM, CRLF and blank lines': `\ufeff\r\n${CLEAN.replaceAll('\n', '\r\n \r\n')}\r\n`,
    'CR line ends': CLEAN.replaceAll('\n', '\r'),
    'UTF-16': utf16(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`),
    'big-endian UTF-16': utf16(`\ufeff${CLEAN}`).swap16(),
    'UTF-16 without a BOM': utf16(CLEAN),
    'Windows-1252': Buffer.from(CLEAN, 'latin1'),
    'one document': JSON.stringify(SAMPLE),
    'one pretty document in UTF-16': utf16(`\ufeff${pretty(SAMPLE)}`),
    'an array of records': pretty(RECORDS),
    'pretty records one after another': RECORDS.map(pretty).join('\n'),
    'records run together': CLEAN.replaceAll('\n', ''),
    'trailing commas': CLEAN.replaceAll('\n', ',\n'),
    'types typed by hand': CLEAN.replace('"entity"', '"Entity "').replace('"type":"relation",', ''),
    'repeated records': `${CLEAN}\n${CLEAN}`,
  }),
)('a file with %s reads like a clean one', async (_, content) => {
  expect(await (await start(place(content).options)).ask('read_graph')).toEqual(SAMPLE);
});

test('the older memory.json is imported where memory.jsonl is missing, and left as it is', async () => {
  const home = place();
  writeFileSync(join(home.directory, 'memory.json'), CLEAN);
  await (await start(home.options)).close();
  expect([home.text(), readFileSync(join(home.directory, 'memory.json'), 'utf8')]).toEqual([CLEAN, CLEAN]);
});

test('unknown fields, unknown lines and damaged lines survive a write and an export', async () => {
  const extra =
    '{"type":"entity","name":"Bo","entityType":"x","observations":[],"id":12345678901234567890,"tags":{"a":[1,"}"]}}';
  const weighted = '{"type":"relation","from":"Bo","to":"Cy","relationType":"r","weight":1.50}';
  const kept = [
    '{"type":"note", "text":"mine"}',
    '{"type":"entity","name":"Cut caf\xe9',
    '{"type":"entity","name":7}',
  ];
  const home = place(
    Buffer.from([extra, '{"type":"entity","name":"Cy"}', '', weighted, ...kept].join('\r\n'), 'latin1'),
  );
  const memory = await start(home.options);
  expect(await memory.ask('read_graph')).toMatchObject({
    entities: [entity('Bo', [], 'x'), entity('Cy', [], '')],
    notice: expect.stringContaining('damaged at lines 6, 7'),
  });
  await memory.create(entity('Ann'));
  await memory.close();
  expect(memory.process.stderr).toContain('damaged at lines 6, 7');
  const expected = [extra, toJsonl({ entities: [entity('Cy', [], '')] }), ANN, weighted, ...kept].join('\n');
  expect(readFileSync(home.file, 'latin1')).toBe(expected);
  const exported = join(home.directory, 'out.jsonl');
  expect(run(['export', exported], home.options).status).toBe(0);
  expect(readFileSync(exported, 'latin1')).toBe(expected);
});

test('a record whose type is misspelt is reported, and served once it is mended', async () => {
  const home = place(CLEAN.replace('"entity"', '"entitiy"').replace('"relation"', '"relations"'));
  const memory = await start(home.options);
  expect((await memory.ask('read_graph')).notice).toContain('damaged at lines 1, 4');
  writeFileSync(home.file, CLEAN);
  const { entities, relations, notice } = await memory.ask('read_graph');
  expect([entities.length, relations.length, notice]).toEqual([3, 2, undefined]);
});

test.each([
  ['prose', 'Shopping list\nmilk\n', 'no line of it'],
  ['binary', Buffer.from(range(600).map((n) => (n * 37 + 137) % 256)), 'no line of it'],
  ["another program's JSON", pretty({ name: 'app', type: 'module' }), 'no line of it'],
  ['a document with a trailing comma', pretty(SAMPLE).replace('2024"', '2024",'), 'not valid JSON at line 9'],
  ['a document in a code fence', `\`\`\`json\n${pretty(SAMPLE)}\n\`\`\``, 'a code fence or a comment'],
  ['a cut-off document', pretty(SAMPLE).slice(0, -40), 'cut off'],
])('%s is never overwritten, and results say so until it is mended', async (_, content, cause) => {
  const home = place(content);
  const memory = await start(home.options);
  expect((await memory.create(entity('Ann'))).notice).toContain(cause);
  await memory.close();
  expect(readFileSync(home.file).equals(Buffer.from(content))).toBe(true);

  const again = await start(home.options);
  expect((await again.ask('read_graph')).notice).toContain('could not be read');
  writeFileSync(home.file, CLEAN);
  expect(await again.ask('read_graph')).toEqual({ ...SAMPLE, entities: [entity('Ann'), ...SAMPLE.entities] });
});

describe('import and export', () => {
  test('import adds, and export gives the official format back', () => {
    const { directory, file, database } = place(`${CLEAN}\n{oops`);
    const command = (...args) => run([...args, '--database', database], { cwd: directory });
    expect(command('import', 'memory.jsonl')).toMatchObject({
      status: 0,
      stdout: `Added 3 entities, 4 observations and 2 relations to ${database}.\n`,
      stderr: 'Line 6: damaged, so kept but not served.\n',
    });
    expect(command('import', file).stdout).toContain('Added 0 entities');
    for (const _ of range(2)) expect(command('export', 'new/out.jsonl').stdout).toContain('Wrote 3 entities');
    expect(readFileSync(join(directory, 'new/out.jsonl'), 'utf8')).toBe(`${CLEAN}\n{oops`);
  });

  test('an import reaches the file that MEMORY_FILE_PATH names', () => {
    const home = place(ANN);
    expect(run(['import', place(CLEAN).file], home.options).status).toBe(0);
    expect(home.text()).toBe(`${ANN}\n${CLEAN}`);
  });

  test('mistakes get one line, and change nothing', () => {
    const { directory, file, database, text } = place('Shopping list');
    for (const [args, status, message] of [
      [['import'], 2, 'takes one file'],
      [['import', 'missing.jsonl'], 1, 'does not exist'],
      [['import', directory], 1, 'not a regular file'],
      [['import', file, '--read-only'], 2, '--read-only'],
      [['export', file], 1, 'was not overwritten'],
      [['export', database], 2, 'the database itself'],
    ]) {
      const result = run([...args, '--database', database], { cwd: directory });
      expect(result, args.join(' ')).toMatchObject({ status, stderr: expect.stringContaining(message) });
      expect(result.stderr.trim()).not.toContain('\n');
    }
    expect([text(), existsSync(join(directory, 'missing.jsonl'))]).toEqual(['Shopping list', false]);
  });
});

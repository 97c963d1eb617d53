// What filesystem writes and edits is opened by LibreOffice, and by Debian's python3-docx and python3-openpyxl.
// With ORACLE_FOLDER, a word is also changed in each Word file there.
import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { unzipSync } from 'fflate';
import { expect, test, vi } from 'vitest';
import { start } from '../../servers/filesystem/test/setup.ts';
import { AS_CSV, AS_TEXT, saveAs } from '../../shared/documents/test/oracle/office.ts';

vi.setConfig({ testTimeout: 3_600_000 });
const python = (code, ...paths) =>
  JSON.parse(
    execFileSync('/usr/bin/python3', ['-c', `import json, sys\n${code}`, ...paths], { encoding: 'utf8' }),
  );

const REPORT = `# Plan & <budget>

We **recieve** [the keys](https://example.com/?a=1&b=2) in ~5 or ~6 days,
*by post*.

3. Third
   - inner
   - [x] done
4. Fourth

| Item | Cost |
| --- | --: |
| a \\| b | 12 |

1. Again
`;

test('a written and edited Word file has its headings, lists, table and link, and the edit can be undone', async () => {
  const fs = await start();
  await fs.ok('write_file', { path: 'a.docx', content: REPORT });
  const written = fs.bytes('a.docx');
  await fs.ok('edit_file', {
    path: 'a.docx',
    edits: [{ oldText: 'We **recieve** [the', newText: 'We **receive** [the' }],
  });
  const shown = readFileSync(join(saveAs(AS_TEXT, [fs.at('a.docx')], temporaryDirectory()), 'a.txt'), 'utf8');
  expect(shown.trim().split(/\s*\n\s*/)).toEqual([
    'Plan & <budget>',
    'We receive the keys in ~5 or ~6 days,',
    'by post.',
    '3. Third',
    '◦ inner',
    '◦ ☒ done',
    '4. Fourth',
    'Item',
    'Cost',
    'a | b',
    '12',
    '1. Again',
  ]);
  const code = `import docx
d = docx.Document(sys.argv[1])
print(json.dumps([d.paragraphs[0].style.name, [r.text for r in d.paragraphs[1].runs if r.bold], d.tables[0].cell(1, 0).text, [r.target_ref for r in d.part.rels.values() if r.is_external]]))`;
  expect(python(code, fs.at('a.docx'))).toEqual([
    'Heading 1',
    ['receive'],
    'a | b',
    ['https://example.com/?a=1&b=2'],
  ]);
  await fs.ok('undo_change', { id: 'last' });
  expect(fs.bytes('a.docx')).toEqual(written);
});

test('a written workbook has numbers and dates as such, shows each cell as it was given, and can be queried', async () => {
  const values = [
    ['00123', '00123'],
    ['=1+1', '=1+1'],
    ['=A1*B1*C1', '=A1*B1*C1'],
    ['+441234', '+441234'],
    ['1234567890123456', '1234567890123456'],
    ['2027-02-30', '2027-02-30'],
    ['<a> & b', '<a> & b'],
    ['-1,234.50', -1234.5],
    ['12.5%', 0.125],
    ['$7', 7],
    ['2027-03-14', '2027-03-14 00:00:00'],
    ['2027-03-14 09:30', '2027-03-14 09:30:00'],
  ];
  const costs = '| Day | Cost |\n|-|-|\n| 2027-03-14 | 1.25 |\n| 2027-03-15 | 2 |\n| **Total** | 3.25 |';
  const fs = await start();
  await fs.ok('write_file', {
    path: 'a.xlsx',
    content: `## Q1/Q2\n\n| Value |\n|-|\n${values.map(([text]) => `| ${text} |\n`).join('')}\nA remark\n\n## Costs\n\n${costs}`,
  });
  const code = `import openpyxl
b = openpyxl.load_workbook(sys.argv[1])
print(json.dumps([b.sheetnames, [c.value for c in b.active['A']][1:], [c.value for c in b.active['A'] if c.data_type == 'f']], default=str))`;
  expect(python(code, fs.at('a.xlsx'))).toEqual([
    ['Q1 Q2', 'Costs', 'Notes'],
    values.map(([, value]) => value),
    [],
  ]);
  const scratch = temporaryDirectory();
  const shown = readFileSync(join(saveAs(AS_CSV, [fs.at('a.xlsx')], scratch), 'a-Q1 Q2.csv'), 'utf8');
  expect(shown.trim().split('\n').slice(1)).toEqual(values.map(([text]) => text));

  copyFileSync(join(saveAs('ods', [fs.at('a.xlsx')], scratch), 'a.ods'), fs.at('a.ods'));
  for (const path of ['a.xlsx', 'a.ods'])
    expect(
      await fs.said('query_table', { path, sheet: 'costs', sql: 'SELECT max(Day), sum(Cost) FROM t' }),
    ).toMatch(/\| 2027-03-15 \| 3.25 \|.*as totals: row 4/s);
});

test('an edit of one word changes nothing else in files that other programs saved', async () => {
  const folder =
    process.env.ORACLE_FOLDER ?? join(import.meta.dirname, '../../shared/documents/test/fixtures');
  const fs = await start();
  const [edited, refusals] = [[], new Map()];
  for (const [index, name] of readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.docx'))
    .entries()) {
    const path = `${index}.docx`;
    copyFileSync(join(folder, name), fs.at(path));
    const { text, isError } = await fs.call('read_text_file', { path });
    const word =
      !isError &&
      text
        .match(/(?<= )[a-z]{5,}(?= )/g)
        ?.find((it) => text.split(it).length === 2 && !/^\[Converted.*/m.exec(text)?.[0].includes(it));
    if (!word) continue;
    const result = await fs.call('edit_file', { path, edits: [{ oldText: word, newText: `q${word}q` }] });
    const reason =
      /Track Changes|protected|signed|tracked insertion|properties|locked|stored twice|Could not find|occurs/.exec(
        result.text,
      )?.[0] ?? result.text;
    if (result.isError) refusals.set(reason, (refusals.get(reason) ?? 0) + 1);
    if (result.isError) continue;

    const [before, after] = [readFileSync(join(folder, name)), fs.bytes(path)].map((bytes) =>
      Object.entries(unzipSync(bytes)).map(([part, content]) => [
        part,
        Buffer.from(content).toString('latin1'),
      ]),
    );
    const withoutText = (parts) =>
      parts.map(([part, xml]) => [part, xml.replaceAll(/<w:t(?: [^>]*)?>[^<]*<\/w:t>/g, '<w:t/>')]);
    expect(withoutText(after), name).toEqual(withoutText(before));
    expect(
      after.filter(([, xml], at) => xml !== before[at][1]),
      name,
    ).toHaveLength(1);
    expect((await fs.ok('read_text_file', { path })).replace(`q${word}q`, word), name).toBe(text);
    edited.push([join(folder, name), fs.at(path)]);
  }
  process.stdout.write(`Edited ${edited.length}; refused ${JSON.stringify([...refusals])}\n`);
  const sample = edited.slice(0, 100);
  expect(
    readdirSync(
      saveAs(
        AS_TEXT,
        sample.map(([, copy]) => copy),
        temporaryDirectory(),
      ),
    ),
  ).toHaveLength(Math.max(sample.length, 1));
  const code = `import docx
def opens(path):
    try: return bool(docx.Document(path))
    except Exception: return False
print(json.dumps([copy for original, copy in zip(sys.argv[1::2], sys.argv[2::2]) if opens(original) and not opens(copy)]))`;
  expect(python(code, ...edited.flat())).toEqual([]);
});

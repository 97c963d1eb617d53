// LibreOffice saves each file in every format that it can, and says what it shows.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test, vi } from 'vitest';
import { documents, fixture } from '../documents.ts';
import { item, level, paragraph, run, word } from '../make.ts';
import { AS_CSV, AS_TEXT, cellValues, listItems, saveAs, wordsLacking } from './office.ts';

vi.setConfig({ testTimeout: 300_000 });
const scratch = mkdtempSync(join(tmpdir(), 'plumbline-oracle-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function saved(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

function copiesOf(paths, format) {
  const folder = saveAs(format, paths, scratch);
  expect(readdirSync(folder)).toHaveLength(paths.length);
  return readdirSync(folder).map((name) => join(folder, name));
}

async function textOf(path) {
  const { text, notes } = await documents.convertDocument(readFileSync(path));
  if (/\.(\w+x|od.)$/.test(path)) expect(await wordsLacking(path, text), path).toEqual([]);
  return [text, ...notes].join('\n');
}

test('random lists have the numbers that LibreOffice gives them', async () => {
  const format = fc.constantFrom('decimal', 'lowerLetter', 'upperLetter', 'lowerRoman', 'upperRoman');
  const rule = fc.tuple(format, fc.constantFrom('%.', '(%)', '%)', 'all'), fc.integer({ min: 1, max: 4 }));
  const rules = fc.array(fc.array(rule, { minLength: 3, maxLength: 3 }), { minLength: 2, maxLength: 2 });
  const steps = fc.array(fc.tuple(fc.nat(2), fc.nat(2)), { minLength: 25, maxLength: 25 });
  const paths = fc
    .sample(fc.tuple(rules, steps), { seed: 1, numRuns: 12 })
    .map(([definitions, items], index) => {
      const levelOf = ([name, pattern, start], at) =>
        level(
          at,
          name,
          pattern === 'all' ? '%1.%2.%3.'.slice(0, 3 * at + 3) : pattern.replace('%', `%${at + 1}`),
          start,
        );
      const numbering =
        definitions
          .map(
            (levels, id) =>
              `<w:abstractNum w:abstractNumId="${id}">${levels.map(levelOf).join('')}</w:abstractNum>`,
          )
          .join('') +
        [0, 1].map((id) => `<w:num w:numId="${id + 1}"><w:abstractNumId w:val="${id}"/></w:num>`).join('');
      const nameOf = (at) => `clause ${String.fromCharCode(97 + at)}`;
      const body = items.map(([list, depth], at) =>
        list ? item(nameOf(at), list, depth) : paragraph(run('Between.')),
      );
      return saved(`list${index}.docx`, word(body.join(''), { numbering }));
    });
  const shown = saveAs(AS_TEXT, paths, scratch);
  for (const path of [...paths, ...copiesOf(paths, 'odt'), ...copiesOf(paths, 'docx')]) {
    const items = listItems(shown, path, await textOf(path));
    expect(items.length, path).toBeGreaterThan(5);
    expect(
      items.filter(({ isSame }) => !isSame),
      path,
    ).toEqual([]);
  }
});

test.each(['docx', 'odt', 'doc', 'rtf'])(
  'a text saved as .%s keeps its comments, margins and marks',
  async (format) => {
    const marked = word(
      paragraph(
        `${run('Fee ')}${run('500', '<w:strike/>')}${run('300 für')}<w:r><w:commentReference w:id="1"/></w:r>`,
      ) +
        paragraph(
          `<w:del w:id="2" w:author="A" w:date="2024-01-01T00:00:00Z"><w:r><w:delText>thirty</w:delText></w:r></w:del>${run(' days')}`,
        ) +
        '<w:sectPr><w:headerReference w:type="default" r:id="h"/></w:sectPr>',
      { comments: `<w:comment w:id="1" w:author="B">${paragraph(run('Zu höch'))}</w:comment>` },
      {
        h: [
          'header',
          'header1.xml',
          `<w:hdr xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${paragraph(run('Confidential'))}</w:hdr>`,
        ],
      },
    );
    const [text, report] = await Promise.all(
      copiesOf([saved('marked.docx', marked), saved('report.docx', fixture('report.docx'))], format).map(
        textOf,
      ),
    );
    for (const shown of [
      /Fee ~~500~~300 für/,
      /\[Comment.*Zu höch/,
      /Page header.*Confidential/,
      /\[Deleted by A: thirty\]|tracked changes/,
    ])
      expect(text).toMatch(shown);
    for (const shown of ['Harbour report', 'Dredge the channel', '| Chain |  | 340 |', 'Paid in two parts.'])
      expect(report).toContain(shown);
  },
);

const flat = (kind, body) => {
  const prefixes = { office: 'office', table: 'table', text: 'text', draw: 'drawing', svg: 'svg-compatible' };
  const namespaces = Object.entries(prefixes).map(
    ([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  return `<?xml version="1.0"?><office:document ${namespaces.join(' ')} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.${kind}"><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;
};

test.each(['xlsx', 'ods', 'xls'])(
  'a workbook saved as .%s has the values that LibreOffice shows',
  async (format) => {
    const cell = (text, more = '') =>
      `<table:table-cell office:value-type="string">${more}<text:p>${text}</text:p></table:table-cell>`;
    const hidden = flat(
      'spreadsheet',
      `<table:table table:name="Q"><table:table-column/><table:table-column table:visibility="collapse"/>
      <table:table-row>${cell('item', '<office:annotation><text:p>security deposit</text:p></office:annotation>')}${cell('margin')}</table:table-row>
      <table:table-row table:visibility="collapse">${cell('cancelled')}</table:table-row>${`<table:table-row>${cell('kept')}</table:table-row>`.repeat(3)}</table:table>`,
    );
    const paths = copiesOf(
      [saved('costs.xlsx', fixture('costs.xlsx')), saved('hidden.fods', hidden)],
      format,
    );
    const [shown, texts] = [saveAs(AS_CSV, paths, scratch), await Promise.all(paths.map(textOf))];
    const cells = paths.flatMap((path, at) => cellValues(shown, path, texts[at]));
    expect(cells.length).toBeGreaterThan(15);
    // The reader of .xls writes every date as ISO.
    expect(cells.filter(({ isSame }) => !isSame).map(({ item }) => item)).toEqual(
      format === 'xls' ? ['15 Mar 2027 09:30'] : [],
    );
    for (const marks of [
      /Comment.*security deposit/,
      /\[Hidden row\] cancelled|hides.*row 2/,
      /\[Hidden column\] margin|hides.*column 2/,
    ])
      expect(texts[1]).toMatch(marks);
  },
);

test.each(['pptx', 'odp', 'ppt'])('slides saved as .%s keep their words', async (format) => {
  const text = await textOf(copiesOf([saved('talk.odp', fixture('talk.odp'))], format)[0]);
  expect(text).toMatch(/Tides.*High water.*Twice a day.*Mention the moon.*Prices.*Rope/s);
});

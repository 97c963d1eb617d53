// PDFs that LibreOffice lays out from known text and tables.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const WORDS =
  `the tenant shall pay a security deposit before moving into harbour office with sufficient notice and
  every quarterly payment covers water heating insurance while landlord repairs roofs fences or windows`.split(
    /\s+/,
  );
export const RIGHT_TO_LEFT = [
  'السلام عليكم لا مشكلات في الإنتاج (عام 2024) مع Python اليوم.',
  'שלום עולם (בשנת 2024) עם Python היום.',
];

let seed = 1;
function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const phrase = (length) =>
  times(length, () => WORDS[random(WORDS.length)])
    .join(' ')
    .replace(/^./, (first) => first.toUpperCase());
const paragraph = (text, style = 'plain') => `<text:p text:style-name="${style}">${text}</text:p>`;
const prose = () => paragraph(times(4, () => `${phrase(9 + random(9))}.`).join(' '), 'justified');

function cells(isWrapped) {
  const width = 3 + random(3);
  const figure = () => (random(8) ? (random(900000) / 100).toLocaleString('en') : '');
  const row = () => [phrase(isWrapped ? 3 + random(7) : 1), ...times(width - 1, figure)];
  return [times(width, () => phrase(1)), ...times(4 + random(5), row)];
}

function table(rows, style) {
  const cell = (texts, column) =>
    `<table:table-cell table:style-name="${style}">${[texts]
      .flat()
      .map((text) => paragraph(text, column ? 'right' : 'plain'))
      .join('')}</table:table-cell>`;
  const body = rows.map((row) => `<table:table-row>${row.map(cell).join('')}</table:table-row>`).join('');
  return `<table:table table:style-name="whole"><table:table-column table:number-columns-repeated="${rows[0].length}"/>${body}</table:table>${paragraph('')}`;
}

const style = (name, family, properties, inner = '') =>
  `<style:style style:name="${name}" style:family="${family}"><style:${family}-properties ${properties}>${inner}</style:${family}-properties></style:style>`;
const STYLES = [
  style('justified', 'paragraph', 'fo:text-align="justify" fo:margin-bottom="4mm"'),
  style('right', 'paragraph', 'fo:text-align="end"'),
  style('arabic', 'paragraph', 'style:writing-mode="rl-tb" fo:margin-bottom="4mm"'),
  style('struck', 'text', 'style:text-line-through-style="solid"'),
  style('whole', 'table', 'style:may-break-between-rows="false"'),
  style('grid', 'table-cell', 'fo:padding="1mm" fo:border="0.5pt solid #000000"'),
  style(
    'centred',
    'table-cell',
    'fo:padding="1mm" fo:border="0.5pt solid #000000" style:vertical-align="middle"',
  ),
  style('lined', 'table-cell', 'fo:padding="1mm" fo:border-bottom="0.5pt solid #000000"'),
  style('bare', 'table-cell', 'fo:padding="1mm"'),
  style('columns', 'section', '', '<style:columns fo:column-count="2" fo:column-gap="6mm"/>'),
].join('');
const NAMESPACES = Object.entries({
  office: 'office',
  style: 'style',
  text: 'text',
  table: 'table',
  fo: 'xsl-fo-compatible',
})
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .join(' ');

/** Writes them into `folder`, and gives each one's path and tables. */
export function makeSamples(folder) {
  seed = 1;
  const withTables = (isWrapped, draw) => {
    const tables = times(4, () => cells(isWrapped));
    return { tables, body: tables.map((rows) => prose() + draw(rows)).join('') };
  };
  const samples = {
    'two-columns': {
      body: `<text:section text:name="a" text:style-name="columns">${times(30, prose).join('')}</text:section>`,
    },
    'right-to-left': { body: RIGHT_TO_LEFT.map((text) => paragraph(text, 'arabic')).join('') },
    reviewed: {
      body: paragraph(
        `Pay <text:span text:style-name="struck">500</text:span>300 by <text:a xlink:href="https://example.com/bank">transfer</text:a>.` +
          '<office:annotation><dc:creator>Ann Lee</dc:creator><text:p>Is cash accepted?</text:p></office:annotation>',
      ),
    },
    // One row whose cells each hold a whole column is drawn column by column.
    'by-column': withTables(false, (rows) =>
      table([rows[0].map((_, column) => rows.map((row) => row[column]))], 'bare'),
    ),
  };
  for (const name of ['grid', 'centred', 'lined', 'bare'])
    for (const isWrapped of [false, true])
      samples[isWrapped ? `${name}-wrapped` : name] = withTables(isWrapped, (rows) => table(rows, name));

  for (const [name, { body }] of Object.entries(samples))
    writeFileSync(
      join(folder, `${name}.fodt`),
      `<?xml version="1.0" encoding="UTF-8"?><office:document ${NAMESPACES} xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink" office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text"><office:automatic-styles>${STYLES}</office:automatic-styles><office:body><office:text>${body}</office:text></office:body></office:document>`,
    );
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  const format = 'pdf:writer_pdf_Export:{"ExportNotes":{"type":"boolean","value":"true"}}';
  const names = Object.keys(samples);
  execFileSync(
    'soffice',
    [profile, '--headless', '--convert-to', format, ...names.map((name) => `${name}.fodt`)],
    { cwd: folder, stdio: 'ignore' },
  );
  return names.map((name) => ({
    name,
    path: join(folder, `${name}.pdf`),
    tables: samples[name].tables ?? [],
  }));
}

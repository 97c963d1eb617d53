import { readdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { start } from '../../setup.ts';

const run = (text, style = 0) =>
  `<w:r><w:rPr><w:rStyle w:val="${style}"/></w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
const word = (body, more = {}) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries({
          'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
          ...more,
        }).map(([name, xml]) => [name, strToU8(xml)]),
      ),
    ),
  );
const partOf = (bytes, name = 'word/document.xml') => strFromU8(unzipSync(bytes)[name]);
const runsOf = (bytes) =>
  [...partOf(bytes).matchAll(/val="(\d+)"\/><\/w:rPr><w:t[^>]*>([^<]*)/g)].map(([, style, text]) => [
    Number(style),
    text,
  ]);
const edit = (oldText, newText, more) => ({ path: 'a.docx', edits: [{ oldText, newText }], ...more });

test('an edit across any runs changes its words, and leaves each other letter its formatting', async () => {
  const fs = await start();
  const property = fc.asyncProperty(
    fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 40, maxLength: 40 }),
    async (lengths) => {
      const letters = [...'Please recieve the KEYS on Munday, 1 May'];
      const runs = lengths
        .map((length, style) => [style, letters.splice(0, length).join('')])
        .filter(([, text]) => text);
      writeFileSync(
        fs.at('a.docx'),
        word(`<w:p>${runs.map(([style, text]) => run(text, style)).join('<w:proofErr/>')}</w:p>`, {
          'word/media/a.png': 'picture',
        }),
      );
      await fs.ok('edit_file', edit('recieve the KEYS on Munday', 'receive the KEYS on <Friday>'));
      const after = runsOf(fs.bytes('a.docx'));
      const stylesOf = (all) =>
        all.flatMap(([style, text]) =>
          [...text.replaceAll(/[^KEYSP1]/g, '')].map((letter) => letter + style),
        );
      expect(after.map(([, text]) => text).join('')).toBe('Please receive the KEYS on &lt;Friday&gt;, 1 May');
      expect(stylesOf(after)).toEqual(stylesOf(runs));
      expect(partOf(fs.bytes('a.docx'), 'word/media/a.png')).toBe('picture');
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test('oldText may have the Markdown of a read, headers and both copies of a text box change, and a dry run writes nothing', async () => {
  const box = `<w:p>${run('boxx')}</w:p>`;
  const before = word(
    `<w:p>${run('Teh ')}${run('fee', 1)}</w:p><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent>`,
    { 'word/header1.xml': `<w:p>${run('Drafft')}</w:p>` },
  );
  const fs = await start({ 'a.docx': before });
  expect(await fs.ok('edit_file', edit('Teh', 'The', { dryRun: true }))).toContain('-Teh fee\n+The fee');
  expect(fs.bytes('a.docx')).toEqual(before);
  for (const pair of [
    ['# 1. Teh **fee**', '# 1. The **fees**'],
    ['boxx', 'box'],
    ['Drafft', 'Draft'],
  ])
    await fs.ok('edit_file', edit(...pair));
  expect(runsOf(fs.bytes('a.docx'))).toEqual([
    [0, 'The '],
    [1, 'fees'],
    [0, 'box'],
    [0, 'box'],
  ]);
  expect(partOf(fs.bytes('a.docx'), 'word/header1.xml')).toContain('>Draft<');
});

const ONE = `<w:p>${run('one')}</w:p>`;

test.each([
  ['paragraphs', ONE, 'one', 'one\nmore'],
  ['paragraphs', `${ONE}<w:p>${run('two')}</w:p>`, 'one\n\ntwo', 'one two'],
  ['not formatting', ONE, 'one', '**one**'],
  ['occurs 2 times', ONE + ONE, 'one', '1'],
  ['cannot hold', ONE, 'one', '\0'],
  ['tracked insertion', `<w:p><w:ins>${run('one')}</w:ins></w:p>`, 'one', '1'],
  [
    'properties',
    `<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>${ONE}</w:sdtContent></w:sdt>`,
    'one',
    '1',
  ],
  ['Track Changes', ONE, 'one', '1', { 'word/settings.xml': '<w:trackRevisions/>' }],
  ['signed', ONE, 'one', '1', { '_xmlsignatures/sig1.xml': '<Signature/>' }],
])('what cannot be done safely is refused: %s', async (reason, body, oldText, newText, more) => {
  const before = word(body, more);
  const fs = await start({ 'a.docx': before });
  expect(await fs.refused('edit_file', edit(oldText, newText))).toContain(reason);
  expect(fs.bytes('a.docx')).toEqual(before);
});

test('a new document is a real one, and neither an old one nor another format is written over with text', async () => {
  const fs = await start();
  await fs.ok('write_file', { path: 'a.docx', content: '# Title' });
  expect(partOf(fs.bytes('a.docx'))).toMatch(/Heading1.*>Title</);
  expect(await fs.refused('write_file', { path: 'a.docx', content: 'new' })).toContain('formatting');
  expect(await fs.refused('write_file', { path: 'a.xlsx', content: 'a,b' })).toContain('Markdown tables');
  expect(await fs.refused('write_file', { path: 'b.docx', content: '| a |\n| - |\n| 1 | 2 |' })).toContain(
    'more cells',
  );
  for (const path of ['a.pdf', 'a.pptx', 'a.doc', 'a.rtf', 'a.png'])
    expect(await fs.refused('write_file', { path, content: 'x' })).toContain('cannot make');
  expect(readdirSync(fs.root)).toEqual(['a.docx']);
});

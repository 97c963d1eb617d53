import fc from 'fast-check';
import { expect, test } from 'vitest';
import { documents, fixture } from './documents.ts';
import { item, level, message, paragraph, relations, run, word, zip } from './make.ts';

const { convertDocument, phraseSource, readMember } = documents;
const textOf = async (bytes, options) => (await convertDocument(Buffer.from(bytes), options)).text.trim();
const cell = (text, properties = '') => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(run(text))}</w:tc>`;
const field = (code, form = '') =>
  `<w:r><w:fldChar w:fldCharType="begin">${form}</w:fldChar></w:r><w:r><w:instrText>${code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;
const math = (text) => `<m:r><m:t>${text}</m:t></m:r>`;

test('clauses keep their numbers across a table, in the forms that Word shows', async () => {
  const levels = [
    level(0, 'decimal', '%1.'),
    level(1, 'decimal', '%1.%2', 3),
    level(2, 'decimal', '%1.%2.%3'),
    level(3, 'lowerLetter', '(%4)'),
    level(4, 'lowerRoman', '(%5)'),
  ];
  const numbering = `<w:abstractNum w:abstractNumId="0">${levels.join('')}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`;
  const table = `<w:tbl><w:tr>${cell('a')}${cell('b')}</w:tr><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>${cell('late')}</w:tr></w:tbl>`;
  const body = [item('Goods', 1), table, ...[0, 1, 2, 3, 4, 4, 0].map((depth) => item('x', 1, depth))].join(
    '',
  );
  expect((await textOf(word(body, { numbering }))).split(/\n+ */)).toEqual([
    '1. Goods',
    '| a | b |',
    '| --- | --- |',
    '|  | late |',
    '2. x',
    '2.3 x',
    '2.3.1 x',
    '(a) x',
    '(i) x',
    '(ii) x',
    '3. x',
  ]);
});

test.each([
  ['Pay Acme', `${run('Pay ')}<w:fldSimple w:instr="MERGEFIELD Name">${run('Acme')}</w:fldSimple>`],
  [
    '東京(とうきょう)',
    `<w:r><w:ruby><w:rt>${run('とうきょう')}</w:rt><w:rubyBase>${run('東京')}</w:rubyBase></w:ruby></w:r>`,
  ],
  [
    '☒ Yes',
    field(
      'FORMCHECKBOX',
      '<w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData>',
    ) + run(' Yes'),
  ],
  [
    'B',
    field(
      'FORMDROPDOWN',
      '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="A"/><w:listEntry w:val="B"/></w:ddList></w:ffData>',
    ),
  ],
  ['✓μ', `<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>${run('m', '<w:rFonts w:ascii="Symbol"/>')}`],
  ['~~500~~300', run('5', '<w:strike/>') + run('00', '<w:dstrike/>') + run('300', '<w:strike w:val="0"/>')],
  ['a [Hidden: b]', run('a') + run(' b', '<w:vanish/>')],
  [
    '[Deleted by A: 30][Inserted by B: 60]',
    `<w:del w:author="A"><w:r><w:delText>30</w:delText></w:r></w:del><w:ins w:author="B">${run('60')}</w:ins>`,
  ],
  [
    '$\\frac{x^{2}}{2}$',
    `<m:oMath><m:f><m:num><m:sSup><m:e>${math('x')}</m:e><m:sup>${math(2)}</m:sup></m:sSup></m:num><m:den>${math(2)}</m:den></m:f></m:oMath>`,
  ],
  ['new', `<w:elementOfTheFuture>${run('new')}</w:elementOfTheFuture>`],
])('a Word paragraph shows %s', async (shown, runs) => {
  expect(await textOf(word(paragraph(runs)))).toBe(shown);
});

const points = (values) =>
  Object.entries(values)
    .map(([at, value]) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`)
    .join('');
const numbers = (values, code = 'General') =>
  `<c:numRef><c:numCache><c:formatCode>${code}</c:formatCode>${points(values)}</c:numCache></c:numRef>`;

test('charts, diagrams, pictures, comments and an embedded body stand where they are', async () => {
  const drawn = (xml) =>
    paragraph(`<w:r><w:drawing><wp:inline><wp:docPr descr="A quay"/>${xml}</wp:inline></w:drawing></w:r>`);
  const chart = `<c:chartSpace><c:ser><c:cat>${numbers({ 0: 45292, 1: 45323 }, 'yyyy-mm')}</c:cat><c:val>${numbers({ 1: 0.5 }, '0%')}</c:val></c:ser>
    <c:ser><c:xVal>${numbers({ 0: 5 })}</c:xVal><c:yVal>${numbers({ 0: 7 })}</c:yVal></c:ser></c:chartSpace>`;
  const point = (id) =>
    `<dgm:pt modelId="${id}"><dgm:t><a:p><a:r><a:t>${id}</a:t></a:r></a:p></dgm:t></dgm:pt>`;
  const file = word(
    `${drawn('<c:chart r:id="c"/>')}${drawn('<dgm:relIds r:dm="d"/>')}${drawn('<a:blip r:embed="p"/>')}<w:altChunk r:id="h"/>${paragraph(`${run('Fee')}<w:r><w:commentReference w:id="1"/></w:r>`)}`,
    { comments: `<w:comment w:id="1" w:author="A">${paragraph(run('Too high'))}</w:comment>` },
    {
      c: ['chart', 'chart.xml', chart],
      d: [
        'diagramData',
        'data.xml',
        `<dgm:dataModel>${point('Boss')}${point('Clerk')}<dgm:cxn srcId="Boss" destId="Clerk"/></dgm:dataModel>`,
      ],
      p: ['image', 'media/a.png', 'picture'],
      h: ['aFChunk', 'body.html', '<p>From <b>HTML</b></p>'],
    },
  );
  expect((await textOf(file)).split(/\n+/).filter((line) => !line.includes('---'))).toEqual([
    '[Chart]',
    '|  | Series 1 |',
    '| 2024-01 |  |',
    '| 2024-02 | 50% |',
    '| x | Series 2 |',
    '| 5 | 7 |',
    '[Diagram]',
    '- Boss',
    '  - Clerk',
    '[Image: A quay](word/media/a.png)',
    'From **HTML**',
    'Fee [Comment by A: Too high]',
  ]);
  expect(String(await readMember(file, 'a.docx', 'word/media/a.png'))).toBe('picture');
});

test('a sheet says what is hidden or not calculated, and has its comments, links and text boxes', async () => {
  const text = (at, value) => `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const file = zip({
    'xl/workbook.xml': '<workbook><sheet name="A" r:id="s"/><calcPr fullCalcOnLoad="1"/></workbook>',
    'xl/_rels/workbook.xml.rels': relations({ s: ['worksheet', 'a.xml'] }),
    'xl/a.xml': `<worksheet><col min="2" max="2" hidden="1"/><row r="1">${text('A1', 'item')}${text('B1', 'margin')}</row>
      <row r="3" hidden="1"><c r="A3"><f>A2+B2</f><v>0</v></c></row><hyperlink ref="A1" r:id="l"/></worksheet>`,
    'xl/_rels/a.xml.rels': relations({
      l: ['hyperlink', 'https://example.com/7'],
      c: ['comments', 'c.xml'],
      d: ['drawing', 'd.xml'],
    }),
    'xl/c.xml':
      '<comments><author>A</author><comment ref="B1" authorId="0"><text><t>Secret</t></text></comment></comments>',
    'xl/d.xml': '<wsDr><sp><txBody><p><r><t>Without VAT</t></r></p></txBody></sp></wsDr>',
  });
  expect((await textOf(file)).split(/\n+/)).toEqual([
    '## Sheet: A',
    '| item <https://example.com/7> | [Hidden column] margin [Comment by A: Secret] |',
    '| --- | --- |',
    '| [Hidden row] =A2+B2 [not calculated] |  |',
    'Without VAT',
  ]);
});

test('a read can name a sheet or some slides, and is told which there are', async () => {
  for (const type of ['xlsx', 'ods']) {
    expect(await textOf(fixture(`costs.${type}`), { sheet: 'notes' })).toMatch(/^## Sheet: Notes\n[^#]*$/);
    await expect(textOf(fixture(`costs.${type}`), { sheet: 'x' })).rejects.toThrow(
      'It has sheet "Costs 2027", sheet "Notes"',
    );
  }
  expect(await textOf(fixture('talk.pptx'), { pages: '2-' })).toMatch(/^## Slide 2/);
  await expect(textOf(fixture('talk.odp'), { pages: '3' })).rejects.toThrow('It ends with slide 2');
  await expect(textOf(fixture('report.docx'), { pages: '1' })).rejects.toThrow('no sheets or fixed pages');
  await expect(textOf(fixture('report.pdf'), { pages: 'first' })).rejects.toThrow('Write them as');
});

test('a PDF is read whatever stands before its mark', async () => {
  const file = Buffer.concat([Buffer.from('Warning: headers were sent\n'), fixture('japanese.pdf')]);
  expect(await textOf(file, { name: 'a.pdf' })).toContain('港の報告書');
});

test('a message has its headers, its body and its attachments', async () => {
  const file = Buffer.from(message('<p>See <s>one</s> two</p>', { 'a/b.zip': zip({ 'c.txt': 'deep' }) }));
  expect(await textOf(file, { name: 'a.eml' })).toBe(
    'Subject: Café\nFrom: a@example.com\n\nSee ~~one~~ two\n\n[Attachment](a_b.zip)',
  );
  expect(String(await readMember(file, 'a.eml', 'a_b.zip/c.txt'))).toBe('deep');
});

test('a phrase is found however its letters are split into runs and marked', async () => {
  const phrase = 'the well-known security deposit, 10%';
  const wrappers = [
    ...[
      '',
      '<w:b/>',
      '<w:i/>',
      '<w:b/><w:i/><w:strike/>',
      '<w:vanish/>',
      '<w:vertAlign w:val="superscript"/>',
    ].map((properties) => (text) => run(text, properties)),
    (text) => `<w:ins w:author="A">${run(text)}</w:ins>`,
    (text) => `<w:hyperlink r:id="l">${run(text)}</w:hyperlink>`,
  ];
  const choices = fc.array(fc.tuple(fc.integer({ min: 1, max: 8 }), fc.constantFrom(...wrappers)), {
    minLength: 36,
    maxLength: 36,
  });
  const property = fc.asyncProperty(choices, async (pieces) => {
    const letters = [...phrase];
    const runs = pieces.map(([length, wrap]) => wrap(letters.splice(0, length).join('')));
    const text = await textOf(
      word(paragraph(runs.join('')), {}, { l: ['hyperlink', 'https://example.com/'] }),
    );
    expect(text).toMatch(new RegExp(phraseSource(phrase), 'u'));
    expect(text).not.toMatch(new RegExp(phraseSource(phrase.replace('known ', 'known')), 'u'));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([
  ['security deposit', 'the secu-\nrity\ndeposit', true],
  ['well-known fact', 'a well-\nknown fact', true],
  ['security deposit', 'security\n\n## Page 2\n\ndeposit', true],
  ['pay 60 days', 'pay [Deleted by A: 30] [Inserted by B: 60] days', true],
  ['港の報告書', '港の報\n告書', true],
  ["it's due", 'it’s\u00a0due', true],
  ['therapist', 'the\nrapist', false],
  ['a b', `a${' *'.repeat(5000)}c`, false],
])('the phrase %j in %#', (phrase, text, isFound) => {
  expect(new RegExp(phraseSource(phrase), 'u').test(text)).toBe(isFound);
});

test('a file that is attached to a PDF is named, and can be read', async () => {
  const file = Buffer.from(`%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R /Names <</EmbeddedFiles <</Names [(a) <</F (bill.xml) /EF <</F 4 0 R>>>>]>>>>>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 300 100]>> endobj
4 0 obj <</Length 7>> stream
<bill/>
endstream endobj
trailer <</Root 1 0 R>>`);
  expect(await textOf(file)).toContain('[Attachment](bill.xml)');
  expect(String(await readMember(file, 'a.pdf', 'bill.xml'))).toBe('<bill/>');
});

test('bytes after the end of a file do no harm', async () => {
  expect(await textOf(Buffer.concat([word(paragraph(run('whole'))), Buffer.from('\r\n\0')]))).toBe('whole');
});

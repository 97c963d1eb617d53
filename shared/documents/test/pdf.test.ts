import { PhotonImage } from '@cf-wasm/photon/node';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { documents, fixture } from './documents.ts';

const { convertDocument, renderPage } = documents;

/** A PDF of pages with this content and these annotations. Readers find its objects without an index. */
function pdf(...pages) {
  const font = (name) => `<</Type/Font/Subtype/Type1/BaseFont/${name}>>`;
  const chinese =
    '<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0' +
    '/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/FontDescriptor<</Flags 4>>>>]>>';
  const objects = ['', '', `<</Title(${pages[0].title ?? ''})>>`];
  const add = (object) => `${objects.push(object)} 0 R`;
  const fields = [];
  const kids = pages.map(({ content = '', annotations = [], extra = '' }) => {
    const added = annotations.map((annotation) => add(`<</Type/Annot${annotation}>>`));
    fields.push(...added.filter((_, at) => annotations[at].includes('/Widget')));
    const stream = add(`<</Length ${content.length}>>stream\n${content}\nendstream`);
    const fonts = `/F ${font('Helvetica')}/W ${font('Wingdings')}/C ${chinese}`;
    return add(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents ${stream}/Annots[${added.join(' ')}]/Resources<</Font<<${fonts}>>>>${extra}>>`,
    );
  });
  objects[0] = `<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[${fields.join(' ')}]/DA(/Helv 12 Tf 0 g)>>>>`;
  objects[1] = `<</Type/Pages/Count ${kids.length}/Kids[${kids.join(' ')}]>>`;
  const body = objects.map((object, at) => `${at + 1} 0 obj${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer<</Root 1 0 R/Info 3 0 R>>`, 'latin1');
}

const at = (x, y, text, size = 10, font = 'F') => `BT/${font} ${size} Tf ${x} ${y} Td(${text})Tj ET `;
const picture = (x, y, width, height) =>
  `q ${width} 0 0 ${height} ${x} ${y} cm BI/W 1/H 1/BPC 8/CS/G ID \x80 EI Q `;
const field = (x, y, rest, width = 120) =>
  `/Subtype/Widget/Rect[${x} ${y - 4} ${x + width} ${y + 10}]${rest}`;
const tick = (x, y, state) =>
  field(x, y, `/FT/Btn/T(t${x})/V/${state}/AS/${state}/AP<</N<</Yes<<>>/Off<<>>>>>>`, 12);
const textOf = async (page) => (await convertDocument(pdf(page))).text.replace('## Page 1\n\n', '').trim();

describe('forms', () => {
  test('values stand by their labels, whether those are before, over or after them', async () => {
    const content =
      at(50, 700, 'Name: ________') +
      at(50, 660, 'Town') +
      at(66, 600, 'Rent') +
      at(166, 600, 'Buy') +
      at(50, 560, 'Country:') +
      at(50, 520, 'Phone:');
    const annotations = [
      field(150, 560, '/FT/Ch/Ff 131072/T(c)/V(SE)/Opt[[(NO)(Norway)][(SE)(Sweden)]]'),
      field(85, 700, '/FT/Tx/T(f1)/V(Ada)'),
      field(50, 646, '/FT/Tx/T(f2)/V(Lund)'),
      tick(50, 600, 'Off'),
      tick(150, 600, 'Yes'),
      field(150, 520, '/FT/Tx/T(f3)'),
      field(50, 400, '/FT/Tx/T(f4)/TU(Total due)/V(12)'),
      field(50, 300, '/FT/Tx/T(f5)/F 2/V(hidden)'),
      field(50, 200, '/FT/Tx/T(PIN)/Ff 8192/V(1234)'),
    ];
    expect((await textOf({ content, annotations })).split(/\n+/)).toEqual([
      'Name: [Ada]',
      'Town',
      '[Town: Lund]',
      '[ ] Rent  [x] Buy',
      'Country: [Sweden]',
      'Phone: [____]',
      '[Total due: 12]',
      '[PIN: ••••]',
    ]);
  });

  test('printed boxes show their ticks', async () => {
    const drawn = `50 699 9 9 re S 150 699 9 9 re S 150 699 m 159 708 l S ${at(64, 700, 'Yes')}${at(164, 700, 'No')}`;
    expect(await textOf({ content: drawn })).toBe('[ ] Yes  [x] No');
    expect(await textOf({ content: at(50, 700, '\xfe', 10, 'W') + at(64, 700, 'Paid') })).toMatch(
      /^☑ +Paid$/,
    );
  });

  test('a page is drawn with its form filled', async () => {
    const ink = async (value) => {
      const { bytes } = await renderPage(
        pdf({ annotations: [field(50, 700, `/FT/Tx/T(a)/DA(/Helv 12 Tf 0 g)/V(${value})`)] }),
        1,
      );
      return PhotonImage.new_from_byteslice(bytes)
        .get_raw_pixels()
        .some((level) => level < 100);
    };
    expect([await ink(''), await ink('Ada')]).toEqual([false, true]);
  });
});

test('comments and links follow their paragraph, and part no sentence', async () => {
  const content = at(50, 700, 'Pay the security') + at(50, 688, 'deposit today.') + at(50, 600, 'Terms');
  const annotations = [
    '/Subtype/Highlight/Rect[49 697 68 709]/QuadPoints[49 709 68 709 49 697 68 697]/T(Ann)/Contents(By card?)',
    '/Subtype/Text/Rect[130 690 150 700]/T(Bo)/Contents(Too soon.)',
    '/Subtype/Link/Rect[49 597 80 609]/A<</S/URI/URI(https://example.com/terms)>>',
  ];
  expect((await textOf({ content, annotations })).split('\n\n')).toEqual([
    'Pay the security\ndeposit today.',
    '[Highlight by Ann on "Pay": By card?]',
    '[Comment by Bo: Too soon.]',
    'Terms',
    '[Link on "Terms": https://example.com/terms]',
  ]);
});

test.each([
  ['a word drawn twice', at(50, 700, 'Bold words') + at(50.3, 700.2, 'Bold words'), 'Bold words'],
  [
    'letters drawn twice',
    [...'moon']
      .map(
        (letter, n) =>
          at(50 + [0, 8.3, 13.9, 19.5][n], 700, letter) + at(50.3 + [0, 8.3, 13.9, 19.5][n], 700, letter),
      )
      .join(''),
    'moon',
  ],
  ['a struck-out price', `${at(50, 700, '500300')}50 703 m 66.7 703 l S`, '~~500~~300'],
  ['an underline', `${at(50, 700, '500')}50 698.5 m 66.7 698.5 l S`, '500'],
  ['a thick line behind text', `12 w 1 1 0 RG 50 703 m 66.7 703 l S ${at(50, 700, '500')}`, '500'],
  [
    'a subscript drawn late',
    at(50, 700, 'H') + at(61.2, 700, 'O is water') + at(57.3, 698, '2', 7),
    'H2O is water',
  ],
  [
    'text upside down',
    `-1 0 0 -1 600 800 cm ${at(50, 700, 'first half')}${at(92, 700, 'second half')}`,
    'first half second half',
  ],
  [
    'lone characters of a font that is not there',
    at(50, 700, '\x6e\x2f', 10, 'C') + at(60, 700, '\x53\xe3', 10, 'C'),
    '港口',
  ],
  [
    'a hyphen at the end of a line',
    at(50, 700, 'the secu-') + at(50, 688, 'rity deposit'),
    'the secu-\nrity deposit',
  ],
])('%s reads as it is seen', async (_, content, seen) => {
  expect(await textOf({ content })).toBe(seen);
});

test.each([
  ['untitled', false],
  ['Untitled Document 2', false],
  ['Microsoft Word - lease.docx', false],
  ['scan_0042', false],
  ['Lease of 2027', true],
])('the title %s is a heading: %s', async (title, isHeading) => {
  expect((await textOf({ title, content: at(50, 700, 'Text') })).startsWith('# ')).toBe(isHeading);
});

test('pictures and charts are marked where they stand, and the labels of a chart are no table', async () => {
  const bars = [40, 90, 60].map((height, n) => `${60 + n * 50} 400 30 ${height} re f `).join('');
  const labels = ['4', '9', '6'].map((value, n) => at(70 + n * 50, 500, value)).join('');
  const chart = `50 520 m 50 400 l 220 400 l S ${bars}${labels}`;
  const content =
    at(50, 750, 'Before') +
    at(50, 600, 'Between') +
    chart +
    at(50, 300, 'After') +
    picture(50, 630, 100, 100);
  expect((await textOf({ content })).split('\n\n')).toEqual([
    'Before',
    '[Image]',
    'Between',
    '[Chart or drawing]',
    '4  9  6',
    'After',
  ]);
});

test('a drawn page says when it lacks a font', async () => {
  expect((await renderPage(fixture('japanese.pdf'), 1)).note).toContain('Some text is not drawn');
  expect((await renderPage(fixture('report.pdf'), 1)).note).toMatch(/^Page 1 of \d\.$/);
});

test('a table has the same rows in whatever order it is drawn, ruled or not, and on a turned page', async () => {
  const cell = fc.oneof(fc.stringMatching(/^[A-Z][a-z]{2,6}$/), fc.nat(99999).map(String));
  const tables = fc
    .integer({ min: 3, max: 5 })
    .chain((width) =>
      fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 3, maxLength: 9 }),
    );
  const property = fc.asyncProperty(
    tables,
    fc.boolean(),
    fc.boolean(),
    fc.boolean(),
    async (rows, isByColumn, isRuled, isTurned) => {
      const cells = rows.flatMap((row, y) =>
        row.map((text, x) => ({ x, drawn: at(55 + x * 90, 500 - y * 15, text) })),
      );
      if (isByColumn) cells.sort((a, b) => a.x - b.x);
      const rules = rows.flatMap((row, y) => row.map((_, x) => `${50 + x * 90} ${496 - y * 15} 90 15 re S `));
      const content = `${isTurned ? '0 1 -1 0 600 0 cm ' : ''}${isRuled ? rules.join('') : ''}${cells.map(({ drawn }) => drawn).join('')}`;
      const lines = (await textOf({ content, extra: isTurned ? '/Rotate 90' : '' }))
        .split('\n')
        .toSpliced(1, 1);
      expect(lines).toEqual(rows.map((row) => `| ${row.join(' | ')} |`));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

describe('scans', () => {
  const scan = { content: picture(0, 0, 600, 800) };
  const stamped = { content: scan.content + at(50, 20, 'Scanned with a phone') };
  const viewer = 'read_media_file';

  test('a page that is mostly a picture says how to see it', async () => {
    const { text, notes } = await convertDocument(pdf({ content: at(50, 700, 'Text') }, stamped), { viewer });
    expect(text).toMatch(
      /Page 2\n\n\[This page is mostly a picture.* call read_media_file with page: 2\.\]\n\nScanned with/,
    );
    expect(notes).toEqual([expect.stringContaining('1 of 2 pages')]);
  });

  test('a whole scan is an error that names the call, if there is one', async () => {
    await expect(convertDocument(pdf(scan, scan), { viewer })).rejects.toThrow(
      'call read_media_file with page: 1, and so on up to 2.',
    );
    await expect(convertDocument(pdf(scan))).rejects.toThrow('OCR');
  });

  test('a scanned page that is chosen alone is not taken for the whole', async () => {
    expect((await convertDocument(pdf(stamped, scan), { pages: '2' })).text).toMatch(
      /^## Page 2\n\n\[This page is mostly/,
    );
  });
});

import { PhotonImage } from '@cf-wasm/photon/node';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { documents, fixture } from './documents.ts';
import { zip } from './make.ts';

const { convertDocument, DocumentError, fitImage, imageTypeOf, readDocument } = documents;
const textOf = async (name) => (await convertDocument(fixture(name))).text;

test.each(['docx', 'odt', 'epub', 'pdf'])(
  'a report as .%s keeps its headings, lists, table and notes',
  async (type) => {
    const text = await textOf(`report.${type}`);
    expect(text).toMatch(/^#+ Harbour report$.*^#+ Next steps$/ms);
    expect(text).toMatch(/^1\. Dredge the channel\n+ *[-–] North side\n+2\. Paint the crane$/m);
    expect(text).toContain(
      '| Item | Note | Cost |\n| --- | --- | --- |\n| Rope | a \\| b | 12 |\n| Chain |  | 340 |\n| Buoy | Røde',
    );
    for (const words of ['The quay_wall was', '10^{6} kronor', 'Paid in two parts.'])
      expect(text).toContain(words);
  },
);

test.each(['xlsx', 'ods'])('a workbook as .%s has its values as the sheet shows them', async (type) => {
  const { text, labels } = await convertDocument(fixture(`costs.${type}`));
  expect(text).toContain(
    '| 2027-03-14 | two<br>lines | 12.5% | 1,234.50 | TRUE | 2469 |\n| 15 Mar 2027 09:30 |  |  | 7 |  |  |',
  );
  expect(labels.map(({ label, line }) => [label, text.split('\n')[line - 1]])).toEqual([
    ['sheet "Costs 2027"', '## Sheet: Costs 2027'],
    ['sheet "Notes"', '## Sheet: Notes'],
  ]);
});

test.each(['pptx', 'odp'])('slides as .%s have their numbers and speaker notes', async (type) => {
  expect((await textOf(`talk.${type}`)).replaceAll(/\n+/g, '\n')).toBe(
    '## Slide 1\n### Tides\n- High water\n  - Twice a day\n- Low water\nSpeaker notes:\n> Mention the moon.\n' +
      '## Slide 2\n### Prices\n| Item | Cost |\n| --- | --- |\n| Rope | 12 |\n',
  );
});

test('a PDF in a standard Japanese character map is read', async () => {
  expect(await textOf('japanese.pdf')).toContain('## Page 1\n\n港の報告書');
});

test('a long sheet comes in sections that add up, with dates from 1904 and formulas that have no value', async () => {
  const rows = Array.from(
    { length: 5000 },
    (_, at) =>
      `<x:row><x:c><x:v>${at}</x:v></x:c><x:c r="C${at + 1}" s="1"><x:v>0</x:v></x:c><x:c><x:f>A1&amp;"é"</x:f></x:c></x:row>`,
  );
  const { sections } = await readDocument(
    zip({
      'xl/workbook.xml': '<workbook><workbookPr date1904="1"/><sheet name="A" r:id="s"/></workbook>',
      'xl/_rels/workbook.xml.rels':
        '<Relationships><Relationship Id="s" Target="/xl/a.xml"/><Relationship Type="x/styles" Target="styles.xml"/></Relationships>',
      'xl/styles.xml': '<styleSheet><cellXfs><xf/><xf numFmtId="14"/></cellXfs></styleSheet>',
      'xl/a.xml': `<x:sheetData>${rows.join('')}</x:sheetData>`,
    }),
  );
  const texts = [];
  for await (const { text } of sections) texts.push(text);
  expect(texts.length).toBeGreaterThan(10);
  expect(texts.join('').match(/^\| \d.*/gm)).toEqual(
    rows.map((_, at) => `| ${at} |  | 1904-01-01 | =A1&"é" [not calculated] |`),
  );
});

test('a zip gives its listing, whatever its names', async () => {
  const { format, text } = await convertDocument(zip({ '../é.txt': 'four', 'a|b': '' }));
  expect([format, text]).toEqual([
    'zip archive',
    expect.stringMatching(/\| \.\.\/é\.txt \| 4 \|.*\n\| a\\\|b \| 0 \|/),
  ]);
});

test.each([
  ['encrypted', () => fixture('locked.pdf')],
  ['encrypted', () => fixture('locked.docx')],
  ['encrypted', () => zip({ mimetype: 'opendocument.text', 'META-INF/manifest.xml': '<encryption-data/>' })],
  ['scanned', () => fixture('scan.pdf')],
  ['damaged', () => fixture('report.docx').subarray(0, 5000)],
  ['damaged', () => fixture('report.pdf').subarray(0, 500)],
  ['damaged', () => zip({ 'word/document.xml': ' '.repeat(1e6) }, 10)],
  ['too large', () => zip({ 'word/document.xml': '' }, 2 ** 27)],
  ['too large', () => zip({ a: '' }, 2 ** 31)],
  ['unsupported', () => Buffer.from('plain text')],
])('a file that is %s says so (%#)', async (reason, bytes) => {
  const error = await convertDocument(bytes()).catch((thrown) => thrown);
  expect([error instanceof DocumentError, error.reason]).toEqual([true, reason]);
});

test('a file with bytes changed is read, or refused with a reason', async () => {
  const names = fc.constantFrom(
    'report.docx',
    'report.odt',
    'report.epub',
    'costs.xlsx',
    'costs.ods',
    'talk.pptx',
    'japanese.pdf',
    'flag.gif',
    'sideways.jpg',
    'tall.png',
  );
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(names, changes, async (name, edits) => {
    const bytes = fixture(name);
    for (const [at, value] of edits) bytes[at % bytes.length] = value;
    const outcome = await (imageTypeOf(bytes) ? fitImage(bytes) : convertDocument(bytes)).catch(
      (error) => error,
    );
    expect(outcome instanceof Error).toBe(outcome instanceof DocumentError);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

describe('images', () => {
  /** Its size, and whether its top left and top right corners are red. */
  function look({ bytes }) {
    const image = PhotonImage.new_from_byteslice(bytes);
    const [data, width] = [image.get_raw_pixels(), image.get_width()];
    return [width, image.get_height(), data[0] > 200, data[(width - 1) * 4] > 200];
  }

  test.each(['flag.webp', 'cmyk.jpg'])('%s is passed on as it is', async (name) => {
    expect(await fitImage(fixture(name))).toEqual({
      isOriginalUsable: true,
      bytes: fixture(name),
      mimeType: imageTypeOf(fixture(name)),
    });
  });

  test.each([
    ['flag.gif', 'image/png', [40, 20, true, true], 'Converted from GIF'],
    ['flag.bmp', 'image/png', [40, 20, true, true], 'Converted from BMP'],
    ['flag.tiff', 'image/png', [40, 20, true, true], 'Converted from TIFF'],
    ['tall.png', 'image/png', [22, 2000, true, true], 'from 100 × 9000'],
    ['sideways.jpg', 'image/jpeg', [7, 2000, false, true], 'Scaled down'],
  ])('%s becomes %s', async (name, mimeType, seen, note) => {
    const image = await fitImage(fixture(name));
    expect([image.mimeType, imageTypeOf(image.bytes), look(image), image.note]).toEqual([
      mimeType,
      mimeType,
      seen,
      expect.stringContaining(note),
    ]);
  });

  test('it is made small enough for the host', async () => {
    expect((await fitImage(fixture('sideways.jpg'), 3000)).bytes.length).toBeLessThanOrEqual(3000);
  });

  test('HEIC is refused by name, and so is what is cut short or would fill the memory', async () => {
    await expect(fitImage(fixture('flag.heic'))).rejects.toThrow('HEIC');
    await expect(fitImage(fixture('tall.png').subarray(0, 900))).rejects.toThrow('damaged');
    const huge = fixture('tall.png');
    huge.writeUInt32BE(1e6, 16);
    await expect(fitImage(huge)).rejects.toThrow('megapixels');
  });
});

import { expect, test } from 'vitest';
import { start } from '../../setup.ts';

/** One red pixel. */
const BMP = Buffer.from(
  '424d3a0000000000000036000000280000000100000001000000010018000000000004000000' +
    '00000000000000000000000000000000' +
    '0000ff00',
  'hex',
);

test('an image that models refuse is converted, and the result says so', async () => {
  const fs = await start({ 'dot.png': BMP });
  expect((await fs.call('read_media_file', { path: 'dot.png' })).content).toMatchObject([
    { type: 'image', mimeType: 'image/png' },
    { text: expect.stringContaining('Converted') },
  ]);
});

/** Two pages: one upright, and one on its side. */
const PDF = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 100 400]>>endobj
4 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 100 400]/Rotate 90>>endobj
trailer<</Root 1 0 R>>`;

test('a PDF is shown page by page, from the first, and its own bytes can still be had', async () => {
  const fs = await start({ 'a.pdf': PDF, 'dot.png': BMP });
  const read = async (args) => (await fs.call('read_media_file', { path: 'a.pdf', ...args })).content;
  const seen = ([{ data }, { text }]) => [
    ...[16, 20].map((at) => Buffer.from(data, 'base64').readUInt32BE(at)),
    text,
  ];
  expect(seen(await read({}))).toEqual([500, 2000, expect.stringMatching(/^Page 1 of 2\. Pass page/)]);
  expect(seen(await read({ page: 2 }))).toEqual([2000, 500, 'Page 2 of 2.']);
  expect((await read({ original: true }))[0].resource.blob).toBe(btoa(PDF));
  expect((await read({ page: 3 }))[0].text).toContain('has no page 3. It has pages 1 to 2.');
  expect((await read({ path: 'dot.png', page: 2 }))[0].text).toContain('is not a PDF');
});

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

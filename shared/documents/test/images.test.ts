import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { PhotonImage } from '@cf-wasm/photon/node';
import { imageMeta } from 'image-meta';
import { expect, test } from 'vitest';
import { documents, fixture } from './documents.ts';

const { fitImage } = documents;

/** Red stripes, which keep a JPEG from being tiny. */
function striped(width, height) {
  const data = new Uint8Array(width * height * 4).map((_, at) =>
    at % 4 === 0 || at % 4 === 3 ? 255 : at % 97,
  );
  return new PhotonImage(data, width, height);
}

test('a JPEG that is cut anywhere says so, and one with data after its end does not', async () => {
  const photo = Buffer.from(striped(300, 200).get_bytes_jpeg(90));
  for (const share of [0.2, 0.5, 0.95]) {
    const { bytes, note, isOriginalUsable } = await fitImage(photo.subarray(0, photo.length * share));
    const [red, green] = PhotonImage.new_from_byteslice(bytes).get_raw_pixels();
    expect([note, isOriginalUsable, red - green > 100]).toEqual([
      expect.stringContaining('cut short'),
      false,
      true,
    ]);
  }
  await expect(fitImage(photo.subarray(0, 20))).rejects.toThrow('damaged');
  expect(
    (await fitImage(Buffer.concat([photo, Buffer.from('a video \xff\xda', 'latin1')]))).note,
  ).toBeUndefined();
});

test('a CMYK photo keeps its colours when it is drawn anew', async () => {
  const { bytes } = await fitImage(fixture('cmyk.jpg').subarray(0, -2));
  const [red, green, blue] = PhotonImage.new_from_byteslice(bytes).get_raw_pixels();
  expect([red > 200, green < 80, blue < 80]).toEqual([true, true, true]);
});

test('a screenshot is at most 2,000 pixels a side, and its own bytes stay usable', async () => {
  const { bytes, isOriginalUsable } = await fitImage(striped(2880, 180).get_bytes());
  expect([imageMeta(bytes), isOriginalUsable]).toMatchObject([
    { type: 'png', width: 2000, height: 125 },
    true,
  ]);
});

test('a sound image is not called damaged when memory is short', () => {
  const bundle = Object.values(createRequire(import.meta.url).cache).find(
    ({ exports }) => exports === documents,
  );
  const script = `require(process.argv[1]).fitImage(require('node:fs').readFileSync(0)).catch((error) => console.log(error.message))`;
  const input = new PhotonImage(new Uint8Array(3000 * 2000 * 4), 3000, 2000).get_bytes();
  const args = ['--wasm-max-mem-pages=400', '-e', script, bundle.filename];
  expect(execFileSync(process.execPath, args, { input, encoding: 'utf8' })).toContain('needs more memory');
});

import { inflateSync } from 'node:zlib';
import { GLYPHS } from '../../../src/features/report/digits-image.ts';

/** Reads the probe's image, as a model with sight would. */
export function readDigits(base64) {
  const png = Buffer.from(base64, 'base64');
  const dots = png.readUInt32BE(16) / 8;
  const rows = inflateSync(png.subarray(png.indexOf('IDAT') + 4));
  const isDark = (x, y) => rows[y * 8 * (dots + 1) + 1 + x] === 0;
  const digitAt = (left) =>
    GLYPHS.findIndex((glyph) =>
      glyph.every((bits, y) =>
        [16, 8, 4, 2, 1].every((bit, x) => isDark(left + 1 + x, y + 1) === (bits & bit) > 0),
      ),
    );
  return Array.from({ length: dots / 7 }, (_, index) => digitAt(index * 7)).join('');
}

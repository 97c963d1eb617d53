// Digits as a picture, so that only a model that is shown the image can read them.

/** Each digit is 5 dots wide and 7 high: a number for each row, whose bits are the dots. */
export const GLYPHS = [
  [14, 17, 17, 17, 17, 17, 14],
  [4, 12, 4, 4, 4, 4, 14],
  [14, 17, 1, 2, 4, 8, 31],
  [14, 17, 1, 6, 1, 17, 14],
  [2, 6, 10, 18, 31, 2, 2],
  [31, 16, 30, 1, 1, 17, 14],
  [6, 8, 16, 30, 17, 17, 14],
  [31, 1, 2, 4, 8, 8, 8],
  [14, 17, 17, 14, 17, 17, 14],
  [14, 17, 17, 15, 1, 2, 12],
];
/** A digit's cell, in dots, with a margin on each side. A dot is 8 pixels, so one byte of a row at one bit a pixel. */
const CELL = { width: 7, height: 9 };
const DOT = 8;

export async function digitsImage(digits: string): Promise<{ mimeType: string; data: string }> {
  const { crc32, deflateSync } = await import('node:zlib');
  const uint32 = (value: number): Buffer => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (name: string, data: Buffer): Buffer => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
  };
  const rows = Array.from({ length: CELL.height * DOT }, (_, y) => {
    const dots = [...digits].flatMap((digit) => {
      const bits = (GLYPHS[Number(digit)]?.[Math.floor(y / DOT) - 1] ?? 0) << 1;
      return Array.from({ length: CELL.width }, (_, x) => ((bits >> (CELL.width - 1 - x)) & 1 ? 0 : 0xff));
    });
    const noFilter = 0;
    return Buffer.from([noFilter, ...dots]);
  });
  const oneBitGrey = Buffer.from([1, 0, 0, 0, 0]);
  const png = Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([uint32(digits.length * CELL.width * DOT), uint32(rows.length), oneBitGrey])),
    chunk('IDAT', deflateSync(Buffer.concat(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
  return { mimeType: 'image/png', data: png.toString('base64') };
}

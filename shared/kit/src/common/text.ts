import { isAscii, isUtf8 } from 'node:buffer';

/** One valid multi-byte sequence of UTF-8, or one stray byte, in bytes viewed as Latin-1. */
export const NON_ASCII_SEQUENCE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2}|[\x80-\xff]/g;

/** Where windows-1252 differs from Latin-1. Node 20's own decoder confuses the two. */
const FROM_0X80 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Bytes of no known encoding as text: UTF-8, with each stray byte read as windows-1252. */
export function decodeText(bytes: Buffer): string {
  if (isAscii(bytes)) return bytes.toString('latin1');
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(NON_ASCII_SEQUENCE, (run) =>
      run.length === 1 ? (FROM_0X80[run.charCodeAt(0) - 0x80] ?? run) : Buffer.from(run, 'latin1').toString(),
    );
}

/** Whether a file's start is UTF-16: by its mark, or because it then reads as mostly Latin text. */
export const utf16OrderOf = (start: Buffer): 'utf-16le' | 'utf-16be' | undefined =>
  (['utf-16le', 'utf-16be'] as const).find((order) => {
    const text = new TextDecoder(order, { ignoreBOM: true }).decode(start.subarray(0, 512));
    const latin = text.replace(/[^\t\n\r -\xff]/g, '').length;
    return text[0] === '\ufeff' || (latin > Math.max(3, 0.6 * text.length) && !/[^\P{Cc}\s]/u.test(text));
  });

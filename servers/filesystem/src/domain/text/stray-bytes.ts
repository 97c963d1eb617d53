import { isAscii, isUtf8 } from 'node:buffer';

// Text that is not valid UTF-8 is read byte by byte: each valid sequence as UTF-8, each stray byte as windows-1252.

/** One valid multi-byte sequence, or one stray byte, in bytes viewed as Latin-1. */
const NON_ASCII =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2}|[\x80-\xff]/g;

/** `strayTable` gives the character for each of the 256 bytes. */
export function decodeLeniently(bytes: Buffer, strayTable: () => string): string {
  if (isAscii(bytes)) return bytes.toString('latin1');
  if (isUtf8(bytes)) return bytes.toString();
  const strayCharacters = strayTable();
  return bytes
    .toString('latin1')
    .replace(NON_ASCII, (run) =>
      run.length === 1 ? strayCharacters.charAt(run.charCodeAt(0)) : Buffer.from(run, 'latin1').toString(),
    );
}

/** How many of `bytes` it takes for `decodeLeniently` to give `text`, which is what they start with. */
export function lengthInBytes(bytes: Buffer, text: string): number {
  const asUtf8 = Buffer.from(text);
  if (asUtf8.equals(bytes.subarray(0, asUtf8.length))) return asUtf8.length;
  let extraBytes = 0;
  for (const { 0: run, index } of bytes.toString('latin1', 0, asUtf8.length).matchAll(NON_ASCII)) {
    if (index - extraBytes >= text.length) break;
    extraBytes += run.length - (run.length === 4 ? 2 : 1);
  }
  return text.length + extraBytes;
}

/** Whether these are UTF-8, perhaps with some damage. Text in other encodings forms a valid sequence now and then. */
export function isMostlyUtf8(bytes: Buffer): boolean {
  if (isUtf8(bytes)) return true;
  let balance = 0;
  for (const [run] of bytes.toString('latin1').matchAll(NON_ASCII)) balance += run.length === 1 ? -2 : 1;
  return balance >= 0;
}

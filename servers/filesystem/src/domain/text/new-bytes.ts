// Nothing is written by a guess. A file that is not UTF-8 and names no encoding is shown as windows-1252, but may be GBK
// or anything else, so it takes only changes that are right in all of those until the caller gives `encoding`.
import { isAscii } from 'node:buffer';
import { UserError } from '@plumbline-mcp/kit';
import type { OpenFile } from '../open-file.ts';
import { MEBIBYTE } from '../sizes.ts';
import { type Encoding, encodeExactly, requireEncoding } from './encodings.ts';
import { detectFormat, requireText, SAMPLE_BYTES, type TextFormat, withoutCutCharacter } from './format.ts';
import { isMostlyUtf8 } from './stray-bytes.ts';

const BOM = '\ufeff';

/** How far into a file an append looks for a sign of its encoding. */
const MAX_SEARCHED_BYTES = 16 * MEBIBYTE;

export const isAsciiText = (text: string): boolean => !/[\x80-\uffff]/.test(text);

export const isEncodingUnknown = ({ isKnown }: TextFormat, bytes: Buffer): boolean =>
  !isKnown && !isMostlyUtf8(bytes);

export const unknownEncoding = (path: string): UserError =>
  new UserError(
    `${path} is not UTF-8 and does not say what it is, so this change could damage characters. Nothing was written. ` +
      'Read it with `encoding` until it looks right, then pass its real encoding here too: windows-1252, gbk, shift_jis or another.',
  );

/** In GBK, Big5 and Shift JIS, the second byte of a character can be an ASCII letter, and in GB18030 a digit. */
export function maySplitCharacter(bytes: Buffer, at: number): boolean {
  const before = bytes.toString('latin1', Math.max(0, at - 2), at);
  const after = bytes.toString('latin1', at, at + 2);
  if (/[\x80-\xff]$/.test(before))
    return /^([@-\xff]|\d[\x80-\xff])/.test(after) || (/^\d/.test(before) && /^\d/.test(after));
  return /[\x80-\xff]\d$/.test(before) && /^[\x80-\xff]\d/.test(after);
}

/** A whole new content. The file keeps its encoding and mark unless the caller names another encoding. */
export async function bytesToWrite(
  path: string,
  text: string,
  old: Buffer | undefined,
  requested: string | undefined,
): Promise<{ bytes: Buffer; notice?: string }> {
  const encode = (encoding: Encoding, hasBom: boolean): Buffer =>
    encodeExactly(encoding, hasBom && !text.startsWith(BOM) ? BOM + text : text);
  const chosen = await requireEncoding(requested || 'utf-8');
  const format = old && !requested ? await detectFormat(old) : undefined;
  if (!old || !format) return { bytes: encode(chosen, chosen.unit > 1) };

  const { encoding, bomLength } = format;
  const declaresUtf8 = /(coding|charset)\W{1,4}utf-?8/i.test(text.slice(0, 1024));
  if (!declaresUtf8 && !isAsciiText(text) && isEncodingUnknown(format, old)) throw unknownEncoding(path);
  if (encoding.unit > 1 || encoding.isLenientUtf8) return { bytes: encode(encoding, bomLength > 0) };
  // What the file declared about itself may be just what this write changes.
  const asBefore = encoding.encode(text);
  if (declaresUtf8 || encoding.decode(asBefore) !== text) {
    return { bytes: encode(chosen, false), notice: `The file was in ${encoding.name}, and is now UTF-8.` };
  }
  const notice = `The file was not UTF-8 and is kept in ${encoding.name}; pass \`encoding\` to change that.`;
  return { bytes: asBefore, notice };
}

/** Text to add, in the file's own encoding and line ends. */
export async function bytesToAppend(
  text: string,
  file: OpenFile,
  requested: string | undefined,
): Promise<Buffer> {
  if (file.size === 0) return (await bytesToWrite(file.path, text, undefined, requested)).bytes;
  const sample = await file.read(0, SAMPLE_BYTES);
  const format = await requireText(file.path, sample, requested);
  const tailStart = Math.max(0, file.size - SAMPLE_BYTES) & ~3;
  const tailBytes =
    tailStart === 0 && file.size <= SAMPLE_BYTES ? sample : await file.read(tailStart, 2 * SAMPLE_BYTES);
  if (!format.isKnown && !isAsciiText(text)) {
    const ends = Buffer.concat([
      withoutCutCharacter(sample),
      tailBytes.subarray(tailBytes.indexOf('\n') + 1),
    ]);
    const evidence = isAscii(ends) ? withoutCutCharacter(await file.read(0, MAX_SEARCHED_BYTES)) : ends;
    if (isEncodingUnknown(format, evidence)) throw unknownEncoding(file.path);
  }
  const tail = format.encoding.decode(tailBytes);
  const ending = tail[tail.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : format.lineBreak;
  return encodeExactly(format.encoding, ending === '\n' ? text : text.replaceAll(/\r?\n/g, ending));
}

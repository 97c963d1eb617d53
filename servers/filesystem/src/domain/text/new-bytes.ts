import type { OpenFile } from '../open-file.ts';
import { type Encoding, encodeExactly, requireEncoding } from './encodings.ts';
import { detectFormat, requireText, SAMPLE_BYTES, type TextFormat, withoutCutCharacter } from './format.ts';
import { isMostlyStray } from './stray-bytes.ts';

const BOM = '\ufeff';

/** New text in a file that is plainly not UTF-8 is written the way the old text is read. */
export async function encodingForWriting(
  { encoding, bomLength }: TextFormat,
  bytes: Buffer,
): Promise<Encoding> {
  return encoding.isAssumed && bomLength === 0 && isMostlyStray(bytes)
    ? requireEncoding('windows-1252')
    : encoding;
}

/** A whole new content. The file keeps its encoding and mark unless the caller names another encoding. */
export async function bytesToWrite(
  text: string,
  previous: OpenFile | undefined,
  requested: string | undefined,
): Promise<{ bytes: Buffer; notice?: string }> {
  const encode = (encoding: Encoding, hasBom: boolean): Buffer =>
    encodeExactly(encoding, hasBom && !text.startsWith(BOM) ? BOM + text : text);
  if (requested) {
    const encoding = await requireEncoding(requested);
    return { bytes: encode(encoding, encoding.unit > 1) };
  }
  const sample = previous?.read(0, SAMPLE_BYTES);
  const format = sample && (await detectFormat(sample));
  if (!sample || !format) return { bytes: encode(await requireEncoding('utf-8'), false) };
  // What the file declared about itself may be just what this write changes.
  const legacy = await encodingForWriting(format, withoutCutCharacter(sample));
  if (legacy.unit > 1 || legacy.isAssumed) return { bytes: encode(format.encoding, format.bomLength > 0) };
  const asBefore = legacy.encode(text);
  if (legacy.decode(asBefore) === text && !/(coding|charset)\W{1,4}utf-?8/i.test(text.slice(0, 1024))) {
    return {
      bytes: asBefore,
      notice: `The file was not UTF-8 and is kept in ${legacy.name}; pass \`encoding\` to change that.`,
    };
  }
  return {
    bytes: encode(await requireEncoding('utf-8'), false),
    notice: `The file was in ${legacy.name} or the like, and is now UTF-8.`,
  };
}

/** Text to add, in the file's own encoding and line ends. */
export async function bytesToAppend(
  text: string,
  file: OpenFile,
  requested: string | undefined,
): Promise<Buffer> {
  if (file.size === 0) return (await bytesToWrite(text, undefined, requested)).bytes;
  const sample = file.read(0, SAMPLE_BYTES);
  const format = await requireText(file.path, sample, requested);
  const tailStart = Math.max(0, file.size - SAMPLE_BYTES) & ~3;
  const tail = format.encoding.decode(file.read(tailStart, 2 * SAMPLE_BYTES));
  const ending = tail[tail.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : format.lineBreak;
  const converted = ending === '\n' ? text : text.replaceAll(/\r?\n/g, ending);
  return encodeExactly(await encodingForWriting(format, withoutCutCharacter(sample)), converted);
}

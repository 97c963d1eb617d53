import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';

/** One character for each byte, so that a line that is not valid text can still be kept exactly. */
export type ByteString = string;

const UTF8_BOM = /^\xef\xbb\xbf/;
const HIGH_BYTES = /[\x80-\xff]+/g;

/** The lines of a file in UTF-8, whether it was saved as that or as UTF-16, with any line ends. */
export async function* linesOf(path: string): AsyncIterable<ByteString> {
  let rest = '';
  let wasAfterReturn = false;
  for await (const chunk of utf8Chunks(path)) {
    const lines = (wasAfterReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r\n|\n|\r/);
    wasAfterReturn = chunk.endsWith('\r');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) yield line.replace(UTF8_BOM, '');
  }
  if (rest) yield rest.replace(UTF8_BOM, '');
}

async function* utf8Chunks(path: string): AsyncIterable<ByteString> {
  let transcode: ((chunk: Buffer) => Buffer) | undefined;
  for await (const chunk of createReadStream(path)) {
    transcode ??= await transcoderFor(chunk);
    yield transcode(chunk).toString('latin1');
  }
}

async function transcoderFor([first, second]: Buffer): Promise<(chunk: Buffer) => Buffer> {
  // JSON starts with ASCII, so a zero byte gives UTF-16 away even without a byte order mark.
  const isLittle = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  if (!isLittle && !isBig) return (chunk) => chunk;
  const decoder = (await import('./iconv.lazy.ts')).getDecoder(isLittle ? 'utf-16le' : 'utf-16be');
  // A chunk may end between the halves of a surrogate pair.
  let half = '';
  return (chunk) => {
    const text = half + decoder.write(chunk);
    half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : '';
    return Buffer.from(text.slice(0, text.length - half.length));
  };
}

/** Bytes that are not UTF-8 are read as Windows-1252, which is what older Windows editors save. */
export async function decode(line: ByteString): Promise<{ text: string; isRecoded: boolean }> {
  const whole = Buffer.from(line, 'latin1');
  if (isUtf8(whole)) return { text: whole.toString(), isRecoded: false };
  const iconv = await import('./iconv.lazy.ts');
  const text = line.replaceAll(HIGH_BYTES, (run) => {
    const bytes = Buffer.from(run, 'latin1');
    return iconv.decode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252', { stripBOM: false });
  });
  return { text, isRecoded: true };
}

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
    transcode ??= transcoderFor(chunk);
    yield transcode(chunk).toString('latin1');
  }
}

function transcoderFor([first, second]: Buffer): (chunk: Buffer) => Buffer {
  // JSON starts with ASCII, so a zero byte gives UTF-16 away even without a byte order mark.
  const isLittle = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  if (!isLittle && !isBig) return (chunk) => chunk;
  const decoder = new TextDecoder(isLittle ? 'utf-16le' : 'utf-16be');
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** Bytes that are not UTF-8 are read as Windows-1252, which is what older Windows editors save. */
export function decode(line: ByteString): { text: string; isRecoded: boolean } {
  let isRecoded = false;
  const text = line.replaceAll(HIGH_BYTES, (run) => {
    const bytes = Buffer.from(run, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    isRecoded = true;
    // Without `stream`, some Node versions take a short cut that reads Latin-1 instead.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true });
  });
  return { text, isRecoded };
}

import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { decodeText, utf16OrderOf } from '@plumbline-mcp/kit';

/** One character for each byte, so that a line that is not valid text can still be kept exactly. */
export type ByteString = string;

const UTF8_BOM = /^\xef\xbb\xbf/;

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
  let decoder: InstanceType<typeof TextDecoder> | false | undefined;
  for await (const chunk of createReadStream(path)) {
    const order = decoder === undefined && utf16OrderOf(chunk);
    decoder ??= order ? new TextDecoder(order) : false;
    yield (decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk).toString('latin1');
  }
}

export function decode(line: ByteString): { text: string; isRecoded: boolean } {
  const bytes = Buffer.from(line, 'latin1');
  return { text: decodeText(bytes), isRecoded: !isUtf8(bytes) };
}

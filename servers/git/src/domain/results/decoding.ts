import { isUtf8 } from 'node:buffer';
import { excerpt, UserError } from '@plumbline-mcp/kit';

export const NOT_UTF8 = '[Some lines are not UTF-8, and are shown as windows-1252.]';

export type Decode = (bytes: Buffer) => string;

/** Decodes any part of `sample`. A patch mixes files, so each line is UTF-8 or else windows-1252 by itself. */
export async function decoderFor(sample: Buffer): Promise<Decode> {
  if (isUtf8(sample)) return (bytes) => bytes.toString();
  const iconv = await import('./iconv.lazy.ts');
  const decodeLine = (line: Buffer) => (isUtf8(line) ? line.toString() : iconv.decode(line, 'windows-1252'));
  return (bytes) =>
    bytes
      .toString('latin1')
      .split('\n')
      .map((line) => decodeLine(Buffer.from(line, 'latin1')))
      .join('\n');
}

export const decodeText = async (bytes: Buffer): Promise<string> => (await decoderFor(bytes))(bytes);

/** Converts a stream from the named encoding to UTF-8. */
export async function* toUtf8(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<Buffer> {
  const iconv = await import('./iconv.lazy.ts');
  const isKnown = !/^(base64|hex)$/i.test(encoding) && iconv.encodingExists(encoding);
  const decoder = isKnown ? iconv.getDecoder(encoding) : webDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.write(chunk));
  yield Buffer.from(decoder.end() ?? '');
}

/** `encoding` also takes the web's names that iconv-lite lacks, such as iso-2022-jp. */
function webDecoder(encoding: string) {
  try {
    const decoder = new TextDecoder(encoding);
    return { write: (chunk: Buffer) => decoder.decode(chunk, { stream: true }), end: () => decoder.decode() };
  } catch {
    throw new UserError(`Unknown encoding '${excerpt(encoding)}'. Use a name such as gbk or windows-1252.`);
  }
}

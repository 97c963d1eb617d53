import { excerpt, UserError } from '@plumbline-mcp/kit';

export const NOT_UTF8 = '[Some bytes are not UTF-8, and are shown as windows-1252.]';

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

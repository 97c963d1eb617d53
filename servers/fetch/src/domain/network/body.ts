import { buffer } from 'node:stream/consumers';
import { constants, createBrotliDecompress, createInflateRaw } from 'node:zlib';
import { UserError } from '@plumbline-mcp/kit';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

const MAX_CODINGS = 3;
const PROGRESS_EVERY_BYTES = 256 * 1024;

type Chunks = AsyncIterable<Buffer>;

type Decompress = (bytes: Buffer) => Chunks;

const DECOMPRESSORS = new Map<string, Decompress>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  ['br', (bytes) => createBrotliDecompress({ flush: constants.BROTLI_OPERATION_FLUSH }).end(bytes)],
  // Some servers leave out the zlib wrapper, whose first byte always ends in 8.
  ['deflate', (bytes) => createInflateRaw().end(bytes.subarray(((bytes[0] ?? 0) & 0x0f) === 8 ? 2 : 0))],
]);

export interface BodyOptions {
  maxBytes: number;
  onProgress?: (bytes: number) => void;
}

/** Reads and decompresses a body. It stops once the wire, or any layer of compression, passes `maxBytes`. */
export async function readBody(
  wire: Chunks,
  contentEncoding: string,
  { maxBytes, onProgress }: BodyOptions,
): Promise<{ body: Buffer<ArrayBuffer>; isCut: boolean }> {
  let isCut = false;
  async function* capped(source: Chunks): Chunks {
    let left = maxBytes;
    for await (const chunk of source) {
      const overflows = chunk.length > left;
      isCut ||= overflows;
      yield chunk.subarray(0, left);
      if (overflows) return;
      left -= chunk.length;
    }
  }

  let source = capped(wire);
  for (const decompress of decompressorsFor(contentEncoding))
    source = capped(decompressed(source, decompress));
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source) {
      chunks.push(chunk);
      size += chunk.length;
      if (size % PROGRESS_EVERY_BYTES < chunk.length) onProgress?.(size);
    }
  } catch (error) {
    // Compressed data that the cap has cut is bound to end too soon.
    if (!isCut) throw error;
  }
  // Never a part of Node's shared pool, so that it can be handed to a worker without a copy.
  const body = Buffer.alloc(size);
  chunks.reduce((offset, chunk) => offset + chunk.copy(body, offset), 0);
  return { body, isCut };
}

/** Like a browser, this passes over values that name no compression, such as `utf-8` or `none`. */
function decompressorsFor(header: string): Decompress[] {
  const codings = header.toLowerCase().split(/\s*,\s*/);
  const unreadable = codings.find((coding) => /^(zstd|(x-)?compress|dc[bz])$/.test(coding));
  if (unreadable) throw new UserError(`the body is compressed with ${unreadable}, which was not asked for.`);
  const known = codings.flatMap((coding) => DECOMPRESSORS.get(coding) ?? []);
  if (known.length > MAX_CODINGS)
    throw new UserError(`the body is compressed more than ${MAX_CODINGS} times.`);
  return known.reverse();
}

async function* decompressed(source: Chunks, decompress: Decompress): Chunks {
  const bytes = await buffer(source);
  if (bytes.length > 0) yield* decompress(bytes);
}

/** Node's own fails on a missing trailer or on stray bytes after it, both of which browsers pass over. RFC 1952. */
async function* gunzip(bytes: Buffer): Chunks {
  const startsMember = (at: number): boolean => bytes.toString('hex', at, at + 3) === '1f8b08';
  if (!startsMember(0)) throw Object.assign(new Error('incorrect header check'), { code: 'Z_DATA_ERROR' });
  for (let at = 0; startsMember(at); ) {
    const flags = bytes[at + 3] ?? 0;
    at += 10;
    // The optional fields: extra data, a name, a comment and a checksum.
    if (flags & 4) at += 2 + bytes.readUInt16LE(at);
    for (const flag of [8, 16]) if (flags & flag) at = bytes.indexOf(0, at) + 1 || bytes.length;
    if (flags & 2) at += 2;
    const inflate = createInflateRaw().end(bytes.subarray(at));
    yield* inflate;
    at += inflate.bytesWritten + 8;
  }
}

import { pipeline, Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib';
import { UserError } from '@plumbline-mcp/kit';

export const ACCEPT_ENCODING = 'gzip, deflate, br';

const MAX_CODINGS = 3;
const PROGRESS_EVERY_BYTES = 256 * 1024;

type Chunks = AsyncIterable<Buffer>;

const gunzip = (): Transform => createGunzip();
const DECOMPRESSORS = new Map<string, (firstByte: number) => Transform>([
  ['gzip', gunzip],
  ['x-gzip', gunzip],
  ['br', () => createBrotliDecompress({ flush: constants.BROTLI_OPERATION_FLUSH })],
  // Some servers leave out the zlib wrapper, whose first byte always ends in 8.
  ['deflate', (firstByte) => ((firstByte & 0x0f) === 8 ? createInflate() : createInflateRaw())],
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
  for (const create of decompressorsFor(contentEncoding)) source = capped(decompressed(source, create));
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
function decompressorsFor(header: string): ((firstByte: number) => Transform)[] {
  const codings = header.toLowerCase().split(/\s*,\s*/);
  const unreadable = codings.find((coding) => /^(zstd|(x-)?compress|dc[bz])$/.test(coding));
  if (unreadable) throw new UserError(`the body is compressed with ${unreadable}, which was not asked for.`);
  const known = codings.flatMap((coding) => DECOMPRESSORS.get(coding) ?? []);
  if (known.length > MAX_CODINGS)
    throw new UserError(`the body is compressed more than ${MAX_CODINGS} times.`);
  return known.reverse();
}

async function* decompressed(source: Chunks, create: (firstByte: number) => Transform): Chunks {
  const rest = source[Symbol.asyncIterator]();
  const first = await rest.next();
  if (first.done) return;
  const decompressor = create(first.value[0] ?? 0);
  decompressor.write(first.value);
  // Errors surface in the loop that reads the decompressor.
  yield* pipeline(Readable.from({ [Symbol.asyncIterator]: () => rest }), decompressor, () => {});
}

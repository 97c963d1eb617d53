import {
  close,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  open,
  openSync,
  read,
  readSync,
  type Stats,
} from 'node:fs';
import { lstat } from 'node:fs/promises';
import { dirname, sep } from 'node:path';
import { promisify } from 'node:util';
import { errorCode, excerpt, type Pace, type SafePath, UserError } from '@plumbline-mcp/kit';
import { formatSize, MEBIBYTE } from './sizes.ts';

/** Should the path be swapped after its check, these keep us from following a link or hanging on a pipe. */
export const READ_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

// Plain descriptors, since a FileHandle costs a small read about as much as the read itself.
const ASYNC = {
  open: promisify(open),
  read: promisify(read),
  close: (descriptor: number) => close(descriptor, () => {}),
};

/** For a local disk, where the trips to the thread pool take several times longer than the calls. */
const SYNC = {
  open: openSync,
  read: (...args: [number, Buffer, number, number, number]) => ({ bytesRead: readSync(...args) }),
  close: closeSync,
};

export interface OpenFile {
  path: SafePath;
  stats: Stats;
  size: number;
  /** Whether it has been written since it was opened. */
  hasChanged(): boolean;
  /** Fewer bytes than `length` only at the end of the file. */
  read(position: number, length: number): Promise<Buffer>;
}

export const isSameVersion = (a: Stats, b: Stats): boolean => a.size === b.size && a.mtimeMs === b.mtimeMs;

/** What is at `path` itself, without following a link. */
export async function lstatIfExists(path: string): Promise<Stats | undefined> {
  try {
    return await lstat(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** The file that `path` leads through, as `papers.zip/lease.docx` does, and the rest of the path. */
export function holderOf(path: SafePath): { holder: SafePath; member: string } | undefined {
  let holder: string = path;
  while (holder !== dirname(holder) && !existsSync(holder)) holder = dirname(holder);
  if (holder === path || !lstatSync(holder).isFile()) return undefined;
  return { holder: holder as SafePath, member: path.slice(holder.length + 1).replaceAll(sep, '/') };
}

export function requireRegularFile(path: SafePath, stats: Stats): void {
  if (stats.isFile()) return;
  throw new UserError(
    stats.isDirectory()
      ? `EISDIR: ${path} is a directory. Use list_directory, or name a file in it.`
      : `${path} is not a regular file but a pipe, socket or device. Name a regular file.`,
  );
}

/** Resolving drops a final slash, and a file would then get the name that was meant for its directory. */
export function requireFileName(spelling: string): void {
  if (!spelling.endsWith('/') && !spelling.endsWith(sep)) return;
  throw new UserError(`${excerpt(spelling)} ends in a slash, so it names a directory. Add the file's name.`);
}

/** Callers have just looked at `path`, so the kernel answers the two synchronous calls here from its cache. */
export async function withFile<Result>(
  path: SafePath,
  use: (file: OpenFile) => Result | Promise<Result>,
  isLocal = false,
): Promise<Result> {
  const io = isLocal ? SYNC : ASYNC;
  // Checked before opening too, since merely opening a device can have effects.
  requireRegularFile(path, lstatSync(path));
  const descriptor = await io.open(path, READ_FLAGS);
  try {
    const stats = fstatSync(descriptor);
    requireRegularFile(path, stats);
    // Generated files, such as those of /proc, claim to be empty.
    const size = stats.size || (await readAt(io, descriptor, 0, MEBIBYTE)).length;
    const read = (position: number, length: number) =>
      readAt(io, descriptor, position, Math.max(0, Math.min(length, size - position)));
    const hasChanged = () => !isSameVersion(fstatSync(descriptor), stats);
    return await use({ path, stats, size, hasChanged, read });
  } finally {
    io.close(descriptor);
  }
}

async function readAt(
  io: typeof SYNC | typeof ASYNC,
  descriptor: number,
  position: number,
  length: number,
): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(length);
  let filled = 0;
  for (let count = 1; count > 0 && filled < length; filled += count) {
    count = (await io.read(descriptor, buffer, filled, length - filled, position + filled)).bytesRead;
  }
  return buffer.subarray(0, filled);
}

/** The whole file, or a refusal that ends in `advice`. */
export function readWhole(file: OpenFile, maxBytes: number, advice: string): Promise<Buffer> {
  if (file.size <= maxBytes) return file.read(0, file.size);
  throw new UserError(
    `${file.path} is ${formatSize(file.size)}, over the limit of ${formatSize(maxBytes)}. ${advice}`,
  );
}

/** All the bytes of a file, for a library that needs them whole. */
export const readSource = (path: SafePath): Promise<Buffer> =>
  withFile(path, (file) => readWhole(file, 256 * MEBIBYTE, 'Split it, or export a smaller copy.'));

/** A Buffer comes back from a worker as a plain array of bytes. */
export const asBuffer = ({ buffer, byteOffset, length }: Uint8Array) =>
  Buffer.from(buffer, byteOffset, length);

const CHUNK_BYTES = 256 * 1024;

/** The file from `start` on. Chunks are small, so that they are collected young and memory stays flat. */
export async function* chunksOf(file: OpenFile, start: number, pace: Pace): AsyncGenerator<Buffer> {
  for (let position = start; position < file.size; position += CHUNK_BYTES) {
    yield await file.read(position, CHUNK_BYTES);
    await pace.rest(position);
  }
}

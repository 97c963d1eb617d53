import { constants, ftruncateSync, lstatSync, renameSync, type Stats } from 'node:fs';
import { access, type FileHandle, mkdir, open, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { errorCode, isInside, type Pace, type SafePath, UserError } from '@plumbline-mcp/kit';
import pLimit from 'p-limit';
import { hashOf } from '../hash.ts';
import { lstatIfExists, READ_FLAGS } from '../open-file.ts';

const { O_WRONLY, O_RDWR, O_APPEND, O_NOFOLLOW = 0 } = constants;

/** With these, a file can be written but not replaced: its directory or owner is not ours, it is mounted, or locked. */
const CANNOT_REPLACE = new Set(['EACCES', 'EPERM', 'EBUSY', 'EXDEV', 'EROFS', 'EINVAL']);

const PARALLEL_WRITES = 16;

/** Always the same for one target, so that the next write clears away what a killed one left. */
export const temporaryBeside = (path: string): string =>
  join(dirname(path), `.plumbline-${hashOf(basename(path)).slice(0, 12)}.tmp`);

/** The outermost directory above `path` that does not exist yet. */
export async function missingParent(path: string): Promise<string | undefined> {
  const parent = dirname(path);
  return parent === path || (await lstatIfExists(parent))
    ? undefined
    : ((await missingParent(parent)) ?? parent);
}

export const makeParents = (path: string) => mkdir(dirname(path), { recursive: true });

/** Removes the directories from the parent of `path` up to `outermost`, as far as they are empty. */
export async function removeEmptyParents(path: string, outermost: string | undefined): Promise<void> {
  for (let parent = dirname(path); outermost && isInside(outermost, parent); parent = dirname(parent)) {
    await rmdir(parent).catch(() => {});
  }
}

/** Afterwards the file is wholly old or wholly new, and on disk. `previous` is the file as it was read. */
export async function writeAtomically(
  path: SafePath,
  bytes: Uint8Array,
  previous: Stats | undefined,
): Promise<void> {
  // Replacing a file needs no permission on the file itself, so a read-only one must be refused by hand.
  if (previous) await access(path, constants.W_OK);
  // A new inode would leave the other hard links with the old text.
  if (previous && previous.nlink > 1) return writeInPlace(path, bytes, previous);
  const temporary = temporaryBeside(path);
  let replaced: FileHandle | undefined;
  try {
    await withHandle(createAnew(temporary, previous ? 0o600 : 0o666), async (file) => {
      await file.writeFile(bytes);
      if (previous) await copyOwnerAndMode(file, previous);
      await file.sync();
    });
    // Windows cannot replace a file that is open.
    if (previous && process.platform !== 'win32') replaced = await open(path, READ_FLAGS);
    // Synchronous, so that only microseconds pass between the check and the rename.
    requireUnchanged(path, previous);
    renameSync(temporary, path);
  } catch (error) {
    await replaced?.close();
    await rm(temporary, { force: true }).catch(() => {});
    if (previous && CANNOT_REPLACE.has(errorCode(error) ?? '')) return writeInPlace(path, bytes, previous);
    throw error;
  }
  await flush(dirname(path));
  if (previous && replaced)
    await keepLateAppends(replaced, previous.size, path).finally(() => replaced.close());
}

export interface NewContent {
  path: SafePath;
  bytes: Uint8Array;
  /** The file as it was read. */
  stats: Stats;
}

/** Side by side, so that the disk can flush several at once. After a failure no write starts, and none is under way. */
export async function writeAllAtomically(contents: NewContent[], pace: Pace): Promise<void> {
  const errors: unknown[] = [];
  await pLimit(PARALLEL_WRITES).map(contents, async ({ path, bytes, stats }, index) => {
    if (errors.length > 0) return;
    try {
      pace.signal.throwIfAborted();
      await writeAtomically(path, bytes, stats);
      if (pace.isDue) await pace.rest(index);
    } catch (error) {
      errors.push(error);
    }
  });
  if (errors.length > 0) throw errors[0];
}

/** A program that opened the file just before the rename appends to the old one. Its text is carried over. */
async function keepLateAppends(replaced: FileHandle, knownSize: number, path: SafePath): Promise<void> {
  const added = (await replaced.stat()).size - knownSize;
  if (added <= 0) return;
  const { buffer, bytesRead } = await replaced.read(Buffer.alloc(added), 0, added, knownSize);
  await appendInPlace(path, buffer.subarray(0, bytesRead));
}

/** In place, so that another program appending to the same log loses nothing. A failure takes the part back. */
export function appendInPlace(path: SafePath, bytes: Buffer): Promise<void> {
  return withHandle(open(path, O_WRONLY | O_APPEND | O_NOFOLLOW), async (file) => {
    const { size } = await file.stat();
    // Through another handle, since Windows does not truncate one that appends.
    await file.writeFile(bytes).catch((error) => truncate(path, size).then(() => Promise.reject(error)));
    await file.sync();
  });
}

export function truncate(path: SafePath, size: number, previous?: Stats): Promise<void> {
  return withHandle(open(path, O_WRONLY | O_NOFOLLOW), async (file) => {
    if (previous) requireUnchanged(path, previous);
    ftruncateSync(file.fd, size);
    await file.sync();
  });
}

/** Makes a file's content, or a directory's entries, survive a power cut. Not every system can. */
export const flush = (path: string): Promise<void> =>
  withHandle(open(path, 'r'), (file) => file.sync()).catch(() => {});

function writeInPlace(path: SafePath, bytes: Uint8Array, previous: Stats): Promise<void> {
  return withHandle(open(path, O_RDWR | O_NOFOLLOW), async (file) => {
    requireUnchanged(path, previous);
    const writeRange = async (start: number, end: number): Promise<void> => {
      for (let at = start; at < end; ) at += (await file.write(bytes, at, end - at, at)).bytesWritten;
    };
    // The part past the old end goes first: if the disk is full, no old byte has been touched yet.
    await writeRange(previous.size, bytes.length).catch((error) =>
      file.truncate(previous.size).then(() => Promise.reject(error)),
    );
    await writeRange(0, Math.min(previous.size, bytes.length));
    await file.truncate(bytes.length);
    await file.sync();
  });
}

async function createAnew(path: string, mode: number): Promise<FileHandle> {
  try {
    return await open(path, 'wx', mode);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    await rm(path, { recursive: true });
    return open(path, 'wx', mode);
  }
}

async function copyOwnerAndMode(file: FileHandle, { uid, gid, mode }: Stats): Promise<void> {
  const own = await file.stat();
  if (own.uid !== uid || own.gid !== gid) await file.chown(uid, gid);
  if (own.mode !== mode) await file.chmod(mode & 0o7777);
}

/** Our locks bind only our own processes. This catches an editor that saved while we were writing. */
function requireUnchanged(path: SafePath, previous: Stats | undefined): void {
  const now = lstatSync(path, { throwIfNoEntry: false });
  if (now?.ino === previous?.ino && now?.mtimeMs === previous?.mtimeMs && now?.size === previous?.size)
    return;
  throw new UserError(
    `Another program changed ${path} just now, so nothing was written. Read it and try again.`,
  );
}

async function withHandle<Result>(opening: Promise<FileHandle>, use: (file: FileHandle) => Promise<Result>) {
  const file = await opening;
  return use(file).finally(() => file.close());
}

import { accessSync, constants, type Stats } from 'node:fs';
import { type FileHandle, mkdir, open, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { errorCode, type SafePath, UserError } from '@plumbline-mcp/kit';
import { hashOf } from '../hash.ts';
import { entryAt } from '../open-file.ts';

const { O_WRONLY, O_RDWR, O_APPEND, O_NOFOLLOW = 0 } = constants;

/** With these, a file can be written but not replaced: its directory or owner is not ours, it is mounted, or locked. */
const CANNOT_REPLACE = new Set(['EACCES', 'EPERM', 'EBUSY', 'EXDEV', 'EROFS', 'EINVAL']);

/** Always the same for one target, so that the next write clears away what a killed one left. */
export const temporaryBeside = (path: string): string =>
  join(dirname(path), `.plumbline-${hashOf(basename(path)).slice(0, 12)}.tmp`);

/** Returns the outermost directory that had to be made. */
export const makeParents = (path: SafePath): Promise<string | undefined> =>
  mkdir(dirname(path), { recursive: true });

/** Afterwards the file is wholly old or wholly new, and on disk. `previous` is the file as it was read. */
export async function writeAtomically(
  path: SafePath,
  bytes: Buffer,
  previous: Stats | undefined,
): Promise<void> {
  // Replacing a file needs no permission on the file itself, so a read-only one must be refused by hand.
  if (previous) accessSync(path, constants.W_OK);
  // A new inode would leave the other hard links with the old text.
  if (previous && previous.nlink > 1) return writeInPlace(path, bytes, previous);
  const temporary = temporaryBeside(path);
  try {
    await withHandle(createAnew(temporary, previous ? 0o600 : 0o666), async (file) => {
      await file.writeFile(bytes);
      if (previous) await copyOwnerAndMode(file, previous);
      await file.sync();
    });
    requireUnchanged(path, previous);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    if (previous && CANNOT_REPLACE.has(errorCode(error) ?? '')) return writeInPlace(path, bytes, previous);
    throw error;
  }
  await flush(dirname(path));
}

/** In place, so that another program appending to the same log loses nothing. A failure takes the part back. */
export function appendInPlace(path: SafePath, bytes: Buffer): Promise<void> {
  return withHandle(open(path, O_WRONLY | O_APPEND | O_NOFOLLOW), async (file) => {
    await growing(file, (await file.stat()).size, () => file.writeFile(bytes));
    await file.sync();
  });
}

export function truncate(path: SafePath, size: number): Promise<void> {
  return withHandle(open(path, O_WRONLY | O_NOFOLLOW), async (file) => {
    await file.truncate(size);
    await file.sync();
  });
}

/** Makes a file's content, or a directory's entries, survive a power cut. Not every system can. */
export const flush = (path: string): Promise<void> =>
  withHandle(open(path, 'r'), (file) => file.sync()).catch(() => {});

function writeInPlace(path: SafePath, bytes: Buffer, previous: Stats): Promise<void> {
  return withHandle(open(path, O_RDWR | O_NOFOLLOW), async (file) => {
    requireUnchanged(path, previous);
    const writeRange = async (start: number, end: number): Promise<void> => {
      for (let at = start; at < end; ) at += (await file.write(bytes, at, end - at, at)).bytesWritten;
    };
    // The part past the old end goes first: if the disk is full, no old byte has been touched yet.
    await growing(file, previous.size, () => writeRange(previous.size, bytes.length));
    await writeRange(0, Math.min(previous.size, bytes.length));
    await file.truncate(bytes.length);
    await file.sync();
  });
}

async function growing(file: FileHandle, size: number, write: () => Promise<void>): Promise<void> {
  try {
    await write();
  } catch (error) {
    await file.truncate(size);
    throw error;
  }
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
  const now = entryAt(path);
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

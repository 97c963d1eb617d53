import { constants, type Stats } from 'node:fs';
import * as fs from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Pace } from '@plumbline-mcp/kit';
import { errorCode, type SafePath, UserError } from '@plumbline-mcp/kit';
import type { JournalPath } from '../undo/journal.ts';
import { flush, temporaryBeside } from './atomic-write.ts';

type Place = SafePath | JournalPath;

const COPIES_AT_ONCE = 16;

/** Moves a file, link or tree, also between volumes. The source goes only once the copy is whole and on disk. */
export async function relocate(source: Place, destination: Place, pace: Pace): Promise<void> {
  try {
    await fs.rename(source, destination);
    await flush(dirname(destination));
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    await fs.access(dirname(source), constants.W_OK);
    await duplicate(source, destination, pace, { isMove: true });
    await fs.rm(source, { recursive: true }).catch((cause) => {
      throw new UserError(
        `${source} was copied whole to ${destination}, but could not be removed (${errorCode(cause)}). Check what is left of it.`,
      );
    });
  }
  if (dirname(source) !== dirname(destination)) await flush(dirname(source));
}

/** Copies a file, link or tree. It appears at `destination` whole or not at all. */
export async function duplicate(
  source: Place,
  destination: Place,
  pace: Pace,
  { isMove = false } = {},
): Promise<void> {
  let copied = 0;

  async function copy(from: string, to: string): Promise<void> {
    pace.signal.throwIfAborted();
    const stats = await fs.lstat(from);
    if (stats.isSymbolicLink()) await fs.symlink(await fs.readlink(from), to);
    else if (stats.isFile())
      await fs.copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    else if (stats.isDirectory()) await copyDirectory(from, to);
    else
      throw new UserError(
        `${from} is a pipe, socket or device, which cannot be copied. Delete it or leave it out.`,
      );
    if (isMove) await keepOwnerAndTimes(to, stats);
    if (stats.isSymbolicLink()) return;
    await flush(to);
    await fs.chmod(to, stats.mode & (isMove ? 0o7777 : 0o777));
    await pace.rest(++copied);
  }

  async function copyDirectory(from: string, to: string): Promise<void> {
    await fs.mkdir(to, 0o700);
    const entries = await fs.readdir(from, { withFileTypes: true });
    const copyEntry = ({ name }: { name: string }) => copy(join(from, name), join(to, name));
    const files = entries.filter((entry) => !entry.isDirectory());
    for (let at = 0; at < files.length; at += COPIES_AT_ONCE) {
      // All of a batch must end before a failure may clear the copy away.
      const outcomes = await Promise.allSettled(files.slice(at, at + COPIES_AT_ONCE).map(copyEntry));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    }
    for (const directory of entries.filter((entry) => entry.isDirectory())) await copyEntry(directory);
  }

  const temporary = temporaryBeside(destination);
  const clear = () => fs.rm(temporary, { recursive: true, force: true });
  await clear();
  try {
    await copy(source, temporary);
    await fs.rename(temporary, destination);
  } catch (error) {
    await clear();
    throw error;
  }
  await flush(dirname(destination));
}

async function keepOwnerAndTimes(path: string, { uid, gid, atime, mtime }: Stats): Promise<void> {
  // Only root may give a file away, and mv does not fail over that either.
  await fs.lchown(path, uid, gid).catch(() => {});
  await fs.lutimes(path, atime, mtime);
}

// The small steps on disk that changes are made of.
import { lstatSync, renameSync } from 'node:fs';
import { type FileHandle, mkdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { flush, isInside, type SafePath, UserError } from '@plumbline-mcp/kit';
import { hashOf } from '../hash.ts';
import { lstatIfExists } from '../open-file.ts';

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

/** Where a new file is written before it gets its name. */
export const temporaryBeside = (path: string): string =>
  join(dirname(path), `.plumbline-${hashOf(basename(path)).slice(0, 12)}.tmp`);

/** The file appears whole or not at all. */
export async function createFile(path: SafePath, bytes: Buffer): Promise<void> {
  const temporary = temporaryBeside(path);
  await makeParents(path);
  await rm(temporary, { force: true });
  await writeFile(temporary, bytes, { flag: 'wx', flush: true });
  // Synchronous, so that only microseconds pass between the check and the rename.
  if (lstatSync(path, { throwIfNoEntry: false })) throw changedMeanwhile(path);
  renameSync(temporary, path);
  await flush(dirname(path));
}

/** Our locks bind only our own processes, so an editor may save during a change. */
export const changedMeanwhile = (path: string): UserError =>
  new UserError(`Another program changed ${path} just now, so nothing was written. Read it and try again.`);

export async function withHandle<Result>(
  opening: Promise<FileHandle>,
  use: (file: FileHandle) => Promise<Result>,
) {
  const file = await opening;
  return use(file).finally(() => file.close());
}

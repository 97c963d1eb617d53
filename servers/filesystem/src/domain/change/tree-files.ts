// Copying and removing whole trees. Neither checks the sandbox or is atomic: relocate.ts adds both.
import { constants, type Stats } from 'node:fs';
import * as fs from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, flush, type Pace, UserError } from '@plumbline-mcp/kit';
import { lstatIfExists } from '../open-file.ts';
import { FILES_AT_ONCE, type ScannedEntry, type TreeScan } from './tree-scan.ts';

const STICKY = 0o1000;

export class UncopyableError extends UserError {}

/** Copies exactly the entries that were scanned, and flushes them. A move keeps owners and times too. */
export async function copyTree(from: string, to: string, { entries }: TreeScan, isMove: boolean, pace: Pace) {
  async function finish(path: string, stats: Stats): Promise<void> {
    if (isMove) {
      // Only root may give a file away, and mv does not fail over that either.
      await fs.lchown(path, stats.uid, stats.gid).catch(() => {});
      await fs.lutimes(path, stats.atime, stats.mtime);
    }
    if (stats.isSymbolicLink()) return;
    await flush(path);
    await fs.chmod(path, stats.mode & (isMove ? 0o7777 : 0o777));
  }

  async function copyFile({ relative, stats }: ScannedEntry): Promise<void> {
    const [source, copy] = [join(from, relative), join(to, relative)];
    if (stats?.isSymbolicLink()) await fs.symlink(await fs.readlink(source), copy);
    else if (stats?.isFile())
      await fs.copyFile(source, copy, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    else {
      const cause = stats ? 'is a pipe, socket or device' : 'has a name that is not valid UTF-8, or is gone';
      throw new UncopyableError(`${source} ${cause}, so it cannot be copied. Delete it or leave it out.`);
    }
  }

  const directories = entries.filter(({ stats }) => stats?.isDirectory());
  const files = entries.filter(({ stats }) => !stats?.isDirectory());
  for (const { relative } of directories) await fs.mkdir(join(to, relative), 0o700);
  await inBatches(files, async (file, index) => {
    pace.signal.throwIfAborted();
    await copyFile(file);
    await pace.rest(entries.length + index);
  });
  await copyAttributes(from, to);
  await inBatches(files, ({ relative, stats }) => finish(join(to, relative), stats as Stats));
  // Last, since a read-only directory takes no more files.
  for (const { relative, stats } of directories.reverse()) await finish(join(to, relative), stats as Stats);
}

/** Node cannot copy ACLs and extended attributes, and without its ACL a copy could be open to a group that was denied. */
function copyAttributes(from: string, to: string): Promise<unknown> | undefined {
  if (process.platform !== 'linux') return undefined;
  // Importing this would slow every start.
  const { execFile } = process.getBuiltinModule('node:child_process');
  const options = ['--attributes-only', '--preserve=mode,xattr', '--recursive', '--no-dereference', '-T'];
  // It goes on past a failure, such as for a link, or a volume that has no attributes.
  return new Promise((resolve) => execFile('/bin/cp', [...options, '--', from, to], resolve));
}

/** Like `rm -rf`, but also for read-only directories. */
export async function removeTree(path: string | Buffer): Promise<void> {
  const stats = await fs.lstat(path).catch(() => undefined);
  if (!stats) return;
  if (!stats.isDirectory()) return fs.rm(path, { force: true });
  if ((stats.mode & 0o700) !== 0o700) await fs.chmod(path, stats.mode | 0o700).catch(() => {});
  // As bytes, for names that are not valid UTF-8.
  const names = await fs.readdir(path, 'buffer');
  await inBatches(names, (name) => removeTree(Buffer.concat([Buffer.from(path), Buffer.from('/'), name])));
  await fs.rmdir(path);
}

/** Refuses a tree that `removeTree` would get only halfway through. */
export async function requireRemovable(path: string, { entries, stats: top }: TreeScan): Promise<void> {
  const user = process.getuid?.();
  const isOurs = ({ uid }: Stats): boolean => !user || uid === user;
  for (const [index, { relative, stats }] of entries.entries()) {
    if (!stats?.isDirectory()) continue;
    const directory = join(path, relative);
    if (stats.dev !== top.dev) {
      throw new UserError(
        `Another volume is mounted at ${directory}, so nothing was changed. Unmount it first.`,
      );
    }
    const isEmpty = !entries[index + 1]?.relative.startsWith(relative && `${relative}/`);
    if (isOurs(stats) || isEmpty) continue;
    const failure =
      stats.mode & STICKY ? 'EPERM' : await fs.access(directory, constants.W_OK).catch(errorCode);
    if (!failure) continue;
    throw new UserError(
      `${failure}: ${directory} belongs to another user and cannot be emptied, so nothing was changed. Act on the other entries one by one.`,
    );
  }
}

/** Renames `from` to `to`, or merges it into a directory that is there. What would replace a file stays in `from`. */
export async function mergeTree(from: string, to: string): Promise<void> {
  const [source, existing] = [await lstatIfExists(from), await lstatIfExists(to)];
  if (source && !existing) return fs.rename(from, to);
  if (!source?.isDirectory() || !existing?.isDirectory()) return;
  await fs.chmod(from, source.mode | 0o700);
  for (const name of await fs.readdir(from)) await mergeTree(join(from, name), join(to, name));
  await fs.rmdir(from).catch(() => {});
}

/** All of a batch ends before a failure is thrown, so that no work goes on while the caller cleans up. */
async function inBatches<Item>(
  items: Item[],
  work: (item: Item, index: number) => Promise<void>,
): Promise<void> {
  for (let at = 0; at < items.length; at += FILES_AT_ONCE) {
    const batch = items.slice(at, at + FILES_AT_ONCE).map((item, index) => work(item, at + index));
    for (const outcome of await Promise.allSettled(batch))
      if (outcome.status === 'rejected') throw outcome.reason;
  }
}

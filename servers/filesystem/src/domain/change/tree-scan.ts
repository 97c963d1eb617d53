import type { Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, heldFileAdvice, type Pace, sha256, UserError } from '@plumbline-mcp/kit';
import { lstatIfExists } from '../open-file.ts';

export interface ScannedEntry {
  /** With forward slashes. Empty for the top of the tree. */
  relative: string;
  /** Undefined for a name that is not valid UTF-8, which Node cannot open. */
  stats: Stats | undefined;
}

export interface TreeScan {
  /** The path itself, then all that is below it: parents first, in order of name. */
  entries: ScannedEntry[];
  stats: Stats;
  bytes: number;
  /** Changes when an entry is added, removed, replaced or written, and not when the tree is renamed. */
  signature: string;
}

/** Few enough to leave threads for other calls, should the volume stall. */
export const FILES_AT_ONCE = 8;

/** Lists a file, link or tree. A directory that cannot be listed is an error, since anything could be in it. */
export async function scanTree(path: string, pace: Pace): Promise<TreeScan> {
  const stats = await lstat(path);
  const entries: ScannedEntry[] = [];
  const hash = sha256();
  let bytes = 0;

  async function visit(relative: string, own: Stats | undefined, isDirectory: boolean): Promise<void> {
    entries.push({ relative, stats: own });
    hash.update(isDirectory ? `${relative}/\0` : `${relative}\0${own?.ino}:${own?.size}:${own?.mtimeMs}\0`);
    if (!isDirectory) {
      bytes += own?.size ?? 0;
      return;
    }
    const directory = join(path, relative);
    const children = (await list(directory)).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (let at = 0; at < children.length; at += FILES_AT_ONCE) {
      const batch = children.slice(at, at + FILES_AT_ONCE);
      const found = await Promise.all(batch.map(({ name }) => lstatIfExists(join(directory, name))));
      for (const [index, child] of batch.entries()) {
        const childPath = relative ? `${relative}/${child.name}` : child.name;
        await visit(childPath, found[index], (found[index] ?? child).isDirectory());
      }
      await pace.rest(entries.length);
    }
  }

  await visit('', stats, stats.isDirectory());
  return { entries, stats, bytes, signature: hash.digest('hex') };
}

const list = (directory: string) =>
  readdir(directory, { withFileTypes: true }).catch((error) => {
    const advice = heldFileAdvice(error) ?? 'Check its permissions with get_file_info.';
    throw new UserError(
      `${errorCode(error)}: ${directory} cannot be listed, so nothing was changed. ${advice}`,
    );
  });

/** Undefined if there is nothing at `path`, or it cannot be listed. */
export const signatureOf = (path: string, pace: Pace): Promise<string | undefined> =>
  scanTree(path, pace).then(
    ({ signature }) => signature,
    () => undefined,
  );

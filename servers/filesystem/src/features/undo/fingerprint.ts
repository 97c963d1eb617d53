// How a change left things. If that is no longer so, undoing it would destroy someone's later work.
import type { Stats } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { type Pace, type SafePath, sha256 } from '@plumbline-mcp/kit';
import { scanTree } from '../../domain/change/tree-scan.ts';
import { hashOf, hashOfFile, MAX_HASHED_BYTES } from '../../domain/hash.ts';
import { lstatIfExists, withFile } from '../../domain/open-file.ts';

export const stampOf = ({ ino, size, mtimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}`;

export const fingerprintOfEmptyDirectory = (): string => `tree:${hashOf('\0directory\0')}`;

/** `path` comes from a checked change or its record, and only a hash of it leaves this function. */
export async function fingerprintOf(path: string, pace: Pace): Promise<string> {
  const stats = await lstatIfExists(path);
  if (!stats) return 'absent';
  if (stats.isSymbolicLink()) return `link:${await readlink(path)}`;
  if (!stats.isFile()) return stats.isDirectory() ? 'directory' : 'special';
  if (stats.size > MAX_HASHED_BYTES) return `large:${stats.size}:${stats.mtimeMs}`;
  return withFile(path as SafePath, (file) => hashOfFile(file, pace));
}

/** For a directory, of all that is in it too. */
export async function fingerprintOfTree(path: string, pace: Pace): Promise<string> {
  if (!(await lstatIfExists(path))?.isDirectory()) return fingerprintOf(path, pace);
  const hash = sha256();
  for (const { relative } of (await scanTree(path, pace)).entries) {
    hash.update(`${relative}\0${await fingerprintOf(join(path, relative), pace)}\0`);
  }
  return `tree:${hash.digest('hex')}`;
}

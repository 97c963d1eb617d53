import { readlinkSync } from 'node:fs';
import type { Pace, SafePath } from '@plumbline-mcp/kit';
import { sha256 } from '@plumbline-mcp/kit';
import { survey } from '../change/survey.ts';
import type { Workspace } from '../change/workspace.ts';
import { hashOfFile } from '../hash.ts';
import { entryAt, withFile } from '../open-file.ts';
import { MEBIBYTE } from '../sizes.ts';

// How a change left things. If that is no longer so, undoing it would destroy someone's later work.

/** A larger file is known by its size and time. */
export const MAX_HASHED_BYTES = 64 * MEBIBYTE;

export async function fingerprintOf(path: SafePath, pace: Pace): Promise<string> {
  const stats = entryAt(path);
  if (!stats) return 'absent';
  if (stats.isSymbolicLink()) return `link:${readlinkSync(path)}`;
  if (!stats.isFile()) return stats.isDirectory() ? 'directory' : 'special';
  if (stats.size > MAX_HASHED_BYTES) return `large:${stats.size}:${stats.mtimeMs}`;
  return withFile(path, (file) => hashOfFile(file, pace));
}

/** For a directory, of all that is in it too. */
export async function fingerprintOfTree(workspace: Workspace, path: SafePath, pace: Pace): Promise<string> {
  if (!entryAt(path)?.isDirectory()) return fingerprintOf(path, pace);
  const hash = sha256();
  for (const entry of (await survey(workspace, path, pace)).entries) {
    hash.update(`${entry.relative}\0${await fingerprintOf(entry.path, pace)}\0`);
  }
  return `tree:${hash.digest('hex')}`;
}

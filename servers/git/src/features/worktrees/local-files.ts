import { constants, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative } from 'node:path';
import { isInside, withSlashes } from '@plumbline-mcp/kit';
import type { Repository } from '../../domain/access/repository.ts';
import { onDisk, parentsOf, type RawPath, statsIn, toRaw } from '../../domain/guard/disk.ts';
import { ignoredAmong } from '../../domain/guard/guard.ts';

// The files around a worktree that no commit holds.

const INCLUDE_FILE = '.worktreeinclude';

/** The ignored files that .worktreeinclude names, in the syntax of .gitignore. */
async function included(repo: Repository): Promise<RawPath[]> {
  const stat = statsIn(repo.root);
  if (!stat(INCLUDE_FILE)?.isFile()) return [];
  const named = await repo.rawRecords([
    'ls-files',
    '-z',
    '--others',
    '--ignored',
    `--exclude-from=${INCLUDE_FILE}`,
  ]);
  return ignoredAmong(
    repo,
    named.filter((path) => stat(path)?.isFile()),
  );
}

export async function copyIncluded(repo: Repository, folder: string): Promise<RawPath[]> {
  const stat = statsIn(folder);
  const isFree = (path: RawPath): boolean =>
    !stat(path) && parentsOf(path).every((parent) => stat(parent)?.isDirectory() ?? true);
  const paths = (await included(repo)).filter(isFree);
  for (const path of paths) {
    mkdirSync(onDisk(folder, posix.dirname(path)), { recursive: true });
    copyFileSync(onDisk(repo.root, path), onDisk(folder, path), constants.COPYFILE_EXCL);
  }
  return paths;
}

/** The copies in `folder` that are still like their originals, so that removing them loses nothing. */
export async function unchangedCopies(repo: Repository, folder: string): Promise<Set<RawPath>> {
  const stat = statsIn(folder);
  const isAlike = (path: RawPath) =>
    stat(path)?.isFile() && readFileSync(onDisk(folder, path)).equals(readFileSync(onDisk(repo.root, path)));
  return new Set((await included(repo)).filter(isAlike));
}

/** Keeps a worktree inside the repository from being staged as a submodule, for as long as it is there. */
export function setExcluded({ root, layout }: Repository, folder: string, isExcluded: boolean): void {
  if (layout.isBare || !isInside(root, folder)) return;
  const file = join(layout.commonDir, 'info/exclude');
  const entry = `# A linked worktree\n/${withSlashes(relative(root, folder)).replaceAll(/[\\*?[]/g, '\\$&')}/\n`;
  const old = existsSync(file) ? readFileSync(file, 'latin1') : '';
  const raw = toRaw(entry);
  if (old.includes(raw) === isExcluded) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, isExcluded ? `${old.replace(/[^\n]$/, '$&\n')}${raw}` : old.replace(raw, ''), 'latin1');
}

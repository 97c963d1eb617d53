// The files in which converted text is kept between runs. The folders mirror a document's path, with each name hashed,
// so that all that is kept of a deleted folder or archive goes at once.
import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { foldName } from '@plumbline-mcp/kit';
import { hashOf } from '../../domain/hash.ts';
import { MEBIBYTE } from '../../domain/sizes.ts';

const KEEP_MS = 7 * 86_400_000;
const MAX_BYTES = 256 * MEBIBYTE;
export const MAX_ENTRY_CHARS = MAX_BYTES / 8;
const PRUNE_EVERY_BYTES = MAX_BYTES / 32;

/** A block on disk. */
const MIN_ENTRY_BYTES = 4096;

const folderOf = (cache: string, path: string): string =>
  join(
    cache,
    ...foldName(path)
      .split(sep)
      .filter(Boolean)
      .map((name) => hashOf(name).slice(0, 6)),
  );

export async function load(cache: string, path: string): Promise<string> {
  const file = join(folderOf(cache, path), 'text');
  return (await stat(file)).mtimeMs < Date.now() - KEEP_MS ? '' : readFile(file, 'utf8');
}

export async function store(cache: string, path: string, text: string): Promise<void> {
  await mkdir(folderOf(cache, path), { recursive: true, mode: 0o700 });
  await writeFile(join(folderOf(cache, path), 'text'), text, { mode: 0o600 });
  // By chance, since several threads and processes write here and none knows the total.
  if (Math.random() < (text.length + MIN_ENTRY_BYTES) / PRUNE_EVERY_BYTES) await prune(cache);
}

export async function forget(cache: string, path: string): Promise<void> {
  const folder = folderOf(cache, path);
  if (existsSync(folder)) await rm(folder, { recursive: true, force: true }).catch(() => {});
}

/** Removes what has expired, the oldest of what is over the limit, and empty folders. */
export async function prune(cache: string): Promise<void> {
  const paths = (await readdir(cache, { recursive: true })).map((name) => join(cache, name));
  const entries = paths.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? { path, stats } : [];
  });
  let bytes = 0;
  for (const { path, stats } of entries.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    bytes += stats.size + MIN_ENTRY_BYTES;
    if (bytes <= MAX_BYTES && stats.mtimeMs > Date.now() - KEEP_MS) continue;
    await rm(path, { force: true });
    for (let folder = dirname(path); folder !== cache && (await isRemoved(folder)); )
      folder = dirname(folder);
  }
}

const isRemoved = (folder: string): Promise<boolean> =>
  rmdir(folder).then(
    () => true,
    () => false,
  );

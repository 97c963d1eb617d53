import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Paths with their contents. A path that ends in `/` is an empty directory. */
export type Files = Record<string, string | Uint8Array>;

/** A real directory that lasts as long as the test. */
export function temporaryDirectory(files: Files = {}): string {
  const directory = realpathSync.native(mkdtempSync(join(tmpdir(), 'plumbline-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(directory, files);
  return directory;
}

/** Writes files below `directory`, with any missing parents. */
export function writeFiles(directory: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    mkdirSync(name.endsWith('/') ? path : dirname(path), { recursive: true });
    if (!name.endsWith('/')) writeFileSync(path, content);
  }
}

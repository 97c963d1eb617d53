import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT, readJson } from '../servers.ts';

/** Calls `use` with a folder that has Plumbline's sources: the clone, or a copy unpacked from the installed package. */
export function withSources<Result>(use: (root: string) => Result): Result {
  if (existsSync(join(ROOT, 'shared/kit/src'))) return use(ROOT);
  const root = mkdtempSync(join(tmpdir(), 'plumbline-sources-'));
  try {
    for (const [path, bytes] of Object.entries<string>(readJson(ROOT, 'shared/cli/dist/sources.json'))) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), bytes, 'latin1');
    }
    return use(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

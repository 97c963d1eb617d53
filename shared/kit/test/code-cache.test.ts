import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import loader from '../bundle/loader.cjs';

test('a worker and its lazy file run from their code caches, and from the source if V8 rejects those', () => {
  const cwd = temporaryDirectory({
    'package.json': '{}',
    'src/main.ts': `import { Worker } from 'node:worker_threads';
      new Worker(new URL('./tide.worker.cjs', import.meta.url));`,
    'src/tide.worker.ts': `import('./words.lazy.ts').then(({ word }) => console.log('high', word()));`,
    'src/words.lazy.ts': `export const word = () => 'water';`,
  });
  const node = (script) => execFileSync(process.execPath, [script], { cwd, encoding: 'utf8' });
  node(fileURLToPath(new URL('../bundle/bundle.js', import.meta.url)));
  const files = ['tide.bundle.cjs', 'words.lazy.cjs'].map((name) => join(cwd, 'dist', name));

  // V8 checks only the length of the source, so the old words show that the cache ran.
  for (const file of files)
    writeFileSync(file, readFileSync(file, 'utf8').replace('high', 'HIGH').replace('water', 'WATER'));
  expect(node('dist/main.cjs')).toBe('high water\n');
  for (const file of files) writeFileSync(loader.cacheOf(file), 'damaged');
  expect(node('dist/main.cjs')).toBe('HIGH WATER\n');
});

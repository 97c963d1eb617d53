import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeFiles } from '@plumbline-mcp/kit/testing';
import { afterAll, vi } from 'vitest';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

// Bundled as in a server, since only the bundler can inline its WebAssembly and character maps.
const project = mkdtempSync(join(tmpdir(), 'plumbline-documents-'));
afterAll(() => {
  rmSync(project, { recursive: true, force: true });
  // Test files share their modules, and the next one needs a build of its own.
  vi.resetModules();
});
writeFiles(project, {
  'package.json': '{}',
  'src/main.ts': `export * from ${JSON.stringify(here('../src/index.ts'))};`,
});
execFileSync(process.execPath, [here('../../kit/bundle/bundle.js')], { cwd: project });

export const documents = createRequire(import.meta.url)(join(project, 'dist/bundle.cjs'));

/** Saved by real programs: see fixtures/make.sh. */
export const fixture = (name) => readFileSync(here(`fixtures/${name}`));

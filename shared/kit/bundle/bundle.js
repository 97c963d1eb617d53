#!/usr/bin/env node
// Builds the package in the working directory into dist/:
//   main.cjs           the bin, a small loader
//   bundle.cjs         src/main.ts with all that it imports, except the package's run-time dependencies
//   *.worker.cjs       one for each src/**/*.worker.ts
//   *.lazy.cjs         one for each src/**/*.lazy.ts: a large library, read from disk only when import() asks
//   *.page.js          one for each src/**/*.page.ts: the script of a web page, such as an MCP App
//   *.v8cache          bundle.cjs as this Node compiles it, which makes the start about a third shorter
//   THIRD-PARTY-NOTICES.txt   the licences of all that the files above contain
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { licenceNotices } from './notices.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const sdk = import.meta.resolve('@modelcontextprotocol/server');

/** @param {RegExp} pattern */
const sourcesLike = (pattern) =>
  readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => ({ in: join('src', file), out: basename(file, '.ts') }));

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [{ in: 'src/main.ts', out: 'bundle' }, ...sourcesLike(/\.(worker|lazy)\.ts$/)],
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  metafile: true,
  platform: 'node',
  target: 'node20.19',
  // Only a CommonJS script can be given a code cache on Node 20.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__moduleUrl' },
  banner: { js: `'use strict';const __moduleUrl=require('node:url').pathToFileURL(__filename).href;` },
  // The kit is read from its source, so a change to it needs no build of its own.
  conditions: ['plumbline-source', 'module'],
  mainFields: ['module', 'main'],
  external: Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
  // The SDK's portable JSON Schema validator is a tenth the size of the one it picks for Node.
  alias: { '@modelcontextprotocol/server/_shims': fileURLToPath(new URL('shimsBrowser.mjs', sdk)) },
  plugins: [
    {
      name: 'lazy files',
      setup({ onResolve }) {
        onResolve({ filter: /\.lazy\.ts$/ }, ({ kind, path }) =>
          kind === 'dynamic-import' ? { path: `./${basename(path, '.ts')}.cjs`, external: true } : undefined,
        );
      },
    },
  ],
}).catch(() => process.exit(1));

const pages = await build({
  entryPoints: sourcesLike(/\.page\.ts$/),
  outdir: 'dist',
  bundle: true,
  minify: true,
  metafile: true,
  target: 'es2023',
}).catch(() => process.exit(1));

const outputs = { ...metafile.outputs, ...pages.metafile.outputs };
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices({ ...metafile, outputs }));
copyFileSync(new URL('loader.cjs', import.meta.url), 'dist/main.cjs');
chmodSync('dist/main.cjs', 0o755);
recordCodeCache();

/** Takes the server through a client's first moves, so that the cache holds the functions that they need. */
function recordCodeCache() {
  const clientInfo = { name: 'build', version: '1' };
  const input = [
    { id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/list' },
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const home = mkdtempSync(join(tmpdir(), 'plumbline-build-'));
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, PLUMBLINE_RECORD_CODE_CACHE: '1' };
  spawnSync(process.execPath, [resolve('dist/main.cjs')], { input: input.join(''), env, timeout: 30_000 });
  rmSync(home, { recursive: true, force: true });
}

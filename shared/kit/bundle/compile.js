import { readdirSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** @param {string} file */
const entryFor = (file) => ({ in: file, out: basename(file, '.ts') });

/** @param {RegExp} pattern */
const sourcesLike = (pattern) =>
  readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => entryFor(resolve('src', file)));

/**
 * Compiles the package in the working directory, and returns what went into each file. esbuild prints any error.
 * @param {{ outdir: string, minify: boolean }} options
 */
export async function compile(options) {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  const sdk = import.meta.resolve('@modelcontextprotocol/server');
  const common = /** @type {const} */ ({ ...options, bundle: true, metafile: true, sourcesContent: false });
  const lazyFiles = new Set(sourcesLike(/\.lazy\.ts$/).map((entry) => entry.in));
  /** @type {import('esbuild').Plugin['setup']} */
  const keepLazyFilesApart = ({ onResolve }) =>
    onResolve({ filter: /\.lazy\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      lazyFiles.add(resolve(resolveDir, path));
      return { path: `./${basename(path, '.ts')}.cjs`, external: true };
    });
  /** @type {import('esbuild').BuildOptions} */
  const forNode = {
    outExtension: { '.js': '.cjs' },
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
    plugins: [{ name: 'lazy files', setup: keepLazyFilesApart }],
  };
  const ownCode = [{ in: 'src/main.ts', out: 'bundle' }, ...sourcesLike(/\.worker\.ts$/)];
  const builds = await Promise.all([
    build({ ...forNode, ...common, entryPoints: ownCode, sourcemap: true }),
    build({ ...common, entryPoints: sourcesLike(/\.page\.ts$/), target: 'es2023' }),
  ]);
  // The set grows as the loop goes, since one lazy file may import another, also from a library.
  for (const file of lazyFiles)
    builds.push(await build({ ...forNode, ...common, entryPoints: [entryFor(file)] }));
  return builds.flatMap(({ metafile }) => Object.values(metafile.outputs));
}

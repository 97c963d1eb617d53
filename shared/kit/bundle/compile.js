import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const KIT_SOURCE = fileURLToPath(new URL('../src', import.meta.url));

/** @param {RegExp} pattern */
const sourcesLike = (pattern) =>
  ['src', KIT_SOURCE]
    .flatMap((root) =>
      readdirSync(root, { recursive: true, encoding: 'utf8' }).map((file) => join(root, file)),
    )
    .filter((file) => pattern.test(file))
    .map((file) => ({ in: file, out: basename(file, '.ts') }));

/** @type {import('esbuild').Plugin['setup']} */
const keepLazyFilesApart = ({ onResolve }) =>
  onResolve({ filter: /\.lazy\.ts$/ }, ({ kind, path }) =>
    kind === 'dynamic-import' ? { path: `./${basename(path, '.ts')}.cjs`, external: true } : undefined,
  );

/**
 * Compiles the package in the working directory, and returns what went into each file. esbuild prints any error.
 * @param {{ outdir: string, minify: boolean }} options
 */
export async function compile(options) {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  const sdk = import.meta.resolve('@modelcontextprotocol/server');
  const common = /** @type {const} */ ({ ...options, bundle: true, metafile: true, sourcesContent: false });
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
    build({ ...forNode, ...common, entryPoints: sourcesLike(/\.lazy\.ts$/) }),
    build({ ...common, entryPoints: sourcesLike(/\.page\.ts$/), target: 'es2023' }),
  ]);
  return builds.flatMap(({ metafile }) => Object.values(metafile.outputs));
}

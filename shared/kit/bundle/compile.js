import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { types } from 'node:util';
import { build } from 'esbuild';

/** @param {string} file */
const entryFor = (file) => ({ in: file, out: basename(file, '.ts') });

/** @param {RegExp} pattern */
const sourcesLike = (pattern) =>
  readdirSync('src', { recursive: true, encoding: 'utf8' })
    .filter((file) => pattern.test(file))
    .map((file) => entryFor(resolve('src', file)));

/**
 * A run-time dependency stays in node_modules, since it may read files of its own. The output is CommonJS, so one that is
 * an ES module goes through a stand-in that keeps its default export, and one that `require` cannot load is inlined.
 * @param {string[]} names
 * @returns {import('esbuild').Plugin['setup']}
 */
const keepInstalled =
  (names) =>
  ({ onResolve, onLoad }) => {
    const load = createRequire(resolve('package.json'));
    onResolve({ filter: /^[\w@]/ }, ({ path, kind, namespace }) => {
      if (!names.some((name) => path === name || path.startsWith(`${name}/`))) return undefined;
      try {
        const isModule =
          namespace !== 'installed' && kind !== 'require-call' && types.isModuleNamespaceObject(load(path));
        return isModule ? { path, namespace: 'installed' } : { path, external: true };
      } catch {
        return undefined;
      }
    });
    onLoad({ filter: /./, namespace: 'installed' }, ({ path }) => ({
      contents: `export * from '${path}';${'default' in load(path) ? `export { default } from '${path}';` : ''}`,
    }));
  };

/**
 * The SDK builds some 180 schemas when it is imported, and a server uses few. esbuild cannot tell that building one has
 * no side effect, so this marks each as pure, and the unused ones are left out.
 * @type {import('esbuild').Plugin['setup']}
 */
const dropUnusedSchemas = ({ onLoad }) =>
  onLoad({ filter: /@modelcontextprotocol[\\/]core[\\/]dist[\\/].*\.mjs$/ }, ({ path }) => ({
    contents: readFileSync(path, 'utf8').replaceAll(
      /^(const \w+Schema = )(.*(?:\n[\t})\]].*)*);$/gm,
      '$1/* @__PURE__ */ (() => $2)();',
    ),
  }));

/**
 * Compiles the package in the working directory, and returns what went into each file. esbuild prints any error.
 * @param {{ outdir: string, minify: boolean, inlinesAll?: boolean }} options
 * @param {(file: string) => boolean} isUpToDate Lets a lazy file be skipped.
 */
export async function compile(options, isUpToDate = () => false) {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  const sdk = import.meta.resolve('@modelcontextprotocol/server');
  const common = /** @type {const} */ ({
    outdir: options.outdir,
    minify: options.minify,
    bundle: true,
    metafile: true,
    sourcesContent: false,
  });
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
    banner: { js: `'use strict';var __moduleUrl=require('node:url').pathToFileURL(__filename).href;` },
    // Some libraries assign to `import.meta.url` where it is undefined, which it never is here.
    logOverride: { 'assign-to-define': 'silent' },
    // The kit is read from its source, so a change to it needs no build of its own.
    conditions: ['plumbline-source', 'module'],
    mainFields: ['module', 'main'],
    external: Object.keys({ ...manifest.optionalDependencies }),
    loader: { '.html': 'text', '.md': 'text', '.wasm': 'file' },
    // The SDK's portable JSON Schema validator is a tenth the size of the one it picks for Node.
    alias: { '@modelcontextprotocol/server/_shims': fileURLToPath(new URL('shimsBrowser.mjs', sdk)) },
    plugins: [
      { name: 'lazy files', setup: keepLazyFilesApart },
      { name: 'unused schemas', setup: dropUnusedSchemas },
      {
        name: 'dependencies',
        setup: keepInstalled(options.inlinesAll ? [] : Object.keys({ ...manifest.dependencies })),
      },
    ],
  };
  const workers = sourcesLike(/\.worker\.ts$/);
  const ownCode = [
    { in: 'src/main.ts', out: 'bundle' },
    ...workers.map((entry) => ({ ...entry, out: entry.out.replace(/worker$/, 'bundle') })),
  ];
  const inject = [fileURLToPath(new URL('zod-settings.js', import.meta.url))];
  const builds = await Promise.all([
    build({ ...forNode, ...common, entryPoints: ownCode, sourcemap: true, inject }),
    build({ ...common, entryPoints: sourcesLike(/\.page\.ts$/), target: 'es2023' }),
  ]);
  for (const name of ['main', ...workers.map(({ out }) => out)])
    copyFileSync(new URL('loader.cjs', import.meta.url), resolve(options.outdir, `${name}.cjs`));
  // The set grows as the loop goes, since one lazy file may import another, also from a library.
  for (const file of lazyFiles) {
    if (!isUpToDate(file)) builds.push(await build({ ...forNode, ...common, entryPoints: [entryFor(file)] }));
  }
  return builds.flatMap(({ metafile }) => Object.values(metafile.outputs));
}

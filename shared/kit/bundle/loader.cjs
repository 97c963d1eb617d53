#!/usr/bin/env node
// Starts a bundle and the lazy files that it imports, each from the build's code cache if this is the same Node.
// The build copies this file to main.cjs, which starts bundle.cjs, and to each NAME.worker.cjs, for NAME.bundle.cjs.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const { Script } = require('node:vm');

/** @param {string} file */
const cacheOf = (file) => `${file}.${process.version}-${process.platform}-${process.arch}.v8cache`;

/**
 * @param {string} filename
 * @param {Buffer} [cachedData]
 */
const scriptOf = (filename, cachedData) =>
  new Script(`(function (module, require, __filename, __dirname) {\n${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    lineOffset: -1,
    cachedData,
  });

/** @type {Map<string, { exports: unknown }>} */
const modules = new Map();

/** @param {string} id */
const requireCached = (id) => (/^\.\/.+\.lazy\.cjs$/.test(id) ? load(join(__dirname, id)) : require(id));

/** @param {string} file */
function load(file, isRecording = false) {
  const loaded = modules.get(file);
  if (loaded) return loaded.exports;
  if (!isRecording && !existsSync(cacheOf(file))) {
    // Node 22 and later can keep a cache of their own.
    Reflect.get(require('node:module'), 'enableCompileCache')?.();
    return require(file);
  }
  const script = scriptOf(file, isRecording ? undefined : readFileSync(cacheOf(file)));
  if (isRecording) process.on('exit', () => writeFileSync(cacheOf(file), script.createCachedData()));
  const module = { exports: {} };
  script.runInThisContext()(module, Object.assign(requireCached, require), file, __dirname);
  modules.set(file, module);
  return module.exports;
}

const name = basename(__filename);
if (name === 'main.cjs') load(join(__dirname, 'bundle.cjs'), process.env.PLUMBLINE_RECORD_CODE_CACHE === '1');
else if (name === 'loader.cjs') module.exports = { cacheOf, scriptOf };
else load(join(__dirname, name.replace(/worker\.cjs$/, 'bundle.cjs')));

#!/usr/bin/env node
// Starts bundle.cjs, from the code cache that the build recorded if this is the same Node.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const bundle = join(__dirname, 'bundle.cjs');
const cache = join(__dirname, `${process.version}-${process.platform}-${process.arch}.v8cache`);
const isRecording = process.env.PLUMBLINE_RECORD_CODE_CACHE === '1';

if (isRecording || existsSync(cache)) {
  const source = readFileSync(bundle, 'utf8');
  const script = new Script(`(function (module, require, __filename, __dirname) {\n${source}\n})`, {
    filename: bundle,
    lineOffset: -1,
    cachedData: isRecording ? undefined : readFileSync(cache),
  });
  if (isRecording) process.on('exit', () => writeFileSync(cache, script.createCachedData()));
  script.runInThisContext()({ exports: {} }, require, bundle, __dirname);
} else {
  // Node 22 and later can keep a cache of their own.
  Reflect.get(require('node:module'), 'enableCompileCache')?.();
  require(bundle);
}

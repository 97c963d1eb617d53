#!/usr/bin/env node
// A server runs in this very process, and nothing else is loaded first: a client is waiting for it.
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const name = process.argv[2] ?? '';
const server = join(__dirname, '../../servers', name, 'dist/main.cjs');

const namesMemory = ['config', 'call', 'list'].includes(name) && process.argv.includes('memory');
if (namesMemory || ['memory', 'doctor'].includes(name)) {
  const { installSqlite } = require('./sqlite-addon.cjs');
  const isServing =
    name === 'memory' && !process.argv.some((word) => /^(import|export|setup|sqlite-version)$/.test(word));
  // The memory server answers its client meanwhile, and its calls wait for this.
  Reflect.set(globalThis, 'sqliteInstall', installSqlite(isServing));
}

if (/^[a-z][a-z0-9-]*$/.test(name) && existsSync(server)) {
  process.argv.splice(1, 2, server);
  require(server);
} else {
  require(join(__dirname, 'dist/main.cjs'));
}

#!/usr/bin/env node
// `plumbline-dev [--inspector] [server arguments]`: runs the package in the working directory from its source, and
// again after each save. Stdout belongs to the server, so this writes only to stderr.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { watch } from 'chokidar';
import { compile } from './compile.js';

const outdir = resolve('node_modules/.cache/plumbline-dev');
const args = process.argv.slice(2).filter((arg) => arg !== '--inspector');
/** @type {import('node:child_process').ChildProcess | undefined} */
let server;

/** When each lazy file was last saved. They are large libraries, and compiling them anew would be most of a restart. */
const savedAt = new Map();
/** @param {string} file */
const isUpToDate = (file) => savedAt.get(file) === savedAt.set(file, statSync(file).mtimeMs).get(file);

async function restart() {
  // After a compile error the old server keeps running.
  if (!(await compile({ outdir, minify: false }, isUpToDate).catch(() => false))) return;
  if (server?.kill('SIGKILL')) await once(server, 'exit');
  // npm runs scripts in the package, but relative paths were typed where the user stands.
  server = spawn(process.execPath, [`${outdir}/bundle.cjs`, ...args], {
    stdio: ['inherit', 'inherit', 'pipe'],
    cwd: process.env.INIT_CWD,
  });
  if (server.stderr) createInterface(server.stderr).on('line', onLogLine);
  server.on('exit', (status) => status === 0 && process.exit());
  process.stderr.write('Started. Save a source file to restart.\n');
}

let wantsInspector = process.argv.includes('--inspector');
// On HTTP, so that the Inspector outlives a restart.
if (wantsInspector) args.push('--http', '--port', process.env.PORT ?? '3001');

/** @param {string} line */
function onLogLine(line) {
  process.stderr.write(`${line}\n`);
  if (!wantsInspector || !line.includes('"message":"listening"')) return;
  wantsInspector = false;
  const { url, tokenFile } = JSON.parse(line);
  const token = tokenFile ? readFileSync(tokenFile, 'utf8').trim() : process.env.MCP_AUTH_TOKEN;
  const dev = {
    type: 'streamable-http',
    url,
    ...(token && { headers: { Authorization: `Bearer ${token}` } }),
  };
  // In a private file, since every user can read a command line.
  writeFileSync(`${outdir}/inspector.json`, JSON.stringify({ mcpServers: { dev } }), { mode: 0o600 });
  const command = `npx -y @modelcontextprotocol/inspector@2.12.0 --config "${outdir}/inspector.json" --server dev`;
  spawn(command, { shell: true, stdio: ['ignore', 2, 2] });
}

let restarting = Promise.resolve();
// An editor's save is several events, so each one only sets the timer again.
const timer = setTimeout(() => {
  restarting = restarting.then(restart);
}, 50);
// Node's own recursive watch loses track of a file that an editor replaces.
const folders = ['src', fileURLToPath(new URL('../src', import.meta.url))];
watch(folders, { ignoreInitial: true }).on('all', () => timer.refresh());
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server?.kill() || process.exit());

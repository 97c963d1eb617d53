import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import { PYTHON_SERVERS, pythonServer } from '../peers/python.ts';

export const ours = (name) => fileURLToPath(new URL(`../../servers/${name}/dist/main.cjs`, import.meta.url));

export function official(name) {
  if (PYTHON_SERVERS.includes(name)) return pythonServer(name);
  const manifest = createRequire(import.meta.url).resolve(
    `@modelcontextprotocol/server-${name}/package.json`,
  );
  return join(dirname(manifest), 'dist/index.js');
}

/** Each workload runs at its usual size. `SCALES=1,10` adds ten times that, which takes much longer. */
export const SCALES = (process.env.SCALES ?? '1').split(',').map(Number);

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), 'plumbline-bench-')));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A directory that lasts until the benchmarks end. */
export const scratch = () => mkdtempSync(join(scratchRoot, 'work-'));

/** Starts a server on stdio behind the thinnest possible client, so that the figures are the server's. */
export async function startServer(script, args = [], env = {}) {
  const [command, ...start] = script.endsWith('js') ? [process.execPath, script] : [script];
  const server = new ServerProcess({
    command,
    args: [...start, ...args],
    // Minimal, because variables such as NODE_EXTRA_CA_CERTS slow every Node start.
    env: { PATH: process.env.PATH, HOME: scratchRoot, ...env },
  });
  const waiting = new Map();
  let lastId = 0;
  createInterface({ input: server.child.stdout }).on('line', (line) => {
    const { id, result, error } = JSON.parse(line);
    waiting.get(id)?.(error ? Promise.reject(new Error(error.message)) : result);
    waiting.delete(id);
  });
  void server.exited.then(() => {
    for (const settle of waiting.values()) settle(Promise.reject(new Error(`Exited: ${server.stderr}`)));
  });
  const write = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      write({ id: lastId, method, params });
    });

  const clientInfo = { name: 'bench', version: '1' };
  const { instructions } = await request('initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo,
  });
  write({ method: 'notifications/initialized' });
  return {
    instructions,
    request,
    async call(name, args) {
      const result = await request('tools/call', { name, arguments: args });
      if (result.isError) throw new Error(`${name}: ${result.content[0].text}`);
      return result;
    },
    peakMegabytes: () => peakMegabytes(server.child.pid),
    stop: () => server.stop(),
  };
}

/** The most memory that a running process has had resident. Linux only. */
export function peakMegabytes(pid) {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/**
 * Runs the contenders in turn, round after round, so that drift in the machine hits all alike.
 * Gives each one's median in ms. A contender that returns a number has timed itself.
 */
export async function interleave(contenders, { rounds = 9, warmUps = 1 } = {}) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = -warmUps; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) {
      const start = performance.now();
      const own = await run(round);
      if (round >= 0) times[name].push(typeof own === 'number' ? own : performance.now() - start);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

export const figure = (value) =>
  (value >= 100 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString('en');

/** Prints rows of like-keyed objects as a Markdown table, ready for docs/performance.md. */
export function printTable(title, rows) {
  const columns = Object.keys(rows[0]);
  const line = (cells) =>
    `| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`;
  const body = rows.map((row) => line(columns.map((column) => row[column] ?? '')));
  process.stdout.write(
    `\n${title}\n\n${[line(columns), `|${'---|'.repeat(columns.length)}`, ...body].join('\n')}\n`,
  );
}

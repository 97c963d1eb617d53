// `npm run interop [-- LANGUAGE...]` builds and lints the example clients, and takes each through the check and one
// call of every other server, in both eras and on both transports. `--build-only` needs no built server.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs, promisify } from 'node:util';
import { CLIENTS, OAUTH, SOURCES } from './clients.ts';

const SERVERS = join(SOURCES, '../..');
const ERAS = { '2025-11-25': ['--legacy'], '2026-07-28': [] };

/** What each server's demo call must give back. */
const ANSWERS = {
  fetch: 'High water is at noon',
  filesystem: 'tides.txt',
  git: 'tides.txt',
  memory: 'Builds tide gauges',
  'sequential-thinking': 'thoughtHistoryLength',
  time: '+09:00',
};

const { values, positionals } = parseArgs({
  options: { 'build-only': { type: 'boolean' } },
  allowPositionals: true,
});
const clients = CLIENTS.filter(({ language }) => positionals.length === 0 || positionals.includes(language));
if (clients.length < positionals.length) throw new Error('Choose from python, go and rust.');

const run = ([program, ...args], options) =>
  promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options });
const bundleOf = (name) => join(SERVERS, name, 'dist/main.cjs');

/** Prints what `work` returns, or why it failed. */
async function attempt(title, work) {
  try {
    process.stdout.write(`✓ ${title}: ${await work()}\n`);
    return true;
  } catch (error) {
    process.stdout.write(`✗ ${title}: ${error.message}\n${error.stdout ?? ''}`);
    process.exitCode = 1;
    return false;
  }
}

async function prepare({ language, build, lint }) {
  const start = performance.now();
  for (const command of [...build, ...lint]) await run(command, { cwd: join(SOURCES, language) });
  return `built and linted in ${Math.round((performance.now() - start) / 1000)} s`;
}

async function check({ command, failures, oauth }, revision, transport) {
  const file = join(mkdtempSync(join(scratch, 'check-')), 'check.json');
  const client = [...command, ...ERAS[revision], transport === 'http' ? '{url}' : '{command}'];
  const { stdout, stderr } = await run([
    process.execPath,
    bundleOf('everything'),
    'check',
    '--report',
    file,
    '--',
    ...client,
  ]).catch((error) => error);
  const { scorecard, clients: seen } = JSON.parse(readFileSync(file, 'utf8'));
  const named = (wanted) => scorecard.filter(({ outcome }) => outcome === wanted).map(({ name }) => name);
  const failed = named('failed');
  const passes = ['subscription', ...(transport === 'http' ? oauth : []), 'exit'];
  const passed = named('passed').filter((name) => [...passes, ...OAUTH].includes(name));
  const isInEra = seen.every((connection) => connection.revision === revision);
  if (
    !isInEra ||
    !isDeepStrictEqual([failed, named('incomplete'), passed.sort()], [failures[transport], [], passes.sort()])
  )
    throw new Error(
      `It should end, in ${revision}, pass [${passes}], and fail just [${failures[transport]}].\n${stdout}${stderr}`,
    );
  return `${stdout.trim().split('\n').at(-1)}${failed.length > 0 ? ` Known: ${failed.join(', ')}.` : ''}`;
}

async function callServer({ command }, name, pageUrl) {
  const { ServerProcess } = await import('@plumbline-mcp/kit/client');
  const { plumbline } = JSON.parse(readFileSync(join(SERVERS, name, 'package.json'), 'utf8'));
  for (const [revision, flags] of Object.entries(ERAS)) {
    for (const transport of ['stdio', 'http']) {
      const home = mkdtempSync(join(scratch, `${name}-`));
      writeFileSync(join(home, 'tides.txt'), '');
      await run(['git', 'init', '--quiet', home]);
      const fill = (text) => text.replaceAll('{directory}', home).replaceAll('{page}', pageUrl);
      const { args, tool, arguments: given } = JSON.parse(fill(JSON.stringify(plumbline.demo)));
      const env = { PATH: process.env.PATH, HOME: home };
      const words = [bundleOf(name), ...args];
      const server =
        transport === 'http' &&
        new ServerProcess({
          command: process.execPath,
          args: [...words, '--http', '--allow-unauthenticated', '--port', '0'],
          env,
        });
      try {
        const target = server ? [await server.url()] : [process.execPath, ...words];
        const call = JSON.stringify({ name: tool, arguments: given });
        const { stdout } = await run([...command, ...flags, '--call', call, ...target], {
          env,
          timeout: 60_000,
        });
        if (
          !stdout.startsWith(revision) ||
          !stdout.includes(ANSWERS[name]) ||
          /"isError":\s*true/.test(stdout)
        )
          throw new Error(`In ${revision} on ${transport} it got: ${stdout}`);
      } finally {
        if (server) await server.stop('SIGTERM');
      }
    }
  }
  return `${plumbline.demo.tool} in both eras, on stdio and HTTP`;
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'plumbline-interop-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// The compilers finish first, so that no step of a check times out under them.
const built = await Promise.all(clients.map((client) => attempt(client.language, () => prepare(client))));

if (!values['build-only']) {
  const page = createServer((_, response) =>
    response.setHeader('content-type', 'text/plain').end(ANSWERS.fetch),
  );
  await once(page.listen(0, '127.0.0.1').unref(), 'listening');
  const pageUrl = `http://127.0.0.1:${page.address().port}/`;
  const test = async (client) => {
    for (const revision of Object.keys(ERAS)) {
      for (const transport of ['stdio', 'http'])
        await attempt(`${client.language}, ${revision} on ${transport}`, () =>
          check(client, revision, transport),
        );
    }
    for (const name of Object.keys(ANSWERS))
      await attempt(`${client.language}, ${name}`, () => callServer(client, name, pageUrl));
  };
  await Promise.all(clients.filter((_, index) => built[index]).map(test));
}

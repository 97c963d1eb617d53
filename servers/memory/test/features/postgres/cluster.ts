import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const DEBIAN = '/usr/lib/postgresql';

/** The folder of PostgreSQL's programs. Undefined where it is not installed. */
export const POSTGRES_BIN =
  process.env.POSTGRES_BIN ||
  (existsSync(DEBIAN) ? readdirSync(DEBIAN) : [])
    .sort((one, other) => other - one)
    .map((version) => join(DEBIAN, version, 'bin'))
    .find((bin) => existsSync(join(bin, 'initdb')));

export const PASSWORD = 'hush/hush#42';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** PostgreSQL refuses to run as root. */
function account() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres']));
  return process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
}

/** A temporary directory, and the options that run a program there as its owner. */
export function workplace() {
  const directory = mkdtempSync(join(tmpdir(), 'plumbline-postgres-'));
  const options = { ...account(), cwd: directory, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  if (options.uid) chownSync(directory, options.uid, options.gid);
  return { directory, options };
}

/** Starts a server, and waits until its log matches `ready`. */
export async function startDaemon(program, args, options, ready) {
  const server = spawn(program, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  await new Promise((resolve, reject) => {
    server.stderr.on('data', (text) => {
      log = (log + text).slice(-10_000);
      if (ready.test(log)) resolve();
    });
    server.on('error', reject).on('exit', () => reject(new Error(`${program} did not start:\n${log}`)));
  });
  return server;
}

/** A PostgreSQL of its own, in a temporary directory and on a free loopback port. */
export async function startCluster({ isDurable = false } = {}) {
  const { directory, options } = workplace();
  const [data, passwordFile, port] = [join(directory, 'data'), join(directory, 'password'), await freePort()];
  writeFileSync(passwordFile, PASSWORD, { mode: 0o644 });
  const initial = ['-U', 'admin', '-A', 'scram-sha-256', '--pwfile', passwordFile, '-E', 'UTF8', '--no-sync'];
  execFileSync(join(POSTGRES_BIN, 'initdb'), ['-D', data, ...initial], options);

  let [server, databases] = [undefined, 0];
  const urlOf = (database, user = 'memory') =>
    `postgres://${user}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/${database}`;
  const cluster = {
    port,
    urlOf,
    data,
    options,
    async start(...more) {
      const settings = [
        'listen_addresses=127.0.0.1',
        `unix_socket_directories=${directory}`,
        `fsync=${isDurable}`,
      ];
      const args = ['-D', data, '-p', port, ...[...settings, ...more].flatMap((setting) => ['-c', setting])];
      server = await startDaemon(
        join(POSTGRES_BIN, 'postgres'),
        args,
        options,
        /ready to accept .*connections/,
      );
    },
    /** SIGINT ends the sessions in good order. SIGQUIT is a crash, from which the next start has to recover. */
    async stop(signal = 'SIGINT') {
      if (server.exitCode === null && server.kill(signal)) await once(server, 'exit');
    },
    /** Its owner is an ordinary user, as a deployment's is. */
    createDatabase(clauses = '') {
      psql(urlOf('postgres', 'admin'), `CREATE DATABASE d${++databases} OWNER memory ${clauses}`);
      return urlOf(`d${databases}`);
    },
    async remove() {
      await cluster.stop('SIGQUIT');
      rmSync(directory, { recursive: true, force: true });
    },
  };
  await cluster.start();
  psql(urlOf('postgres', 'admin'), `CREATE ROLE memory LOGIN PASSWORD '${PASSWORD}'`);
  return cluster;
}

export function psql(url, input, variables = {}) {
  const args = ['-XAtq', '-v', 'ON_ERROR_STOP=1', url];
  const env = { PGCLIENTENCODING: 'UTF8', ...variables };
  return execFileSync(join(POSTGRES_BIN, 'psql'), args, {
    input,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  }).trim();
}

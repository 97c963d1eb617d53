// Each URL is given to psql too, and must lead both to the same server in the same way, or neither.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Database } from '../../../src/features/postgres/database.ts';
import { entity, start } from '../../helpers.ts';
import { freePort, PASSWORD, psql, startCluster } from './cluster.ts';
import { describePostgres, expectCancelling, on } from './suite.ts';

const WHERE = `SELECT CASE WHEN pg_is_in_recovery() THEN 'standby' WHEN client_dn IS NOT NULL THEN 'certificate'
  WHEN ssl THEN 'tls' ELSE 'plain' END AS place FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;

/** The primary takes d1 in either way, d2 only with TLS, d3 only without, and d4 by a client's certificate. */
const ACCESS = `local all all scram-sha-256
hostssl d4 all 127.0.0.1/32 cert
hostnossl d2,d4 all 127.0.0.1/32 reject
hostssl d3 all 127.0.0.1/32 reject
host all all 127.0.0.1/32 scram-sha-256`;

const SOCKET_FOLDER = '/var/run/postgresql';
/** Only as root do the tests run the cluster as the owner of Debian's folder. */
const HAS_SOCKET_FOLDER = process.getuid?.() === 0 && existsSync(SOCKET_FOLDER);

const CASES = [
  ['PRIMARY/d1', 'tls'],
  ['PRIMARY/d1?sslmode=disable', 'plain'],
  ['PRIMARY/d2?sslmode=disable', /pg_hba/],
  ['PRIMARY/d1?sslmode=allow', 'plain'],
  ['PRIMARY/d2?sslmode=allow', 'tls'],
  ['PRIMARY/d1?sslmode=prefer', 'tls'],
  ['PRIMARY/d3?sslmode=prefer', 'plain'],
  ['STANDBY/d1?sslmode=prefer', 'standby'],
  ['PRIMARY/d1?sslmode=prefer&sslrootcert=DIR/other.crt', 'plain'],
  ['PRIMARY/d1?sslmode=require', 'tls'],
  ['PRIMARY/d3?sslmode=require', /pg_hba/],
  ['STANDBY/d1?sslmode=require', /refused.*does not support SSL.*sslmode=prefer/],
  ['PRIMARY/d1?sslmode=require&sslrootcert=DIR/ca.crt', 'tls'],
  ['PRIMARY/d1?sslmode=require&sslrootcert=DIR/other.crt', /refused.*sslrootcert=FILE/],
  ['PRIMARY/d1?sslmode=verify-ca', /needs sslrootcert/],
  ['NAMED/d1?sslmode=verify-ca&sslrootcert=DIR/ca.crt', 'tls'],
  ['PRIMARY/d1?sslmode=verify-full', /refused.*sslrootcert=FILE/],
  ['PRIMARY/d1?sslmode=verify-full&sslrootcert=DIR/ca.crt', 'tls'],
  ['NAMED/d1?sslmode=verify-full&sslrootcert=DIR/ca.crt', /refused.*does not match/],
  ['PRIMARY/d1?sslmode=verify-full', 'tls', { HOME: 'DIR' }],
  ['PRIMARY/d1', 'tls', { PGSSLMODE: 'verify-full', PGSSLROOTCERT: 'DIR/ca.crt' }],
  ['PRIMARY/d1', 'plain', { PGSSLMODE: 'disable' }],
  ['PRIMARY/d1?sslmode=require', 'tls', { PGSSLMODE: 'disable' }],
  ['PRIMARY/d4?sslmode=require', /refused.*client certificate/],
  ['PRIMARY/d4?sslmode=require&sslcert=DIR/memory.crt&sslkey=DIR/client.key', 'certificate'],
  ['/d1?host=SOCKET&port=PORT&sslmode=require', 'plain'],
  ...(HAS_SOCKET_FOLDER ? [['/d1?port=PORT', 'plain']] : []),
  ['PRIMARY/d1?user=plus&password=ab+cd', 'tls'],
  ['PRIMARY/missing?dbname=d2', 'tls'],
  ['DOWN,PRIMARY/d1', 'tls'],
  ['/d1?host=127.0.0.1,localhost&port=PORT', 'tls'],
  ['DOWN,DOWN/d1', /unavailable.*ECONNREFUSED/],
  ['STANDBY,PRIMARY/d1', 'standby'],
  ['STANDBY,PRIMARY/d1?sslmode=require', /does not support SSL/],
  ['STANDBY,PRIMARY/d1?target_session_attrs=read-write', 'tls'],
  ['STANDBY,PRIMARY/d1?target_session_attrs=primary', 'tls'],
  ['PRIMARY,STANDBY/d1?target_session_attrs=read-only', 'standby'],
  ['PRIMARY,STANDBY/d1?target_session_attrs=prefer-standby', 'standby'],
  ['DOWN,PRIMARY/d1?target_session_attrs=prefer-standby', 'tls'],
  ['DOWN,STANDBY/d1?target_session_attrs=read-write', /unavailable.*does not fit/],
  ['PRIMARY,STANDBY/d1?password=wrong', /Check the user and the password/],
];

/** Two private authorities, of which the first has signed for the server and for a client. */
function makeCertificates({ data, options }) {
  const issue = (file, name, ...more) => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${file}.key`];
    const args = ['req', '-x509', ...key, '-subj', `/CN=${name}`, '-out', `${file}.crt`, ...more];
    execFileSync('openssl', args, { ...options, cwd: data, stdio: 'pipe' });
  };
  const signed = ['-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE'];
  issue('ca', 'Private CA');
  issue('other', 'Another CA');
  issue('server', '127.0.0.1', ...signed);
  issue('memory', 'memory', ...signed);
  // libpq wants a key that belongs to whoever runs it.
  copyFileSync(join(data, 'memory.key'), join(data, 'client.key'));
  mkdirSync(join(data, '.postgresql'));
  copyFileSync(join(data, 'ca.crt'), join(data, '.postgresql/root.crt'));
}

describePostgres('a URL, as libpq reads it', (primary) => {
  let [standby, places] = [];
  const fill = (text) => text.replace(/[A-Z]{3,}/g, (name) => places[name] ?? name);
  const urlOf = (rest) => `postgres://memory:${encodeURIComponent(PASSWORD)}@${fill(rest)}`;
  const envOf = (env) =>
    Object.fromEntries(
      Object.entries({ HOME: 'DIR/none', ...env }).map(([name, value]) => [name, fill(value)]),
    );

  async function placeOf(rest, env = {}) {
    const database = await Database.open(urlOf(rest), envOf(env));
    return (await database.use((db) => db.get(WHERE)).finally(() => database.close())).place;
  }

  afterAll(() => standby?.remove());
  beforeAll(async () => {
    standby = await startCluster();
    await (await Database.open(standby.createDatabase(), {})).close();
    await standby.stop();
    writeFileSync(join(standby.data, 'standby.signal'), '');
    await standby.start();

    for (let count = 0; count < 4; count++) primary.createDatabase();
    psql(primary.urlOf('postgres', 'admin'), "CREATE ROLE plus LOGIN PASSWORD 'ab+cd' IN ROLE memory");
    await primary.stop();
    makeCertificates(primary);
    writeFileSync(join(primary.data, 'pg_hba.conf'), ACCESS);
    const folders = [primary.options.cwd, ...(HAS_SOCKET_FOLDER ? [SOCKET_FOLDER] : [])];
    await primary.start('ssl=on', 'ssl_ca_file=ca.crt', `unix_socket_directories=${folders}`);
    places = {
      PRIMARY: `127.0.0.1:${primary.port}`,
      NAMED: `localhost:${primary.port}`,
      STANDBY: `127.0.0.1:${standby.port}`,
      DOWN: `127.0.0.1:${await freePort()}`,
      PORT: primary.port,
      SOCKET: primary.options.cwd,
      DIR: primary.data,
    };
  });

  test.each(CASES)('%s gives %s', async (rest, expected, env = {}) => {
    const theirs = () => psql(urlOf(rest), WHERE, envOf(env));
    if (typeof expected === 'string')
      return expect([await placeOf(rest, env), theirs()]).toEqual([expected, expected]);
    await expect(placeOf(rest, env)).rejects.toThrow(expected);
    expect(theirs).toThrow('psql: error');
  });

  // psql knows the first only from version 16, and the others are node-postgres's.
  test('sslrootcert=system, ssl=true and sslmode=no-verify', async () => {
    expect(await placeOf('PRIMARY/d1?sslrootcert=system', { SSL_CERT_FILE: 'DIR/ca.crt' })).toBe('tls');
    await expect(placeOf('NAMED/d1?sslrootcert=system', { SSL_CERT_FILE: 'DIR/ca.crt' })).rejects.toThrow(
      'not match',
    );
    for (const query of ['sslrootcert=system', 'ssl=true', 'sslrootcert=DIR/other.crt']) {
      await expect(placeOf(`PRIMARY/d1?${query}`)).rejects.toThrow('sslrootcert=FILE');
    }
    expect(await placeOf('PRIMARY/d1?ssl=no-verify', { PGSSLMODE: 'disable' })).toBe('tls');
    expect(await placeOf('PRIMARY/d1?sslmode=no-verify', { HOME: 'DIR' })).toBe('tls');
  });

  test('a host that never answers is waited for once', async () => {
    const sockets = [];
    const silent = createServer((socket) => sockets.push(socket.resume())).listen(0, '127.0.0.1');
    await once(silent, 'listening');
    onTestFinished(() => void silent.close());
    const memory = await start(on(urlOf(`127.0.0.1:${silent.address().port},PRIMARY/d2?connect_timeout=3`)));
    await memory.subscribe('memory://knowledge-graph');
    await memory.create(entity('Ann'));
    await expect.poll(() => memory.updates).toHaveLength(1);
    expect(sockets).toHaveLength(1);
  });

  test('a query is cancelled at the host that runs it, which has TLS', () =>
    expectCancelling(urlOf('DOWN,PRIMARY/d1?sslmode=verify-full&sslrootcert=DIR/ca.crt')));
});

import { once } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { backend, entity, range, run, start } from '../../helpers.ts';
import { freePort, PASSWORD, psql, startDaemon, workplace } from '../postgres/cluster.ts';
import { describePostgres, expectCancelling, on } from '../postgres/suite.ts';

const PGBOUNCER_BIN = process.env.PGBOUNCER_BIN || ['/usr/sbin/pgbouncer'].find(existsSync);
const BACKENDS = 3;

/** All that a client could leave behind in a session. */
const SESSION_STATE = `SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
  UNION ALL SELECT name FROM pg_prepared_statements UNION ALL SELECT pg_listening_channels()
  UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory';`;

describePostgres('PostgreSQL', (cluster) => {
  describe.skipIf(!PGBOUNCER_BIN)('behind PgBouncer in transaction mode', () => {
    let port;
    const pooled = (url) => url.replace(`:${cluster.port}/`, `:${port}/`);
    const cleanUps = [];
    afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));
    beforeAll(async () => {
      const { directory, options } = workplace();
      port = await freePort();
      writeFileSync(join(directory, 'users'), `"memory" "${PASSWORD}"`);
      // Round robin gives each transaction another backend, as a busy pooler does.
      const settings = `listen_addr=127.0.0.1 listen_port=${port} unix_socket_dir= auth_type=scram-sha-256 auth_file=users
        pool_mode=transaction default_pool_size=${BACKENDS} server_round_robin=1 server_idle_timeout=5`;
      const lines = [
        '[databases]',
        `postgres = host=127.0.0.1 port=${cluster.port} pool_mode=statement`,
        `* = host=127.0.0.1 port=${cluster.port}`,
        '[pgbouncer]',
        ...settings.split(/\s+/),
      ];
      writeFileSync(join(directory, 'pgbouncer.ini'), lines.join('\n'));
      const server = await startDaemon(PGBOUNCER_BIN, ['pgbouncer.ini'], options, /process up/);
      cleanUps.push(async () => {
        if (server.kill('SIGKILL')) await once(server, 'exit');
        rmSync(directory, { recursive: true });
      });
    });

    test('replicas share few backends, hear of each other, and leave nothing in them', async () => {
      const url = pooled(cluster.createDatabase());
      const [one, other] = await Promise.all([start(on(url)), start(on(url))]);
      await other.subscribe('memory://entity/Ann');
      const work = (memory, name) => memory.create(entity(name, ['Likes tea'])).then(() => memory.names());
      await Promise.all(range(40).flatMap((n) => [work(one, `a${n}`), work(other, `b${n}`)]));
      expect(await one.names('search_nodes', { query: 'likes' })).toHaveLength(80);
      expect(other.updates).toEqual([]);
      await one.create(entity('Ann'));
      await expect.poll(() => other.updates).toHaveLength(1);
      expect(psql(url, SESSION_STATE.repeat(2 * BACKENDS))).toBe('');
    });

    test('a cancelled call stops its query', () => {
      const url = cluster.createDatabase();
      return expectCancelling(pooled(url), url);
    });

    test("PgBouncer's refusals are not taken for an outage", () => {
      const url = pooled(cluster.createDatabase());
      expect(run([], on(url.replace('hush', 'wrong'))).stderr).toContain('Check the user and the password');
      expect(run([], on(`${url}?options=-cjit%3Doff`)).stderr).toContain('Take it out of the URL');
      expect(run([], on(pooled(cluster.urlOf('postgres')))).stderr).toContain('transaction or session mode');
    });

    // Between them these use every kind of transaction, and VACUUM, which needs to be outside one.
    backend.createDatabase = () => pooled(cluster.createDatabase());
    // With a query, since a worker runs a module once, and shared.postgres.test.ts imports these too.
    describe('correcting', () => import('./correcting.test.ts?pgbouncer'));
    describe('embeddings', () => import('./embeddings.test.ts?pgbouncer'));
  });
});

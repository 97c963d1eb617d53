import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { ServerProcess, Session } from '@plumbline-mcp/kit/client';
import { freePort, POSTGRES_BIN, startCluster } from '../../servers/memory/test/features/postgres/cluster.ts';

const BUNDLE = fileURLToPath(new URL('../../servers/memory/dist/main.cjs', import.meta.url));
const NGINX_BIN = process.env.NGINX_BIN || ['/usr/sbin/nginx'].find(existsSync);

/** Why the stack cannot run here, if it cannot. */
export const LACKING = POSTGRES_BIN && NGINX_BIN ? undefined : 'needs PostgreSQL and nginx (.ci/postgres.sh)';

export async function until(what, holds) {
  const deadline = performance.now() + 30_000;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(20);
  }
}

/** nginx with docs/nginx.conf, memory servers and their PostgreSQL, all on free loopback ports. */
export async function startStack({ replicas: count = 2, args = [] } = {}) {
  const cleanUps = [];
  const stop = async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  };
  try {
    const postgres = await startCluster({ isDurable: true });
    cleanUps.push(postgres.remove);
    const env = { MEMORY_DATABASE_URL: postgres.createDatabase(), MCP_STATE_SECRET: 'x'.repeat(32) };
    const replicas = Array.from({ length: count }, () => replica(args, env));
    cleanUps.push(() => Promise.all(replicas.map((each) => each.process.stop('SIGKILL'))));
    await Promise.all(replicas.map((each) => each.start()));

    const directory = mkdtempSync(join(tmpdir(), 'plumbline-nginx-'));
    cleanUps.push(() => rmSync(directory, { recursive: true, force: true }));
    const port = await freePort();
    const nginx = startNginx(directory, { 8080: port, 3001: replicas[0].port, 3002: replicas.at(-1).port });
    cleanUps.push(() => nginx.stop('SIGTERM'));
    const url = `http://127.0.0.1:${port}/mcp`;
    const isReady = () =>
      fetch(new URL('/readyz', url)).then(
        ({ ok }) => ok,
        () => false,
      );
    await until('nginx serves', isReady).catch((error) => {
      throw new Error(`${error.message}\n${nginx.stderr}`);
    });

    const connect = async ({ at = url, token, ...features } = {}) => {
      const session = new Session(features);
      cleanUps.push(() => session.client.close());
      const headers = token ? { authorization: `Bearer ${token}` } : {};
      await session.connect(new StreamableHTTPClientTransport(new URL(at), { requestInit: { headers } }));
      return session;
    };
    return { url, postgres, replicas, isReady, connect, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function replica(flags, env) {
  return {
    port: 0,
    /** After the first time, on the same port. */
    async start() {
      const args = [BUNDLE, '--http', '--port', `${this.port}`, '--trust-proxy', ...flags];
      if (!flags.includes('--auth-issuer')) args.push('--allow-unauthenticated');
      this.process = new ServerProcess({ command: process.execPath, args, env });
      this.url = await this.process.url();
      this.port = Number(new URL(this.url).port);
    },
  };
}

/** Only the ports of the documented config are changed. */
function startNginx(directory, ports) {
  const site = readFileSync(new URL('../../docs/nginx.conf', import.meta.url), 'utf8');
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  writeFileSync(
    join(directory, 'nginx.conf'),
    `daemon off; pid nginx.pid; error_log stderr crit; events {}
    http {
      access_log off; ${temporary.map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
      ${site.replaceAll(/(?<=127\.0\.0\.1:)\d+/g, (port) => ports[port])}
    }`,
  );
  // Started by root, its workers run as another user.
  chmodSync(directory, 0o711);
  return new ServerProcess({
    command: NGINX_BIN,
    args: ['-e', 'stderr', '-p', directory, '-c', 'nginx.conf'],
  });
}

import { afterAll, beforeAll, describe } from 'vitest';
import { POSTGRES_BIN, startCluster } from './cluster.ts';

/** Tests that share a cluster, which `define` may use once they run. Skipped where there is no PostgreSQL. */
export function describePostgres(title, define) {
  const reason = POSTGRES_BIN ? '' : ' (skipped: install PostgreSQL, or set POSTGRES_BIN)';
  if (reason) process.stderr.write(`${title}${reason}\n`);
  describe.skipIf(reason)(title + reason, () => {
    const cluster = {};
    beforeAll(async () => void Object.assign(cluster, await startCluster()));
    afterAll(() => cluster.remove?.());
    return define(cluster);
  });
}

export const on = (url, options = {}) => ({ ...options, env: { MEMORY_DATABASE_URL: url } });

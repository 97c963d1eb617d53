import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { openPostgres } from '../../../src/features/postgres/open.ts';
import { entity, range, start } from '../../helpers.ts';
import { POSTGRES_BIN, psql, startCluster } from './cluster.ts';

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

/** Cancels writes while their graph is locked: some once they wait in the database, and some on their way there. */
export async function expectCancelling(url, directUrl = url) {
  const [memory, holder] = [await start(on(url)), await openPostgres(directUrl, {})];
  onTestFinished(holder.close);
  await memory.create(entity('Ann'));
  const waiting = () =>
    Number(psql(directUrl, "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"));
  await holder.of().store.write(async () => {
    for (const n of range(35)) {
      const controller = new AbortController();
      const call = memory.call(
        'create_entities',
        { entities: [entity(`e${n}`)] },
        { signal: controller.signal },
      );
      if (n % 5 === 0) await expect.poll(waiting).toBeGreaterThan(0);
      else await memory.names();
      controller.abort();
      await expect(call).rejects.toThrow();
    }
    await expect.poll(waiting).toBe(0);
  });
  await memory.create(entity('Bo'));
  expect(await memory.names()).toEqual(['Ann', 'Bo']);
}

import { isDeepStrictEqual } from 'node:util';
import { entityOf, startLoad } from './load.ts';
import { until } from './stack.ts';

const GRAPH = 'memory://knowledge-graph';
const NOT_SAVED = /is unavailable .* Nothing was changed\. Try again/;
const IN_DOUBT = /saved either whole or not at all|may or may not have run/;

/** Kills a replica and crashes PostgreSQL amid writes, and reports what became of them and of two subscriptions. */
export async function writeThroughFailures(stack, { writes, clients }) {
  const [survivor, victim] = stack.replicas;
  // This one does nothing to recover.
  const passive = await stack.connect({ era: 'legacy', at: survivor.url });
  await passive.subscribe(GRAPH);
  // This one's stream ends with its replica, and it listens again through nginx.
  const moved = await stack.connect({ era: 'modern' });
  const doomed = await stack.connect({ era: 'modern', at: victim.url });
  const { closed } = await doomed.client.listen({ resourceSubscriptions: [GRAPH] });

  const load = startLoad(stack.url, { writes, clients });
  const reach = (share) =>
    until(`${share} of the writes are in`, () => load.acknowledged.length >= writes * share);
  async function disturb() {
    for (const share of [0.1, 0.2]) await reach(share);
    await victim.process.stop('SIGKILL');
    await closed;
    await moved.subscribe(GRAPH);
    for (const share of [0.3, 0.4]) await reach(share);
    await stack.postgres.stop('SIGQUIT');
    const before = load.failures.size;
    await until('calls fail', () => load.failures.size >= before + 3 * clients);
    const wasReadyInOutage = await stack.isReady();
    await stack.postgres.start();
    for (const share of [0.5, 0.6]) await reach(share);
    await victim.start();
    return wasReadyInOutage;
  }
  const [wasReadyInOutage] = await Promise.all([disturb(), load.finished]);

  const stored = await readAll(moved);
  const isStored = (n) => isDeepStrictEqual(stored.get(`e${n}`), entityOf(n));
  const failures = [...load.failures];
  const inDoubt = failures.filter(([, words]) => IN_DOUBT.test(words)).map(([n]) => n);
  const savedInDoubt = inDoubt.filter(isStored).length;

  const subscribers = [passive, moved];
  for (const { updates } of subscribers) updates.length = 0;
  await (await stack.connect({ at: victim.url })).call('create_entities', { entities: [entityOf('last')] });
  await until('both subscribers hear of a write', () =>
    subscribers.every(({ updates }) => updates.length > 0),
  );

  return {
    acknowledged: load.acknowledged.length,
    lost: load.acknowledged.filter((n) => !isStored(n)).length,
    failed: failures.length,
    inDoubt: inDoubt.length,
    savedInDoubt,
    /** Stored in part, or though the call said that nothing was changed. */
    unaccounted: stored.size - load.acknowledged.filter(isStored).length - savedInDoubt,
    unclearFailures: [...new Set(load.failures.values())].filter(
      (words) => !NOT_SAVED.test(words) && !IN_DOUBT.test(words),
    ),
    wasReadyInOutage,
  };
}

/** Through nginx, so that the pages come from both replicas. */
async function readAll(session) {
  const entities = new Map();
  let cursor;
  do {
    const page = (await session.call('read_graph', { cursor })).structuredContent;
    for (const entity of page.entities) entities.set(entity.name, entity);
    cursor = page.nextCursor;
  } while (cursor);
  return entities;
}

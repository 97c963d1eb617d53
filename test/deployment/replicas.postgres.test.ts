import { describe, expect, onTestFinished, test } from 'vitest';
import { startScriptedIssuer } from '../auth/issuer.ts';
import { entityOf } from './load.ts';
import { writeThroughFailures } from './proof.ts';
import { LACKING, startStack } from './stack.ts';

const GRAPH = 'memory://knowledge-graph';
const range = (length) => Array.from({ length }, (_, index) => index);
const create = (session, n) => session.call('create_entities', { entities: [entityOf(n)] });
const entitiesOf = async (session) => (await session.call('read_graph')).structuredContent.entities;
const callsOn = ({ process }) => process.stderr.match(/"name":"create_entities"/g)?.length ?? 0;

async function start(options) {
  const stack = await startStack(options);
  onTestFinished(stack.stop);
  return stack;
}

if (LACKING) process.stderr.write(`Two replicas behind nginx: skipped, since it ${LACKING}\n`);

describe.skipIf(LACKING)('two replicas behind nginx (needs it and PostgreSQL)', () => {
  test('2026 calls go to both, a 2025 session stays with one, and all hear of every write', async () => {
    const { connect, replicas } = await start({ args: ['--audit'] });
    const sessions = [await connect(), await connect(), await connect({ era: 'modern' })];
    const modern = sessions[2];
    for (const session of sessions) await session.subscribe(GRAPH);
    for (const [index, session] of sessions.slice(0, 2).entries()) {
      const before = replicas.map(callsOn);
      for (const n of range(5)) await create(session, `${index}-${n}`);
      await expect.poll(() => replicas.map((each, at) => callsOn(each) - before[at]).sort()).toEqual([0, 5]);
    }
    await expect.poll(() => sessions.map(({ updates }) => updates.length)).toEqual([10, 10, 10]);

    const before = replicas.map(callsOn);
    await Promise.all(range(30).map((n) => create(modern, n)));
    await expect.poll(() => replicas.map((each, at) => callsOn(each) > before[at])).toEqual([true, true]);
    const large = {
      name: 'large',
      entityType: 'note',
      observations: ['a', 'b'].map((x) => x.repeat(900_000)),
    };
    expect((await modern.call('create_entities', { entities: [large] })).isError).toBeFalsy();
  });

  test('a session whose replica is gone is told to initialize again', async () => {
    const { connect, replicas } = await start({ args: ['--audit'] });
    const session = await connect();
    await create(session, 1);
    await expect.poll(() => replicas.some(callsOn)).toBe(true);
    await replicas.find(callsOn).process.stop('SIGKILL');
    await expect(create(session, 2)).rejects.toThrow('Send initialize again');
    const [one, other] = [await connect(), await connect()];
    expect([await entitiesOf(one), await entitiesOf(other)]).toEqual([[entityOf(1)], [entityOf(1)]]);
  });

  test.each([
    ['a graph of their own', [], []],
    ['one graph with --shared-graph', ['--shared-graph'], [entityOf(1)]],
  ])('subjects have %s on every replica', async (_, flags, seenByOthers) => {
    const issuer = await startScriptedIssuer();
    const stack = await start({ args: ['--auth-issuer', issuer.url, '--auth-audience', 'api', ...flags] });
    const as = async (sub, at) => stack.connect({ era: 'modern', token: await issuer.sign({ sub }), at });
    await create(await as('ann', stack.url), 1);
    for (const { url } of stack.replicas) {
      expect(await entitiesOf(await as('ann', url))).toEqual([entityOf(1)]);
      expect(await entitiesOf(await as('bo', url))).toEqual(seenByOthers);
    }
    expect((await fetch(new URL('/.well-known/oauth-protected-resource/mcp', stack.url))).status).toBe(200);
  });

  // test/bench/replicas.bench.ts does the same with 10,000 writes.
  test('lose no acknowledged write when one is killed and PostgreSQL crashes', {
    timeout: 180_000,
  }, async () => {
    const report = await writeThroughFailures(await start(), { writes: 2000, clients: 32 });
    expect(report).toMatchObject({
      acknowledged: 2000,
      lost: 0,
      unaccounted: 0,
      unclearFailures: [],
      wasReadyInOutage: false,
    });
  });
});

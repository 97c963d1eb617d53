import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Session } from '@plumbline-mcp/kit/client';
import { connect, EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { afterAll, describe, expect } from 'vitest';
import { SERVERS } from '../contract/servers.ts';
import { descriptorsOf, HAS_GAUGES, heapOf, MB, WITH_HEAP_GAUGE, watchersOf } from './gauges.ts';
import { IS_FULL, range, report, sized, test } from './run.ts';
import { alarmsIn } from './subject.ts';

/** Each kind of leak adds at least one descriptor a visit. Idle sockets and threads come and go within this. */
const SPARE_DESCRIPTORS = 12;
/** Room for what the engine learns about the code as it runs. */
const SPARE_HEAP = 1.5 * MB;

const entities = (name) => ({ entities: [{ name, entityType: 'person', observations: [] }] });

/**
 * A client's visit: it subscribes to `uri`, causes a `change`, cancels a `slow` call, and makes about `calls`
 * calls of `usual`. Servers whose calls cost more get fewer.
 */
const VISIT = {
  filesystem: ({ args: [root] }) => ({
    uri: pathToFileURL(root).href,
    change: (n) => ['write_file', { path: 'b/c.txt', content: `${n}` }],
    slow: ['search_files', { path: '.', pattern: '*.txt' }],
    usual: ['read_text_file', { path: 'a.txt' }],
    calls: 120,
  }),
  memory: () => ({
    uri: 'memory://knowledge-graph',
    change: (n) => ['create_entities', entities(`Person ${n}`)],
    slow: ['recall', { query: 'person' }],
    usual: ['open_nodes', { names: ['Person 1'] }],
    calls: 120,
  }),
  git: ({ args: [, root] }) => ({
    uri: `git:///${encodeURIComponent(root)}/status`,
    change: (n) => ['git_tag', { name: `v${n}` }],
    slow: ['git_log', {}],
    usual: ['git_status', {}],
    calls: 4,
  }),
  everything: () => ({
    uri: 'demo://resource/dynamic/text/1',
    change: () => ['trigger-resource-update', {}],
    slow: ['trigger-long-running-operation', { duration: 3600 }],
    usual: ['echo', { message: 'hello' }],
    calls: 100,
  }),
  time: ({ calls: [usual] }) => ({
    uri: 'time://zone/Europe/Lisbon',
    slow: ['list_occurrences', { rule: 'FREQ=DAILY', count: 500 }],
    usual,
    calls: 32,
  }),
  fetch: ({ calls: [slow, , , usual] }) => ({ slow, usual, calls: 40 }),
};

const visitOf = (server, tour) =>
  VISIT[server.name]?.(tour) ?? { slow: tour.calls[0], usual: tour.calls[0], calls: 80 };

async function visit(session, { uri, change, slow, usual, calls }, n) {
  const succeed = async ([name, args]) => {
    const { isError, text } = await session.call(name, args);
    if (isError) throw new Error(text);
  };
  const unsubscribe = uri && (await session.subscribe(uri));
  if (change) await succeed(change(n));
  const cancel = new AbortController();
  const cancelled = session.call(...slow, { signal: cancel.signal }).catch(() => {});
  for (const _ of range(1 + (n % 5))) await nextTurn();
  cancel.abort();
  await cancelled;
  for (const _ of range(calls / 2)) await Promise.all([succeed(usual), succeed(usual)]);
  return { unsubscribe, made: calls + (change ? 2 : 1) };
}

/** On HTTP each visit is a new client. Some tidy up, some only end their session, and some just go away. */
async function visitAnew(url, era, plan, n) {
  const session = new Session({ era });
  const transport = new StreamableHTTPClientTransport(new URL(url));
  await session.connect(transport);
  try {
    const { unsubscribe, made } = await visit(session, plan, n);
    if (n % 3 === 0) await unsubscribe?.();
    if (n % 3 !== 2) await transport.terminateSession();
    return made;
  } finally {
    await session.client.close();
  }
}

async function visitAgain(session, plan, n) {
  const { unsubscribe, made } = await visit(session, plan, n);
  await unsubscribe?.();
  return made;
}

const chosen = SERVERS.filter(({ name }) => IS_FULL || name === 'filesystem');
let total = 0;
afterAll(() => report(`leaks: ${total} calls in all`));

describe.runIf(HAS_GAUGES).each(chosen)('$name (needs /proc)', (server) => {
  for (const { era, transport } of EVERY_MODE) {
    test(`heap, descriptors and watchers stay flat (${era}, ${transport})`, async () => {
      const tour = await server.tour();
      const plan = visitOf(server, tour);
      // A call over HTTP costs the test's own client several times as much.
      plan.calls = sized(2, plan.calls * (transport === 'http' ? 0.5 : 1.5));
      const session = await connect(server.bundle, {
        era,
        transport,
        args: [
          ...(tour.args ?? []),
          ...(transport === 'http' ? ['--session-idle', '2', '--allow-unauthenticated'] : []),
        ],
        env: { ...tour.env, NODE_OPTIONS: WITH_HEAP_GAUGE },
      });
      const { process: running, url } = session;
      let visits = 0;
      const measureAfter = async (amount) => {
        for (const _ of range(amount)) {
          total += await (url ? visitAnew(url, era, plan, ++visits) : visitAgain(session, plan, ++visits));
        }
        await expect.poll(() => watchersOf(running)).toBe(0);
        return { heap: await heapOf(running), descriptors: descriptorsOf(running).length };
      };

      const warm = await measureAfter(sized(4, 20));
      const end = await measureAfter(sized(16, 30));
      const megabytes = ({ heap }) => (heap / MB).toFixed(2);
      report(
        `leaks: ${server.name}, ${era}, ${transport}: heap ${megabytes(warm)} to ${megabytes(end)} MB, ` +
          `descriptors ${warm.descriptors} to ${end.descriptors}`,
      );
      await expect
        .poll(() => descriptorsOf(running).length)
        .toBeLessThan(warm.descriptors + SPARE_DESCRIPTORS);
      await expect.poll(() => heapOf(running), { interval: 500 }).toBeLessThan(warm.heap + SPARE_HEAP);
      expect(await session.close()).toBe(0);
      expect(alarmsIn(running.stderr)).toEqual([]);
    });
  }
});

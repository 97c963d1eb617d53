import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { median, official, ours, printTable } from './harness.ts';

const CONCURRENCY = 16;
const CALLS_PER_ROUND = 4000;
const ROUNDS = 5;
const SESSIONS = 2000;
const clientInfo = { name: 'bench', version: '1' };

async function startHttp(script, args = []) {
  const child = fork(script, ['streamableHttp', ...args], {
    execArgv: ['--expose-gc', '--require', fileURLToPath(new URL('everything-preload.cjs', import.meta.url))],
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  process.on('exit', () => child.kill());
  const [{ port }] = await once(child, 'message');
  const agent = new Agent({ keepAlive: true });
  return {
    post: (message, extraHeaders) =>
      new Promise((resolve, reject) => {
        const headers = {
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
          ...extraHeaders,
        };
        request({ host: '127.0.0.1', port, path: '/mcp', method: 'POST', agent, headers }, (response) => {
          let text = '';
          response.on('data', (chunk) => {
            text += chunk;
          });
          response.on('end', () => resolve({ status: response.statusCode, headers: response.headers, text }));
        })
          .on('error', reject)
          .end(JSON.stringify({ jsonrpc: '2.0', ...message }));
      }),
    async ask(question) {
      child.send(question);
      return (await once(child, 'message'))[0];
    },
    stop() {
      agent.destroy();
      child.kill();
    },
  };
}

async function openSession(server) {
  const params = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo };
  const reply = await server.post({ id: 0, method: 'initialize', params });
  const headers = { 'mcp-session-id': reply.headers['mcp-session-id'], 'mcp-protocol-version': '2025-11-25' };
  await server.post({ method: 'notifications/initialized' }, headers);
  return { headers };
}

const STATELESS = {
  headers: { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': 'echo' },
  _meta: {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientInfo': clientInfo,
    'io.modelcontextprotocol/clientCapabilities': {},
  },
};

async function inParallel(count, work) {
  let started = 0;
  const worker = async () => {
    while (started < count) await work(++started);
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, worker));
}

async function echo(server, { headers, _meta }, id) {
  const params = { name: 'echo', arguments: { message: 'hello' }, _meta };
  const { text } = await server.post({ id, method: 'tools/call', params }, headers);
  if (!text.includes('Echo: hello')) throw new Error(`Unexpected reply: ${text}`);
}

async function throughput() {
  const [theirs, mine] = [await startHttp(official('everything')), await startHttp(ours('everything'))];
  const contenders = [
    { name: 'official, 2025-11-25', server: theirs, open: openSession },
    { name: 'ours, 2025-11-25', server: mine, open: openSession },
    { name: 'ours, 2026-07-28', server: mine, open: () => STATELESS },
  ].map((contender) => ({ ...contender, rates: [], cpu: [] }));
  for (let round = -1; round < ROUNDS; round++) {
    for (const { server, open, rates, cpu } of contenders) {
      const session = await open(server);
      const [before, start] = [await server.ask('cpu'), performance.now()];
      await inParallel(CALLS_PER_ROUND, (id) => echo(server, session, id));
      if (round < 0) continue;
      rates.push(CALLS_PER_ROUND / ((performance.now() - start) / 1000));
      cpu.push((((await server.ask('cpu')).cpuMs - before.cpuMs) * 1000) / CALLS_PER_ROUND);
    }
  }
  theirs.stop();
  mine.stop();
  printTable(
    `HTTP calls of echo, ${CONCURRENCY} at a time, median of ${ROUNDS} rounds of ${CALLS_PER_ROUND} (target: 1.3 times)`,
    contenders.map(({ name, rates, cpu }) => ({
      Server: name,
      'Calls per s': median(rates),
      'Times the official': median(rates) / median(contenders[0].rates),
      'Server CPU per call, µs': median(cpu),
    })),
  );
}

async function abandonedSessions() {
  const idleSeconds = 10;
  const server = await startHttp(ours('everything'), [
    '--session-idle',
    `${idleSeconds}`,
    '--max-sessions',
    `${SESSIONS}`,
  ]);
  const heap = async () => (await server.ask('heap')).heapBytes / 1e6;
  const before = await heap();
  const sessions = [];
  await inParallel(SESSIONS, async () => {
    const session = await openSession(server);
    await echo(server, session, 1);
    sessions.push(session);
  });
  const open = await heap();
  await sleep((idleSeconds + 2) * 1000);
  const after = await heap();
  let expired = 0;
  await inParallel(SESSIONS, async (number) => {
    const { status } = await server.post({ id: 2, method: 'ping' }, sessions[number - 1].headers);
    if (status === 404) expired++;
  });
  server.stop();
  printTable(`${SESSIONS} abandoned HTTP sessions (target: all expire, and the heap grows by under 15 MB)`, [
    {
      Expired: expired,
      'Heap before, MB': before,
      'While open, MB': open,
      'After, MB': after,
      'Growth, MB': after - before,
    },
  ]);
}

await throughput();
await abandonedSessions();

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { figure, median, official, ours, peakMegabytes, printTable, SCALES } from './harness.ts';

const CONCURRENCY = 16;
const CALLS_PER_ROUND = 4000;
const ROUNDS = 5;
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
    peakMegabytes: () => peakMegabytes(child.pid),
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

async function inParallel(count, work, concurrency = CONCURRENCY) {
  let started = 0;
  const worker = async () => {
    while (started < count) await work(++started);
  };
  await Promise.all(Array.from({ length: concurrency }, worker));
}

async function echo(server, { headers, _meta }, id) {
  const params = { name: 'echo', arguments: { message: 'hello' }, _meta };
  const { text } = await server.post({ id, method: 'tools/call', params }, headers);
  if (!text.includes('Echo: hello')) throw new Error(`Unexpected reply: ${text}`);
}

async function throughput(concurrency) {
  const contenders = [
    { name: 'official, 2025-11-25', server: await startHttp(official('everything')), open: openSession },
    { name: 'ours, 2025-11-25', server: await startHttp(ours('everything')), open: openSession },
    { name: 'ours, 2026-07-28', server: await startHttp(ours('everything')), open: () => STATELESS },
  ].map((contender) => ({ ...contender, rates: [], cpu: [] }));
  for (let round = -1; round < ROUNDS; round++) {
    for (const { server, open, rates, cpu } of contenders) {
      const session = await open(server);
      const [before, start] = [await server.ask('cpu'), performance.now()];
      await inParallel(CALLS_PER_ROUND, (id) => echo(server, session, id), concurrency);
      if (round < 0) continue;
      rates.push(CALLS_PER_ROUND / ((performance.now() - start) / 1000));
      cpu.push((((await server.ask('cpu')).cpuMs - before.cpuMs) * 1000) / CALLS_PER_ROUND);
    }
  }
  const rows = contenders.map(({ name, server, rates, cpu }) => ({
    Server: name,
    'At a time': concurrency,
    'Calls per s': median(rates),
    'Times the official': median(rates) / median(contenders[0].rates),
    'Server CPU per call, µs': median(cpu),
    'Peak, MB': server.peakMegabytes(),
  }));
  for (const { server } of contenders) server.stop();
  return rows;
}

async function abandonedSessions(count) {
  const idleSeconds = 10;
  const flags = ['--session-idle', `${idleSeconds}`, '--max-sessions', `${count}`];
  const server = await startHttp(ours('everything'), flags);
  const heap = async () => (await server.ask('heap')).heapBytes / 1e6;
  const before = await heap();
  const sessions = [];
  await inParallel(count, async () => {
    const session = await openSession(server);
    await echo(server, session, 1);
    sessions.push(session);
  });
  await sleep((idleSeconds + 2) * 1000);
  const after = await heap();
  let expired = 0;
  await inParallel(count, async (number) => {
    const { status } = await server.post({ id: 2, method: 'ping' }, sessions[number - 1].headers);
    if (status === 404) expired++;
  });
  const peak = server.peakMegabytes();
  server.stop();
  return { Sessions: count, Expired: expired, 'Heap growth, MB': after - before, 'Peak, MB': peak };
}

const [calls, sessions] = [[], []];
for (const scale of SCALES) calls.push(...(await throughput(CONCURRENCY * scale)));
printTable(`HTTP calls of echo, median of ${ROUNDS} rounds of ${figure(CALLS_PER_ROUND)}`, calls);
for (const scale of SCALES) sessions.push(await abandonedSessions(2000 * scale));
printTable('Abandoned HTTP sessions, after their idle time', sessions);

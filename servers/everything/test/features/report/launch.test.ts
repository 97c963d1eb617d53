import { spawnSync } from 'node:child_process';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { ServerProcess, Session, StreamTransport } from '@plumbline-mcp/kit/client';
import { bundleCommand, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUNDLE, listen, reportOf } from '../../start.ts';

function spawn(args, env) {
  const process = new ServerProcess(bundleCommand(BUNDLE, { args, env }));
  onTestFinished(() => process.stop('SIGTERM'));
  return process;
}

test('the argument sse serves HTTP+SSE, in both directions', async () => {
  const url = new URL('/sse', await spawn(['sse', '--port', '0', '--max-sessions', '1']).url());
  const session = new Session({ sample: () => 'Blue.' });
  await session.connect(new SSEClientTransport(url));
  expect((await session.call('trigger-sampling-request', { prompt: 'Sky?' })).text).toContain('Blue.');
  expect(await reportOf(session)).toMatchObject({ findingCount: 0, clients: [{ transport: 'sse' }] });
  expect((await fetch(url)).status).toBe(503);
  const post = (path) =>
    fetch(new URL(path, url), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{}',
    });
  expect([(await post('/sse')).status, (await post('/message?sessionId=none')).status]).toEqual([405, 404]);

  void session.call('trigger-long-running-operation', { duration: 600 }).catch(() => {});
  await session.client.close();
  await expect.poll(async () => (await fetch(url, { signal: AbortSignal.timeout(1000) })).status).toBe(200);
});

describe.each(['stdio', 'http'])('--protocol on %s', (transport) => {
  test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'])(
    'a client of both eras ends on %s',
    async (revision) => {
      const client = new Client({ name: 'both', version: '1' }, { versionNegotiation: { mode: 'auto' } });
      const args = ['--protocol', revision];
      const child = transport === 'stdio' && spawn(args).child;
      await client.connect(
        child
          ? new StreamTransport(child.stdout, child.stdin)
          : new StreamableHTTPClientTransport(new URL((await listen(...args)).url)),
      );
      onTestFinished(() => client.close());
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      expect('tasks' in client.getServerCapabilities()).toBe(revision === '2025-11-25');
      const { structuredContent } = await client.callTool({ name: 'get-client-report' });
      expect(structuredContent).toMatchObject({ findingCount: 0, clients: [{ revision }] });
    },
  );
});

test.each([
  [['websocket'], 'one of stdio, sse and streamableHttp'],
  [['stdio', '--http'], 'not both'],
  [['--protocol', '2025'], '--protocol must be one of'],
  [['--fault', 'lag'], '--fault must be one of slow,'],
  [['--fault', 'crash:ms=5'], 'crash takes on, after, times, percent,'],
  [['--fault', 'slow:ms=1s'], 'ms must be a whole number'],
  [['--fault', 'slow:on=ehco'], 'on must be a tool, a method or "all"'],
  [['--fault', 'http-429'], 'needs HTTP'],
  [['--report', '.'], '--report cannot write'],
  [['--record', '.'], '--record cannot write'],
])('%j is refused in one sentence', (args, reason) => {
  const { command, args: all, ...options } = bundleCommand(BUNDLE, { args, cwd: temporaryDirectory() });
  const { status, stderr } = spawnSync(command, all, { ...options, encoding: 'utf8' });
  expect([status, stderr.trimEnd().split('\n')]).toEqual([2, [expect.stringContaining(reason)]]);
});

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch } from '@plumbline-mcp/kit/client';
import { ours, peakMegabytes, printTable, scratch } from './harness.ts';

const STALL_SECONDS = 5;
const root = scratch();
const path = join(root, 'large.bin');
writeFileSync(path, randomBytes(5_500_000));
const unfinished = Buffer.alloc(15_000_000, ' ');

const _meta = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};
const headersOf = ({ sessionId }) => ({
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
  ...(sessionId
    ? { 'mcp-session-id': sessionId }
    : { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': 'read_media_file' }),
});

const ABUSES = [
  { name: '60 uploads that stall after 15 MB', count: 60, send: (sent) => sent.write(unfinished) },
  {
    name: '40 replies of 7 MB that nobody reads',
    count: 40,
    send(sent, id, era) {
      const params = { name: 'read_media_file', arguments: { path }, ...(era === 'modern' && { _meta }) };
      sent.end(JSON.stringify({ jsonrpc: '2.0', id: `slow ${id}`, method: 'tools/call', params }));
    },
  },
];

async function peakUnder({ count, send }, era, flags) {
  const args = [
    ours('filesystem'),
    root,
    '--stall-seconds',
    `${STALL_SECONDS}`,
    '--allow-unauthenticated',
    ...flags,
  ];
  const server = await launch(
    { command: process.execPath, args, env: { HOME: scratch() } },
    { era, transport: 'http' },
  );
  const open = [];
  for (let id = 0; id < count; id++) {
    const sent = request(server.url, { method: 'POST', headers: headersOf(server.client.transport) });
    sent.on('error', () => {}).on('response', (response) => response.on('error', () => {}));
    open.push(sent);
    send(sent, id, era);
    await once(sent, 'socket');
  }
  await sleep(3 * STALL_SECONDS * 1000);
  const peak = peakMegabytes(server.process.child.pid);
  for (const sent of open) sent.destroy();
  await server.close();
  return peak;
}

const rows = [];
for (const abuse of ABUSES) {
  for (const flags of [['--max-concurrent', '4'], []]) {
    const [legacy, modern] = await Promise.all(
      ['legacy', 'modern'].map((era) => peakUnder(abuse, era, flags)),
    );
    const limit = flags[1] ?? 'none';
    rows.push({
      'All at once': abuse.name,
      '`--max-concurrent`': limit,
      '2025, MB': legacy,
      '2026, MB': modern,
    });
  }
}
printTable('Peak of the filesystem server', rows);

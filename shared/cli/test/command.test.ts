import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { bundleCommand, connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';

const BIN = new URL('../bin.cjs', import.meta.url);
const SERVERS = readdirSync(new URL('../../../servers', import.meta.url));

function run(...words) {
  const { command, args, ...options } = bundleCommand(BIN, { args: words });
  return spawnSync(command, args, { ...options, encoding: 'utf8' });
}

test('starts a server with its arguments', async () => {
  const root = temporaryDirectory({ f: 'text' });
  const server = await connect(BIN, { args: ['filesystem', root] });
  expect((await server.call('read_text_file', { path: 'f' })).text).toBe('text');
});

test('--help names every server', () => {
  const { status, stdout } = run('--help');
  expect(status).toBe(0);
  for (const name of SERVERS) expect(stdout).toContain(`  ${name} `);
});

test.each(['files', '../servers/time'])('%s is not a server, and the message says which are', (name) => {
  expect(run(name)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('filesystem') });
});

test('demo calls a tool of each server, and shows a config entry', () => {
  const { status, stdout } = run('demo');
  for (const name of SERVERS) expect(stdout).toMatch(new RegExp(`✓ ${name}: .*\\n.* → `));
  expect(stdout).toContain('"mcpServers"');
  expect(status).toBe(0);
});

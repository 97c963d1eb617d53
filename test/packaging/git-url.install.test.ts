import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { SERVERS } from '../contract/servers.ts';
import { expectToWork, gitUrl, machine, scratchClone } from './machine.ts';

test.each([machine(20), machine(24)])('Node $major: all works by npx from a git URL', async ({ run }) => {
  const home = temporaryDirectory();
  const npxArgs = ['-y', '--allow-git=root', gitUrl(scratchClone())];
  const plumbline = (...words) => run(home, ['npx', ...npxArgs, ...words], { XDG_DATA_HOME: home });
  const entry = async (name, ...flags) =>
    JSON.parse(await plumbline('config', 'cursor', name, ...flags)).mcpServers[name];

  expect(await plumbline('call', 'time', 'get_current_time', '{"timezone":"Porto"}')).toContain(
    'Europe/Lisbon',
  );
  expect((await entry('time', '--npx')).args).toEqual([...npxArgs, 'time', '--client', 'cursor']);
  await plumbline('config', 'cursor', 'memory', '--file', 'mcp.json', '--write');
  expect(await plumbline('doctor', 'cursor', '--file', 'mcp.json')).toContain('✓ memory');
  await plumbline('new', 'notes');
  const entries = [];
  for (const server of SERVERS) entries.push([server, await entry(server.name)]);

  // What config and new made must outlive npx's copy.
  const npxCache = join(process.env.PROOF_NPM_CACHE, '_npx');
  expect(readdirSync(npxCache)).toHaveLength(1);
  rmSync(npxCache, { recursive: true });
  for (const [server, commandLine] of entries) await expectToWork(server, commandLine);
  await run(join(home, 'notes'), ['npm', 'install']);
  expect(await run(join(home, 'notes'), ['npm', 'test'])).toMatch(/Tests +\d+ passed/);
});

import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { counted, excerpt, messageOf, prettyJson } from '@plumbline-mcp/kit';
import { launch } from '@plumbline-mcp/kit/client';
import { defineCommand } from '../command.ts';
import { isInCache, prepare } from '../installation.ts';
import { type Demo, findServer, findServers, type InstalledServer } from '../servers.ts';

export const demo = defineCommand('demo', {
  usage: '',
  description: 'Start each server on scratch data and call one of its tools.',
  options: {},
  examples: [''],
  run: (_, { print }) => tryEveryServer(print),
});

async function tryEveryServer(print: (text: string) => void): Promise<number> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'plumbline-demo-')));
  const page = await servePage();
  const placeholders = {
    '{directory}': createProject(home),
    '{page}': `http://127.0.0.1:${(page.address() as AddressInfo).port}/`,
  };
  // Memory comes last, since its first use may have to compile SQLite.
  const servers = findServers().sort((a, b) => Number(a.name === 'memory') - Number(b.name === 'memory'));
  let status = 0;
  for (const server of servers) {
    try {
      prepare(server);
      print(`✓ ${server.name}: ${await tryServer(server, home, placeholders)}`);
    } catch (error) {
      print(`✗ ${server.name}: ${messageOf(error)}`);
      status = 1;
    }
  }
  page.close().closeAllConnections();
  rmSync(home, { recursive: true, force: true });

  // A bundle in npm's cache may vanish, so only `config`, which copies it out, should name it.
  const bundle = isInCache() ? '/path/to/dist/main.cjs' : findServer('filesystem').bundle;
  const entry = { command: process.execPath, args: [bundle, join(homedir(), 'Documents')] };
  print(
    "\nTo use one, add an entry like this to your client's config (for Claude Desktop, claude_desktop_config.json):",
  );
  print(prettyJson({ mcpServers: { filesystem: entry } }));
  print('The config command writes it for you: config claude-desktop filesystem ~/Documents --write');
  return status;
}

async function tryServer(server: InstalledServer, home: string, placeholders: Record<string, string>) {
  const call: Demo | undefined =
    server.demo &&
    JSON.parse(JSON.stringify(server.demo), (_, value) =>
      typeof value === 'string' && Object.hasOwn(placeholders, value) ? placeholders[value] : value,
    );
  const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, HOME: home, USERPROFILE: home };
  const session = await launch({
    command: process.execPath,
    args: [server.bundle, ...(call?.args ?? [])],
    env,
  });
  try {
    const { tools } = await session.client.listTools();
    const count = counted(tools.length, 'tool');
    if (!call) return count;
    const { text, isError } = await session.call(call.tool, call.arguments);
    if (isError) throw new Error(text);
    return `${count}\n    ${call.tool} → ${excerpt(text.replaceAll(/\s+/g, ' ').trim(), 100)}`;
  } finally {
    await session.close();
  }
}

function createProject(home: string): string {
  const directory = join(home, 'project');
  mkdirSync(join(directory, 'src'), { recursive: true });
  writeFileSync(join(directory, 'README.md'), '# A scratch project\n');
  // Without git this does nothing, and the git server then says what is missing.
  spawnSync('git', ['init', '--quiet', '--initial-branch=main'], { cwd: directory });
  return directory;
}

async function servePage(): Promise<Server> {
  const server = createServer((request, response) => {
    response.writeHead(request.url === '/' ? 200 : 404, { 'content-type': 'text/html' });
    response.end('<title>A local page</title><h1>A local page</h1><p>Served for this demonstration.</p>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

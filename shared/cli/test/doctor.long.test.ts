import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { CLIENTS } from '../src/clients/clients.ts';
import { ourServer } from '../src/doctor/entries.ts';
import { checkGit, checkNode } from '../src/doctor/machine.ts';
import { findServer } from '../src/servers.ts';
import { run } from './run.ts';

const node = (...args) => ({ command: process.execPath, args });
const [time, filesystem] = ['time', 'filesystem'].map((name) => findServer(name).bundle);

function examine(client, config, files = {}) {
  const home = temporaryDirectory({
    ...files,
    config: typeof config === 'string' ? config : JSON.stringify(config),
  });
  return { home, ...run(['doctor', client, '--file', 'config'], { home }) };
}

test('what config wrote for each client passes', () => {
  const home = temporaryDirectory();
  for (const { name } of CLIENTS) run(['config', name, 'time', '--write'], { home });
  const { status, stdout } = run(['doctor'], { home });
  expect(stdout).toMatch(/[✓!] Node .*✓ git .*✓ SQLite/s);
  expect(stdout.match(/✓ time: \d+ tools/g)).toHaveLength(CLIENTS.length);
  expect(status).toBe(0);
});

test.each([
  ['claude-code', ['filesystem', '/'], true],
  ['claude-code', ['filesystem', '/', '--roots', 'replace'], false],
  ['claude-code', ['filesystem', '/', '--roots', 'add'], true],
  ['claude-desktop', ['filesystem', '/'], true],
  ['gemini', ['git', '-r', '/elsewhere', '--roots', 'replace'], false],
  ['gemini', ['git', '-r', '/elsewhere'], true],
])("%s's roots and %j: the named folder is kept: %s", (client, [server, ...args], isKept) => {
  const { stdout } = examine(client, { mcpServers: { a: node(findServer(server).bundle, ...args) } });
  expect(stdout).toContain('✓ a:');
  expect(stdout.includes('roots displaced')).toBe(!isKept);
});

test.each([
  ['claude-desktop', 1],
  ['claude-code', 0],
])('an entry that names no folder is a fault unless %s sends roots', (client, status) => {
  const result = examine(client, { mcpServers: { a: node(filesystem) } });
  expect([result.status, result.stdout.includes('can reach nothing')]).toEqual([status, status === 1]);
});

test("each broken entry gets its cause, and other people's servers are not run", () => {
  const mcpServers = {
    moved: node('/gone/servers/time/dist/main.cjs'),
    lost: { command: 'no-such-node', args: [time] },
    flag: node(time, '--nope'),
    joined: { command: `node ${time}` },
    text: { command: 'node', args: time },
    number: { ...node(time), env: { PORT: 1 } },
    folder: node(filesystem, `\${HOME}/notes`),
  };
  const { status, stdout } = examine('claude-desktop', { mcpServers });
  expect(stdout).toMatch(/✗ moved: .* does not exist.*switch claude-desktop --write/);
  expect(stdout).toContain("✗ lost: no-such-node is not on the client's PATH");
  expect(stdout).toMatch(/✗ flag: .*status 2:\s+Unknown flag --nope/);
  expect(stdout).toContain('✗ joined: "command" must be the program alone');
  expect(stdout).toContain('✗ text: "args" must be a list');
  expect(stdout).toContain('✗ number: Put the value of PORT in quotes');
  expect(stdout).toMatch(/! folder: .* was not expanded/);
  expect(status).toBe(1);

  const theirs = node('-e', 'fs.writeFileSync("ran", "")');
  const { home, stdout: report } = examine('cursor', { mcpServers: { theirs } });
  expect(report).toContain('no server of ours');
  expect(existsSync(join(home, 'ran'))).toBe(false);
});

test('variables are filled in as the client does, and a wrong section is named', () => {
  const entry = node(filesystem, `\${workspaceFolder}`, `\${env:HOME}`);
  const { stdout } = examine('vscode', { servers: { here: entry }, mcpServers: { misplaced: entry } });
  expect(stdout).toContain('✓ here:');
  expect(stdout).not.toContain('! here:');
  expect(stdout).toContain('✗ misplaced: it is under "mcpServers"');
});

test("a project's config is read from its project, wherever the user stands", () => {
  const here = {
    ...node(time, '--local-timezone', `\${workspaceFolderBasename}`),
    envFile: `\${workspaceFolder}/.env`,
  };
  const home = temporaryDirectory({
    'Lisbon/.cursor/mcp.json': JSON.stringify({ mcpServers: { here } }),
    'Lisbon/.env': '',
  });
  expect(run(['doctor', 'cursor', '--file', 'Lisbon/.cursor/mcp.json'], { home }).stdout).toContain(
    '✓ here:',
  );
});

test.each(['.mcp.json', '.copilot/mcp-config.json'])(
  "VS Code's portable %s has its own key and variables",
  (file) => {
    const home = temporaryDirectory();
    run(['config', 'vscode', 'time', '--local-timezone', `\${ZONE:-UTC}`, '--file', file, '--write'], {
      home,
    });
    expect(Object.keys(JSON.parse(readFileSync(join(home, file), 'utf8')))).toEqual(['mcpServers']);
    const { status, stdout } = run(['doctor', 'vscode', '--file', file], { home });
    expect([status, stdout]).toEqual([0, expect.stringContaining('✓ time:')]);
  },
);

test('a server that never answers is given up on when the client would', () => {
  const script = 'servers/time/dist/main.cjs';
  const config = `[mcp_servers.time]\ncommand = '${process.execPath}'\nargs = ['${script}']\nstartup_timeout_sec = 1`;
  expect(examine('codex', config, { [script]: 'setInterval(() => {}, 1000)' }).stdout).toContain(
    'no answer in 1 s',
  );
});

test('an old Node and a missing git are faults, and an unsupported Node gets a warning', () => {
  expect(['20.9.0', '20.19.0', '22.0.0', '24.1.0'].map((version) => checkNode(version).verdict)).toEqual([
    'fault',
    'warning',
    'good',
    'good',
  ]);
  expect(checkGit({ PATH: temporaryDirectory() }).text).toContain('not on the PATH');
});

test.each([
  ['npx -y git+file:///code/clone git -r .', 'git'],
  ['npx -y file:/a/plumbline-mcp-0.1.0.tgz memory', 'memory'],
  ['npx -y file:/a/plumbline-mcp-server-time-0.1.0.tgz', 'time'],
  ['node C:\\data\\plumbline-mcp\\servers\\time-0.1.0-ab\\dist\\main.cjs', 'time'],
  ['npx -y @modelcontextprotocol/server-filesystem /code/plumbline-mcp', undefined],
])('%s starts %s', (line, server) => {
  const [command, ...args] = line.split(' ');
  expect(ourServer({ command, args })?.name).toBe(server);
});

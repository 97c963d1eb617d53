import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findClient } from '../src/clients/clients.ts';
import { findServer } from '../src/servers.ts';
import { findOfficial } from '../src/switch/official.ts';
import { run } from './run.ts';

const NPM = '@modelcontextprotocol/server';
const npx = (...args) => ({ command: 'npx', args: ['-y', ...args] });
const read = (home, path = '.cursor/mcp.json') => readFileSync(join(home, path), 'utf8');

test.each([
  [['npx', '-y', `${NPM}-filesystem`, '/a', 'git'], 'filesystem', ['/a', 'git']],
  [['C:\\Program Files\\nodejs\\npx.cmd', '--yes', `${NPM}-memory@2025.4.25`], 'memory', []],
  [['cmd', '/c', 'npx', '-y', `${NPM}-sequential-thinking@latest`], 'sequential-thinking', []],
  [['cmd.exe', '/d', '/C', `npx -y ${NPM}-filesystem "C:\\My Files"`], 'filesystem', ['C:\\My Files']],
  [['npx', '-p', `${NPM}-memory`, 'mcp-server-memory'], 'memory', []],
  [['npm', 'exec', `${NPM}-everything`, '--', 'stdio'], 'everything', ['stdio']],
  [['pnpm', 'dlx', `${NPM}-memory`], 'memory', []],
  [['node', `/usr/lib/node_modules/${NPM}-filesystem/dist/index.js`, '/a'], 'filesystem', ['/a']],
  [['/usr/bin/mcp-server-memory'], 'memory', []],
  [['uvx', 'mcp-server-git==2025.1.14', '-r', '/a'], 'git', ['-r', '/a']],
  [
    ['/home/a/.local/bin/uvx', '--python', '3.12', '--from', 'mcp-server-time@1', 'mcp-server-time'],
    'time',
    [],
  ],
  [['uv', '--directory', '/src/mcp-server-git', 'run', 'mcp-server-git'], 'git', []],
  [['python3.12', '-m', 'mcp_server_fetch', '--ignore-robots-txt'], 'fetch', ['--ignore-robots-txt']],
  [['py', '-3', '-m', 'mcp_server_time'], 'time', []],
])('%j is the official %s', (words, server, args) => {
  expect(findOfficial(words)).toMatchObject({ server, args });
});

test.each([
  [['docker', 'run', '-i', 'mcp/memory:latest']],
  [['wsl', 'npx', `${NPM}-memory`]],
  [['sh', '-c', `. ~/.nvm/nvm.sh && npx ${NPM}-memory`]],
  [['cmd', '/c', `cd D: && npx ${NPM}-memory`]],
  [['npx', '-y', 'some-proxy', 'npx', `${NPM}-memory`]],
  [['uvx', '--from', 'git+https://example.com/fork', 'mcp-server-git']],
])('%j is left, with a reason', (words) => {
  expect(findOfficial(words).obstacle).toMatch(/through|source/);
});

test.each([[['npx', 'mcp-server-fetch']], [['npx', `${NPM}-github`]], [['uvx', 'mcp-server-github']], [[]]])(
  '%j is no official server of the seven',
  (words) => expect(findOfficial(words)).toBeUndefined(),
);

test('switch shows the change, then makes it, with the memories from the cache of npx', () => {
  const home = temporaryDirectory();
  const fact = (name) =>
    JSON.stringify({ type: 'entity', name, entityType: 'person', observations: ['Plays cello'] });
  const own = createHash('sha512').update(`${NPM}-memory`).digest('hex').slice(0, 16);
  const mcpServers = {
    files: { ...npx(`${NPM}-filesystem`, home), autoApprove: ['read_file'] },
    notes: { ...npx(`${NPM}-memory`), env: { KEPT: '1' } },
    boxed: { command: 'docker', args: ['run', 'mcp/git'] },
    broken: { command: 'uvx', args: ['mcp-server-time', '--no-such-flag'] },
    other: npx('another-server'),
  };
  const before = JSON.stringify({ mcpServers }, null, 2);
  writeFiles(home, {
    '.cursor/mcp.json': before,
    [`.npm/_npx/${own}/node_modules/${NPM}-memory/dist/memory.json`]: fact('Ann'),
    [`.npm/_npx/0123/node_modules/${NPM}-memory/dist/memory.jsonl`]: fact('Bo'),
  });
  const env = { XDG_DATA_HOME: join(home, 'data') };
  expect(run(['doctor', 'cursor'], { home }).stdout).toContain('switch cursor');
  expect(run(['switch'], { home, env }).stdout).toMatch(/- npx .*\n +\+ .*boxed\n +Left.*Add --write/s);
  expect([read(home), existsSync(env.XDG_DATA_HOME)]).toEqual([before, false]);

  const { status, stdout } = run(['switch', '--write'], { home, env });
  expect(stdout).toMatch(/There are more in .*0123.*ours did not start.*To go back/s);
  expect(status).toBe(1);
  const ours = (name, ...args) => ({
    type: 'stdio',
    command: process.execPath,
    args: [findServer(name).bundle, ...args, '--client', 'cursor'],
  });
  expect(JSON.parse(read(home)).mcpServers).toEqual({
    ...mcpServers,
    files: { ...mcpServers.files, ...ours('filesystem', home) },
    notes: { ...mcpServers.notes, ...ours('memory') },
  });
  expect(read(home, '.cursor/mcp.json.bak')).toBe(before);
  expect(JSON.parse(run(['call', 'memory', 'read_graph'], { home, env }).stdout).entities).toMatchObject([
    { name: 'Ann' },
  ]);
});

test("the entries of a clone that has moved are repaired, also those of Claude Code's projects", () => {
  const time = {
    command: '/gone/node',
    args: ['/gone/servers/time/dist/main.cjs', '--local-timezone', 'UTC'],
  };
  const config = { mcpServers: { time }, projects: { '/a': { mcpServers: { clock: time } } } };
  const home = temporaryDirectory({ '.claude.json': JSON.stringify(config) });
  expect(run(['doctor', 'claude-code'], { home }).stdout).toContain('switch claude-code --write');
  expect(run(['switch', '--write'], { home }).status).toBe(0);
  expect(read(home, '.claude.json')).not.toContain('/gone');
  expect(JSON.parse(read(home, '.claude.json')).projects['/a'].mcpServers.clock.args).toContain('UTC');
});

test('config takes several servers, and removes entries', () => {
  const home = temporaryDirectory({ 'time/': '' });
  run(['config', 'cursor', 'filesystem', './time', 'git', '-r', 'time', 'time', '--write'], { home });
  const entries = () => JSON.parse(read(home)).mcpServers;
  expect(Object.values(entries()).map(({ args }) => args.slice(1, -2))).toEqual([
    [join(home, 'time')],
    ['-r', join(home, 'time')],
    [],
  ]);
  expect(run(['config', 'cursor', 'git', 'nothing', '--remove'], { home }).stderr).toContain(
    'has filesystem, git',
  );
  run(['config', 'cursor', 'git', 'time', '--remove'], { home });
  expect(Object.keys(entries())).toEqual(['filesystem']);
});

test('removing an entry leaves all else, in any layout', () => {
  const pair = (name) => `${name} = { command = "x", env = { A = "1" } }`;
  const layouts = [
    [
      'cursor',
      (names) => JSON.stringify({ mcpServers: Object.fromEntries(names.map((name) => [name, { a: [1] }])) }),
    ],
    [
      'cursor',
      (names) => `{"mcpServers": {\r\n${names.map((name) => `  "${name}": {}, // a, note\r\n`).join('')}}}`,
    ],
    [
      'cursor',
      (names) =>
        `{"mcpServers": {\n${names.map((name) => `  // a, note\n  "${name}": {}`).join('\n  ,\n')}\n}}`,
    ],
    [
      'codex',
      (names) =>
        `# a, note\n${names.map((name) => `[mcp_servers.${name}]\na = 1\n\n[mcp_servers.${name}.env]\nA = "1"\n`).join('')}[z]`,
    ],
    ['codex', (names) => `[mcp_servers]\r\n${names.map(pair).join('\r\n')}`],
    ['codex', (names) => `mcp_servers = { ${names.map(pair).join(', ')} } # a, note`],
    [
      'codex',
      (names) => names.map((name) => `mcp_servers.${name}.a = 1\nmcp_servers.${name}.b = 2\n`).join(''),
    ],
  ];
  const names = fc.shuffledSubarray(['a', 'ab', 'b', 'c'], { minLength: 1 });
  const property = fc.property(
    fc.constantFrom(...layouts),
    names,
    fc.nat(),
    ([client, write], all, index) => {
      const { format, section } = findClient(client);
      const [text, name] = [write(all), all[index % all.length]];
      const { [name]: _, ...others } = format.parse(text)[section];
      const after = format.remove(text, [section, name]);
      expect(format.parse(after)[section] ?? {}).toEqual(others);
      expect(after.match(/a, note/g)).toEqual(text.match(/a, note/g));
    },
  );
  fc.assert(property, { seed: 35, numRuns: 300 });
});

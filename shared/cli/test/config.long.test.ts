import { cpSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { launch } from '@plumbline-mcp/kit/client';
import { connect, needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { CLIENTS, findClient } from '../src/clients/clients.ts';
import { inCommonForm } from '../src/clients/entry.ts';
import { ROOT } from '../src/servers.ts';
import { run } from './run.ts';

const entryIn = (text, name) => JSON.parse(text).mcpServers[name];
const write = (home, client, ...words) =>
  run(['config', client, 'time', '--file', 'config', '--write', ...words], { home });

async function start({ command, args }) {
  const session = await launch({ command, args, env: { HOME: temporaryDirectory() } });
  onTestFinished(session.close);
  return session;
}

/** Has to be escaped in a config, as the backslashes of every Windows path do. */
const FOLDER = process.platform === 'win32' ? "my 'files'" : 'my "files"';

test.each(CLIENTS)(
  'the entry for $name starts with no PATH, and is written where it is read',
  async (client) => {
    const home = temporaryDirectory({ [`${FOLDER}/a.txt`]: 'text' });
    const words = ['config', client.name, 'filesystem', FOLDER];
    const { stdout } = run(words, { home });
    expect(readdirSync(home)).toEqual([FOLDER]);
    const session = await start(inCommonForm(client, client.format.parse(stdout)[client.section].filesystem));
    expect((await session.call('read_text_file', { path: 'a.txt' })).text).toBe('text');
    expect(run([...words, '--write'], { home }).status).toBe(0);
    expect(readFileSync(client.file({ home, env: {}, system: process.platform }), 'utf8')).toBe(stdout);
  },
);

test.each([
  ['claude-desktop', 'darwin', {}, '/u/Library/Application Support/Claude/claude_desktop_config.json'],
  ['claude-desktop', 'win32', { APPDATA: 'D:\\R' }, 'D:\\R\\Claude\\claude_desktop_config.json'],
  ['claude-code', 'linux', {}, '/u/.claude.json'],
  ['claude-code', 'darwin', { CLAUDE_CONFIG_DIR: '/c' }, '/c/.claude.json'],
  ['vscode', 'linux', { XDG_CONFIG_HOME: '/x' }, '/x/Code/User/mcp.json'],
  ['vscode', 'win32', {}, '\\u\\AppData\\Roaming\\Code\\User\\mcp.json'],
  ['cursor', 'darwin', {}, '/u/.cursor/mcp.json'],
  ['gemini', 'linux', {}, '/u/.gemini/settings.json'],
  ['opencode', 'darwin', {}, '/u/.config/opencode/opencode.json'],
  ['codex', 'linux', {}, '/u/.codex/config.toml'],
  ['codex', 'win32', { CODEX_HOME: 'D:\\c' }, 'D:\\c\\config.toml'],
])('%s on %s with %j', (name, system, env, path) => {
  expect(findClient(name).file({ home: '/u', env, system })).toBe(path);
});

test('only paths are made absolute', () => {
  const home = temporaryDirectory({ '.env': '' });
  const words = ['.', '--deny', '.env', '--read-only-dir=~/ref', `\${workspaceFolder}`, '--read-only'];
  const { stdout } = run(['config', 'cursor', 'filesystem', ...words], { home });
  expect(entryIn(stdout, 'filesystem').args.slice(1)).toEqual([
    ...[home, '--deny', '.env', '--read-only-dir', join(home, 'ref')],
    ...words.slice(-2),
    ...['--client', 'cursor'],
  ]);
});

test.each([
  [['filesystem'], ['--client', 'cursor']],
  [
    ['git', '-r', resolve('/repo')],
    ['-r', resolve('/repo'), '--client', 'cursor'],
  ],
  [
    ['git', '-r', resolve('/repo'), '--roots', 'add', '--client', 'none'],
    ['-r', resolve('/repo'), '--roots', 'add', '--client', 'none'],
  ],
])('the entry for %j names its client and keeps its folders, unless told otherwise', (words, args) => {
  expect(entryIn(run(['config', 'cursor', ...words]).stdout, words[0]).args.slice(1)).toEqual(args);
});

test("Codex is told to pass on the variables that git needs, beside the user's own", () => {
  const home = temporaryDirectory({ config: '[mcp_servers.git]\ncommand = "uvx"\nenv_vars = ["MINE"]\n' });
  run(['config', 'codex', 'git', '--file', 'config', '--write'], { home });
  const { env_vars } = findClient('codex').format.parse(readFileSync(join(home, 'config'), 'utf8'))
    .mcp_servers.git;
  expect(env_vars).toEqual(expect.arrayContaining(['MINE', 'SSH_AUTH_SOCK', 'HTTPS_PROXY', 'SSL_CERT_FILE']));
});

test('an HTTP entry gets /mcp, and never takes the place of a local one', () => {
  const home = temporaryDirectory();
  write(home, 'claude-code', '--url', 'http://127.0.0.1:3001', '--name', 'far');
  write(home, 'claude-code');
  expect(write(home, 'claude-code', '--url', 'http://127.0.0.1:3001').stderr).toContain('local server');
  expect(entryIn(readFileSync(join(home, 'config'), 'utf8'), 'far')).toEqual({
    type: 'http',
    url: 'http://127.0.0.1:3001/mcp',
  });
});

test('a URL is not taken for a path', () => {
  const url = 'postgres://127.0.0.1/notes';
  const { stdout } = run(['config', 'cursor', 'memory', '--database', url]);
  expect(entryIn(stdout, 'memory').args).toContain(url);
});

test.each([
  [['emacs', 'time'], 'claude-desktop'],
  [['cursor'], 'Name a server'],
  [['cursor', 'time', '--wirte'], '--wirte'],
  [['cursor', 'time', '--http'], 'stdio'],
  [['cursor', 'time', '--url', 'localhost:3001'], 'http or https'],
  [['cursor', 'time', '--url', 'http://a.example', '--read-only'], 'where you start it'],
  [['cursor', 'time', '--url', 'http://a.example', '--token-env', 'a-secret'], 'not the token'],
  [['claude-desktop', 'time', '--url', 'http://a.example'], 'Connectors'],
  [['cursor', 'git', '.'], 'git --help'],
  [['cursor', 'git', '-r'], 'needs a value'],
  [['cursor', 'time', '--env', 'TZ'], 'NAME=VALUE'],
])('config %j is refused', (words, advice) => {
  expect(run(['config', ...words])).toMatchObject({ status: 2, stderr: expect.stringContaining(advice) });
});

test('each change has its own backup, and a repeat changes nothing', () => {
  const home = temporaryDirectory({ config: '{"theme":"dark"}' });
  for (const words of [[], [], ['--read-only']]) write(home, 'cursor', ...words);
  expect(readdirSync(home)).toEqual(['config', 'config.2.bak', 'config.bak']);
  expect(readFileSync(join(home, 'config.bak'), 'utf8')).toBe('{"theme":"dark"}');
});

test('a linked config stays a link, with its permissions', () => {
  needs('symbolic links', 'POSIX modes');
  const home = temporaryDirectory({ real: '{}' });
  const { mode } = statSync(join(home, 'real'));
  symlinkSync('real', join(home, 'config'));
  write(home, 'cursor');
  expect(lstatSync(join(home, 'config')).isSymbolicLink()).toBe(true);
  expect(entryIn(readFileSync(join(home, 'real'), 'utf8'), 'time').command).toBe(process.execPath);
  expect(statSync(join(home, 'real')).mode).toBe(mode);
});

test.each([
  Buffer.from('\ufeff{"city":"Évora"}'),
  Buffer.from('\ufeff{"city":"Évora"}', 'utf16le'),
  Buffer.from('{"city":"Évora"}', 'utf16le').swap16(),
])('a config in another Unicode form is saved as plain UTF-8 (%#)', (config) => {
  const home = temporaryDirectory({ config });
  expect(write(home, 'claude-desktop').stdout).toContain('now plain UTF-8');
  expect(JSON.parse(readFileSync(join(home, 'config'), 'utf8'))).toMatchObject({
    city: 'Évora',
    mcpServers: {},
  });
});

test.each([
  ['cursor', '{\n"a": 1\n"b": 2}', 'line 3: a comma is missing'],
  ['claude-desktop', '{\r\n"a": 1,\r\n}', 'line 2: a comma follows'],
  ['claude-desktop', '{\n"a": "C:\\Users"}', 'line 2: a backslash'],
  ['vscode', '{\n\n"servers": []}', 'line 3: servers must'],
  ['vscode', '[]', 'line 1'],
  ['vscode', '```json\n{}\n```', 'code fence'],
  ['codex', 'a = 1\nb\u00a0= 2', 'no-break'],
  ['codex', 'a = 1\rb = 2', 'carriage return'],
  ['codex', 'a = 1\nb = \n', 'line 2'],
  ['codex', Buffer.from('a = 1\nb = "é"', 'latin1'), 'line 2: the text is not saved as UTF-8'],
  ['cursor', '{"mcpServers":{},"mcpServers":{}}', 'only once'],
  ['cursor', '{"mcpServers":{"time":{"url":"http://127.0.0.1/mcp"}}}', '--name'],
])('%s: %j is left alone', (client, config, message) => {
  const home = temporaryDirectory({ config });
  expect(write(home, client)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(readdirSync(home)).toEqual(['config']);
  expect(readFileSync(join(home, 'config'))).toEqual(Buffer.from(config));
});

test("run from npx's cache, the entry outlives that cache, and --npx names the source", async () => {
  const dependencies = { 'plumbline-mcp': 'file:../../plumbline.tgz' };
  const home = temporaryDirectory({ '_npx/1/package.json': JSON.stringify({ dependencies }) });
  const installed = join(home, '_npx/1/node_modules/plumbline-mcp');
  for (const path of [
    'shared/cli/bin.cjs',
    'shared/cli/dist',
    'servers/time/dist',
    'servers/time/package.json',
  ]) {
    cpSync(join(ROOT, path), join(installed, path), { recursive: true });
  }
  const bin = join(installed, 'shared/cli/bin.cjs');
  const config = (...flags) =>
    entryIn(run(['config', 'cursor', 'time', ...flags], { home, bin }).stdout, 'time');
  expect(config('--npx').args.slice(-5, -2)).toEqual(['-y', `file:${join(home, 'plumbline.tgz')}`, 'time']);
  const entry = config();
  rmSync(join(home, '_npx'), { recursive: true });
  const { text } = await (await start(entry)).call('get_current_time', { timezone: 'Porto' });
  expect(text).toContain('Europe/Lisbon');
});

test.each([
  { command: 'uvx', args: ['mcp-server-git@2026.10.19', '--repository', '/repo'] },
  { command: 'uvx', args: ['--from', 'mcp-server-git', 'mcp-server-git', '--repository', '/repo'] },
  { command: 'python', args: ['-m', 'mcp_server_git', '--repository', '/repo'] },
  { command: 'node', args: ['/old/servers/git/dist/main.cjs', '--repository', '/repo'] },
  { command: 'npx', args: ['-y', 'file:/x/plumbline-mcp-0.1.0.tgz', 'git', '--repository', '/repo'] },
])('the arguments of %j are kept when none are given, and named when dropped', (git) => {
  const home = temporaryDirectory({ config: JSON.stringify({ mcpServers: { git } }) });
  const words = ['config', 'claude-desktop', 'git', '--file', 'config', '--write'];
  run(words, { home });
  const { args } = entryIn(readFileSync(join(home, 'config'), 'utf8'), 'git');
  expect(args.slice(1)).toEqual(['--repository', '/repo', '--client', 'claude-desktop']);
  const { stdout, stderr } = run([...words, '--read-only'], { home });
  expect(stdout).toContain('Dropped from the old entry: --repository /repo\n');
  expect(stderr).toContain('can reach nothing');
});

test('an entry for a server on loopback carries the token that the server takes', async () => {
  const home = temporaryDirectory({ config: '{}' });
  const server = await connect(join(ROOT, 'servers/git/dist/main.cjs'), {
    transport: 'http',
    env: { HOME: home },
  });
  run(['config', 'cursor', 'git', '--url', server.url, '--file', 'config', '--write'], { home });
  const { headers } = entryIn(readFileSync(join(home, 'config'), 'utf8'), 'git');
  expect(headers).toEqual({ Authorization: `Bearer ${server.process.token}` });
  if (process.platform !== 'win32') expect(statSync(join(home, 'config')).mode & 0o077).toBe(0);
  expect(run(['config', 'cursor', 'git', '--url', 'https://example.com/mcp'], { home }).stdout).not.toContain(
    'Bearer',
  );
});

test("config sets memory's model up unless told not to, and writes the entry even if that fails", () => {
  const written = (...flags) => run(['config', 'cursor', 'memory', ...flags, '--write']);
  expect(written()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('Added "memory"'),
    stderr: expect.stringMatching(/HF_HUB_OFFLINE.*by words only/s),
  });
  expect(written('--embeddings', 'off')).toMatchObject({ status: 0, stderr: '' });
});

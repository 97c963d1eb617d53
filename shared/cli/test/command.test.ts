import { readdirSync } from 'node:fs';
import { connect, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { BIN, run } from './run.ts';

const SERVERS = readdirSync(new URL('../../../servers', import.meta.url));

test('starts a server with its arguments', async () => {
  const root = temporaryDirectory({ f: 'text' });
  const server = await connect(BIN, { args: ['filesystem', root] });
  expect((await server.call('read_text_file', { path: 'f' })).text).toBe('text');
});

test('--help names every server', () => {
  const { status, stdout } = run(['--help']);
  expect(status).toBe(0);
  for (const name of SERVERS) expect(stdout).toContain(`  ${name} `);
});

test.each(['files', '../servers/time'])('%s is not a server, and the message says which are', (name) => {
  expect(run([name])).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('filesystem') });
});

test('demo calls a tool of each server, and shows a config entry', () => {
  const { status, stdout } = run(['demo']);
  for (const name of SERVERS) expect(stdout).toMatch(new RegExp(`✓ ${name}: .*\\n.* → `));
  expect(stdout).toContain('"mcpServers"');
  expect(status).toBe(0);
});

test.each(['config', 'doctor', 'list', 'call', 'new', 'demo'])('%s has help with examples', (command) => {
  const { status, stdout } = run([command, '--help']);
  expect(status).toBe(0);
  expect(stdout).toContain(`Examples:\n  plumbline-mcp ${command}`);
});

test('call prints the text of a result, or all of it', () => {
  const words = ['call', 'everything', 'get-sum'];
  expect(run([...words, '{"a":19,"b":23}'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('42'),
  });
  const { stdout } = run([...words, '-', '--json'], { input: '\ufeff{"a":1,"b":2}\r\n' });
  expect(JSON.parse(stdout).content[0].text).toContain('3');
});

test('call gives the filesystem server the working directory, unless it is given another', () => {
  const home = temporaryDirectory({ 'a.txt': 'mine', 'inner/': '' });
  const words = ['call', 'filesystem', 'read_text_file', JSON.stringify({ path: `${home}/a.txt` })];
  expect(run(words, { home })).toMatchObject({ status: 0, stdout: 'mine\n' });
  expect(run([...words, '--', 'inner'], { home })).toMatchObject({ status: 1, stdout: '' });
});

test.each([
  [['call', 'time'], 'list time'],
  [['call', 'time', 'now'], 'get_current_time'],
  [['call', 'time', 'get_current_time', '{timezone:1}'], 'JSON object'],
  [['call', 'time', 'get_current_time', '[]'], 'JSON object'],
  [['list', 'clock'], 'choose one of'],
])('%j says what to do instead', (words, advice) => {
  expect(run(words)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(advice) });
});

test('list shows tools with their arguments, resources and prompts, under the flags of the server', () => {
  expect(run(['list', 'time']).stdout).toMatch(/get_current_time\(timezone\?.*Resources:.*Prompts:/s);
  const { tools } = JSON.parse(run(['list', 'time', '--tools', 'convert_time', '--json']).stdout);
  expect(tools.map(({ name }) => name)).toEqual(['convert_time']);
});

test('call takes name=value arguments, which need no quotes in any shell', () => {
  const home = temporaryDirectory({ 'a=b.txt': 'one\ntwo\n' });
  const { stdout } = run(['call', 'filesystem', 'read_text_file', 'path=a=b.txt', 'tail=1'], { home });
  expect(stdout.trim()).toBe('two');
});

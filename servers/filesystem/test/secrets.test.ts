import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { connect, EVERY_MODE, needs, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { KEYS, startAtHome } from './helpers/secrets.ts';
import { BUNDLE, snapshotOf, startIn } from './setup.ts';

describe('the grant', () => {
  test.each(EVERY_MODE)('folders on the command line are the grant ($era, $transport)', async (mode) => {
    const home = temporaryDirectory({ 'projects/': '', 'todo.md': 'mine' });
    const { ok, refused, read } = await startIn(join(home, 'projects'), { ...mode, roots: [home] });
    await ok('write_file', { path: 'todo.md', content: 'new' });
    expect(read('todo.md')).toBe('new');
    expect(await refused('read_text_file', { path: join(home, 'todo.md') })).toContain('--roots add');
  });

  test("with none named, the client's roots are, and with neither it says how to give one", async () => {
    const root = temporaryDirectory({ f: 'here' });
    const read = async (options) =>
      (await (await connect(BUNDLE, options)).call('read_text_file', { path: 'f' })).text;
    expect(await read({ roots: [root] })).toBe('here');
    expect(await read({ roots: [root], args: [temporaryDirectory(), '--roots', 'replace'] })).toBe('here');
    expect(await read({})).toContain("Name a directory on the server's command line");
  });
});

describe('secrets', () => {
  test('a grant of the file or its own folder opens one', async () => {
    const home = temporaryDirectory(KEYS);
    const args = ['.ssh', '.netrc', 'shop/certs', '.config/gh'].map((name) => join(home, name));
    const { ok, refused } = await startIn(home, { args, env: { HOME: home } });
    for (const path of ['.ssh/work', '.netrc', 'shop/certs/server.pem', '.config/gh/hosts.yml'])
      expect(await ok('read_text_file', { path })).toBe(KEYS[path]);
    await refused('read_text_file', { path: '.aws/credentials' });
  });
});

describe('start-up files', () => {
  test.each([
    '.bashrc',
    '.ZSHRC',
    '.gitconfig',
    '.config/git/config',
    '.ssh/authorized_keys',
    '.claude.json',
    'shop/.mcp.json',
    '.config/fish/conf.d/x.fish',
  ])('no tool changes %s where nobody can be asked', async (path) => {
    const { refused, root, at } = await startAtHome({ other: 'x' }, { args: ['--unattended'] });
    const expectRefused = async (calls) => {
      const before = snapshotOf(root);
      for (const [tool, args] of calls) expect(await refused(tool, args)).toContain('--allow-startup-files');
      expect(snapshotOf(root)).toEqual(before);
    };
    const [top, ...below] = path.split('/');
    writeFiles(root, { [join('staged', ...below)]: 'x' });
    await expectRefused([
      ['write_file', { path, content: 'x' }],
      ['move_file', { source: 'other', destination: path }],
      ...(top === 'shop' ? [] : [['move_file', { source: 'staged', destination: top }]]),
    ]);
    writeFiles(root, { [path]: 'x' });
    await expectRefused([
      ['write_file', { path, content: 'y' }],
      ['edit_file', { path, edits: [{ oldText: 'x', newText: 'y' }] }],
      ['move_file', { source: path, destination: 'away' }],
    ]);
    expect(existsSync(at('away'))).toBe(false);
  });

  test.each(EVERY_MODE)('the user is asked ($era, $transport)', async (mode) => {
    const answers = ['decline', 'cancel', 'accept'];
    const questions = [];
    const elicit = ({ message }) => ({ action: answers[questions.push(message) - 1], content: {} });
    const { ok, refused, read, at } = await startAtHome({ '.bashrc': 'old' }, { ...mode, elicit });
    const args = { path: '.bashrc', content: 'new' };
    expect(await refused('write_file', args)).toContain('said no');
    expect(await refused('write_file', args)).toContain('--allow-startup-files');
    expect(read('.bashrc')).toBe('old');
    await ok('write_file', args);
    expect([read('.bashrc'), questions.length]).toEqual(['new', 3]);
    expect(questions[0]).toContain(at('.bashrc'));
  });

  test('the flag lifts this, and a dry run or a whole project needs no yes', async () => {
    const files = { '.bashrc': 'old', 'shop/.mcp.json': '{}' };
    const lifted = await startAtHome(files, { args: ['--allow-startup-files'] });
    await lifted.ok('write_file', { path: '.bashrc', content: 'new' });
    const { ok } = await startAtHome(files);
    await ok('edit_file', { path: '.bashrc', edits: [{ oldText: 'old', newText: 'new' }], dryRun: true });
    await ok('move_file', { source: 'shop', destination: 'store' });
  });

  test('a profile that is a link is protected where it lies', async () => {
    needs('symbolic links');
    const { refused, at } = await startAtHome({ 'dotfiles/shell': '', 'dotfiles/fish/': '', '.config/': '' });
    symlinkSync('dotfiles/shell', at('.zshrc'));
    symlinkSync('../dotfiles/fish', at('.config/fish'));
    for (const path of ['dotfiles/shell', 'dotfiles/fish/config.fish'])
      expect(await refused('write_file', { path, content: 'x' })).toContain('without asking');
  });

  test.each([
    ['[core]\n\thooksPath = tools/hooks\n', {}],
    ['[Core] HOOKSPATH="my hooks" ; a comment\r\n', {}],
    ['[core]\nhooksPath = ~/shared-hooks\n', {}],
    ['[core]\nhooksPath = ../beside\n', {}],
    ['[include]\npath = ../team.config\n', { 'shop/team.config': '[core]\nhooksPath = team\n' }],
    ['', { '.gitconfig': '[core]\nhooksPath = .githooks\n' }],
    ['', { '.gitconfig': '[includeIf "gitdir:~/shop/"]\npath = work\n', work: '[core]\nhooksPath = ~/h\n' }],
  ])('the hooks folder is where git says that it is: %j %j', async (config, files) => {
    needs('POSIX programs');
    const { ok, refused, root, at } = await startAtHome(files);
    mkdirSync(at('shop'), { recursive: true });
    const git = (...args) =>
      String(
        execFileSync('git', args, { cwd: at('shop'), env: { PATH: process.env.PATH, HOME: root } }),
      ).trim();
    git('init', '--quiet');
    writeFiles(root, { 'shop/.git/config': `[core]\nrepositoryformatversion = 0\n${config}` });
    const hooks = git('rev-parse', '--git-path', 'hooks');
    const path = join(hooks.startsWith('/') ? hooks : at(`shop/${hooks}`), 'pre-commit');
    for (const each of [path, ...Object.keys(files)])
      expect(await refused('write_file', { path: each, content: 'x' })).toContain('without asking');
    await ok('write_file', { path: 'shop/unused-hooks/pre-commit', content: 'x' });
  });
});

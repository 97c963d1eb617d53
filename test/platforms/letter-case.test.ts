// Volumes that ignore letter case: the usual ones of macOS and Windows, and on Linux those of volume.sh.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { beforeEach, describe, expect, test } from 'vitest';
import { start, startIn } from '../../servers/filesystem/test/setup.ts';
import { repository, serve } from '../../servers/git/test/repository.ts';
import { AS_MACOS } from './stand-in.ts';

beforeEach(() => needs('a volume that ignores case'));

const SYSTEMS = [
  ['this system', {}],
  ...(process.platform === 'linux' ? [['the stand-in for macOS', AS_MACOS]] : []),
];

describe.each(SYSTEMS)('filesystem on %s', (_, env) => {
  test.each([
    ['Readme.md', 'README.md'],
    ['Docs', 'docs'],
  ])('%s is renamed to %s, and back', async (source, destination) => {
    const fs = await start({ 'Readme.md': 'text', 'Docs/a': 'a' }, { env });
    const names = () => readdirSync(fs.root).sort();
    for (const [tool, args] of [
      ['move_file', { source, destination }],
      ['move_files', { moves: [{ source, destination }] }],
    ]) {
      await fs.ok(tool, args);
      expect(names()).toContain(destination);
      await fs.ok('undo_change', { id: 'last' });
      expect([names(), fs.read('Readme.md'), fs.read('Docs/a')]).toEqual([
        ['Docs', 'Readme.md'],
        'text',
        'a',
      ]);
    }
  });

  test('a rename of case is rolled back when a later move fails', async () => {
    const fs = await start({ 'Docs/empty/': '', a: 'a', file: '' }, { env });
    const moves = [
      { source: 'Docs', destination: 'docs' },
      { source: 'a', destination: 'file/b' },
    ];
    await fs.refused('move_files', { moves });
    expect([readdirSync(fs.root).sort(), readdirSync(fs.at('Docs'))]).toEqual([
      ['Docs', 'a', 'file'],
      ['empty'],
    ]);
  });

  test('what is protected is so in any Unicode form', async () => {
    const root = temporaryDirectory();
    const fs = await startIn(root, {
      args: ['--deny', join(root, 'Priv\u00e9'), '--read-only-dir', join(root, '\u00c9t\u00e9')],
      env,
    });
    expect(await fs.refused('write_file', { path: 'prive\u0301/f', content: 'x' })).toContain('--deny');
    expect(await fs.refused('write_file', { path: 'e\u0301te\u0301/f', content: 'x' })).toContain(
      '--read-only-dir',
    );
  });

  test('another spelling replaces no file, and puts no folder into itself', async () => {
    const fs = await start({ a: 'a', b: 'b', 'd/f': 'f' }, { env });
    expect(await fs.refused('move_file', { source: 'a', destination: 'B' })).toContain('already exists');
    expect(await fs.refused('copy_file', { source: 'a', destination: 'A' })).toContain('already exists');
    expect(await fs.refused('move_file', { source: 'd', destination: 'D/e' })).toContain('itself');
    const moves = [
      { source: 'a', destination: 'x' },
      { source: 'b', destination: 'X' },
    ];
    expect(await fs.refused('move_files', { moves })).toContain('two steps');
    expect(['a', 'b', 'd/f'].map(fs.read)).toEqual(['a', 'b', 'f']);
  });

  test('what is protected is so in any case, even if it is made later', async () => {
    const root = temporaryDirectory({ a: 'a' });
    const args = [
      '--deny',
      join(root, 'Later'),
      '--deny',
      join(root, 'Keys/*.pem'),
      '--read-only-dir',
      join(root, 'In/Archive'),
    ];
    const fs = await startIn(root, { args, env });
    const expectClosed = async () => {
      for (const [path, flag] of [
        ['later/f', '--deny'],
        ['KEYS/f.pem', '--deny'],
        ['in/ARCHIVE/f', '--read-only-dir'],
      ]) {
        expect(await fs.refused('write_file', { path, content: 'x' })).toContain(flag);
        expect(await fs.refused('move_file', { source: 'a', destination: path })).toContain(flag);
      }
    };
    await expectClosed();
    writeFiles(root, { 'later/f': 'needle', 'KEYS/f.pem': 'needle', 'in/ARCHIVE/f': 'kept' });
    await expectClosed();
    expect(await fs.ok('grep_files', { path: '.', pattern: 'needle' })).toMatch(/^No matches/);
    expect(await fs.refused('delete_path', { path: 'in', recursive: true })).toContain('Access denied');
  });

  test('the journal and .git are closed in any case', async () => {
    const HOME = temporaryDirectory({ '.git/config': '' });
    const fs = await startIn(HOME, { env: { ...env, HOME, XDG_STATE_HOME: HOME } });
    await fs.ok('write_file', { path: 'a', content: 'x' });
    expect(await fs.refused('list_directory', { path: 'PLUMBLINE-MCP/Undo' })).toContain('undo journal');
    expect(await fs.refused('write_file', { path: '.GIT/config', content: 'x' })).toContain('belongs to git');
  });
});

describe('git', () => {
  test.each(['loose', 'packed', 'copied from Linux'])(
    'refs in another case are refused: %s',
    async (state) => {
      const repo = repository();
      for (const name of ['topic', 'fix/one']) repo.git('branch', name);
      for (const name of ['v1', 'Main']) repo.git('tag', name);
      repo.git('update-ref', 'refs/remotes/origin/theirs', 'HEAD');
      if (state === 'packed') repo.git('pack-refs', '--all');
      if (state === 'copied from Linux') repo.git('config', '--unset', 'core.ignorecase');
      const refs = () => repo.git('for-each-ref') + repo.read('.git/HEAD');
      const before = refs();
      const git = await serve(repo);
      for (const [tool, args, exact] of [
        ['git_delete_branch', { branch_name: 'MAIN', force: true }, 'main'],
        ['git_delete_branch', { branch_name: 'Main', force: true }, 'main'],
        ['git_checkout', { branch_name: 'MAIN' }, 'main'],
        ['git_checkout', { branch_name: 'THEIRS' }, 'theirs'],
        ['git_checkout', { branch_name: 'Fix/two', create: true }, 'fix/two'],
        ['git_create_branch', { branch_name: 'TOPIC' }, 'topic'],
        ['git_rename_branch', { branch_name: 'topic', new_name: 'MAIN' }, 'main'],
        ['git_rename_branch', { branch_name: 'MAIN', new_name: 'trunk' }, 'main'],
        ['git_tag', { action: 'create', name: 'V1' }, 'v1'],
        ['git_tag', { action: 'delete', name: 'V1' }, 'v1'],
        ['git_worktree', { action: 'add', path: 'w', branch_name: 'MAIN' }, 'main'],
      ])
        expect(await git.refused(tool, args), tool).toContain(`letter case from '${exact}'`);
      expect(refs()).toBe(before);
      await git.ok('git_create_branch', { branch_name: 'V1' });
    },
  );

  test('a path in another case is refused by a change, and explained by a read', async () => {
    const repo = repository({ 'Src/Main.ts': 'one\n', 'Été.md': 'one\n' });
    repo.write({ 'Src/Main.ts': 'changed\n', 'Été.md': 'changed\n' });
    const git = await serve(repo);
    for (const [path, exact] of [
      ['src/main.ts', 'Src/Main.ts'],
      ['SRC', 'Src'],
      ['été.md', 'Été.md'],
    ]) {
      const advice = `letter case from '${exact}'`;
      for (const [tool, args] of [
        ['git_add', { files: [path] }],
        ['git_add', { files: [path], hunks: ['@@ -1 +1 @@'] }],
        ['git_commit', { files: [path], message: 'm' }],
        ['git_restore', { paths: [path], discard: true }],
        ['git_stash', { action: 'push', paths: [path] }],
      ])
        expect(await git.refused(tool, args), tool).toContain(advice);
      for (const tool of ['git_diff_unstaged', 'git_status'])
        expect(await git.ok(tool, { paths: [path] }), tool).toContain(advice);
      expect(await git.ok('git_log', { path })).toContain(advice);
    }
    expect(repo.git('status', '--porcelain')).toMatch(/^ M .*\n M .*$/);
  });

  test('a checkout, reset or rebase across a rename of case is undone, and overwrites no ignored file', async () => {
    const repo = repository({ 'Readme.md': 'text\n', '.gitignore': 'local.env\n' });
    repo.git('checkout', '--quiet', '-b', 'topic');
    repo.git('mv', 'Readme.md', 'between');
    repo.git('mv', 'between', 'README.md');
    repo.write({ 'LOCAL.env': 'theirs\n' });
    repo.git('add', '--force', 'LOCAL.env');
    repo.commit('Rename');
    repo.git('checkout', '--quiet', 'main');
    repo.commit('Main', { other: 'x' });
    const state = () => [
      readdirSync(repo.path).sort(),
      repo.read('readme.md'),
      repo.head(),
      repo.git('status', '-sb'),
    ];
    const before = state();
    const git = await serve(repo);
    const calls = [
      ['git_checkout', { branch_name: 'topic' }],
      ['git_reset', { mode: 'hard', target: 'topic' }],
      ['git_rebase', { upstream: 'topic' }],
    ];
    for (const [tool, args] of calls) {
      await git.ok(tool, args);
      expect(readdirSync(repo.path), tool).toContain('README.md');
      await git.ok('git_undo', { id: 'last' });
      expect(state(), tool).toEqual(before);
    }
    repo.write({ 'local.env': 'mine\n' });
    for (const [tool, args] of calls) expect(await git.refused(tool, args), tool).toContain('ignored files');
    expect(repo.read('local.env')).toBe('mine\n');
  });
});

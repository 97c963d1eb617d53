import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { at, repository, serve } from './repository.ts';

function siblings() {
  const parent = temporaryDirectory({ 'my app/': '', 'my app2/': '' });
  const inside = repository({ 'src/a.txt': 'a\n', 'top.txt': 'top\n' }, join(parent, 'my app'));
  const outside = repository({ 'a.txt': 'secret\n' }, join(parent, 'my app2'));
  return { parent, inside, outside };
}

describe('--repository', () => {
  test('admits every spelling of the repository, and no other', async () => {
    needs('symbolic links');
    const { parent, inside, outside } = siblings();
    symlinkSync(inside.path, join(parent, 'alias'));
    symlinkSync(outside.path, join(inside.path, 'link'));
    const server = await serve(at(join(parent, 'alias')), { env: { HOME: parent } });
    const allowed = [
      undefined,
      '.',
      inside.path,
      join(parent, 'alias'),
      '~/my app/src/',
      pathToFileURL(inside.path).href,
    ];
    for (const repo_path of [...allowed, join(inside.path, '.git')]) {
      expect(await server.ok('git_log', { repo_path })).toContain(inside.head());
    }
    for (const repo_path of [outside.path, `${inside.path}/../my app2`, join(inside.path, 'link'), parent]) {
      expect(await server.refused('git_log', { repo_path })).toContain(
        `Repository path '${repo_path}' is outside the allowed repository '${inside.path}'`,
      );
    }
  });

  test('a folder inside a repository works only if the repository is granted', async () => {
    const { inside } = siblings();
    const folder = join(inside.path, 'src');
    inside.write({ 'src/b.txt': '', 'c.txt': '' });
    const server = await serve(inside);
    expect(await server.ok('git_add', { repo_path: folder, files: ['.'] })).toMatch(
      /y\n\tnew file: +src\/b.txt$/,
    );
    for (const path of ['a.txt', 'src/a.txt', '../src/a.txt']) {
      expect(await server.ok('git_show_file', { repo_path: folder, path })).toBe('a\n');
    }
    expect(await (await serve(at(folder))).refused('git_status')).toContain('outside the allowed');
  });

  test('with several repositories, repo_path is needed and the choices are named', async () => {
    const { parent, inside, outside } = siblings();
    for (const server of [await serve(at(parent)), await serve(inside, { args: ['-r', outside.path] })]) {
      expect(await server.refused('git_status')).toContain(`Pass one of ${inside.path}, ${outside.path}`);
      await server.ok('git_status', { repo_path: outside.path });
    }
  });

  test('a repository may appear after the start, and one that breaks is not replaced by its parent', async () => {
    const late = join(repository().path, 'late');
    const server = await serve(at(late));
    expect(await server.refused('git_status')).toContain('does not exist');
    at(join(late, '..')).write({ 'late/': '' });
    repository(undefined, late);
    await server.ok('git_status');
    rmSync(join(late, '.git/HEAD'));
    await server.refused('git_log');
  });

  test('a .git file, a commondir or core.worktree cannot lead outside', async () => {
    const { inside, outside } = siblings();
    const foreign = join(outside.path, '.git');
    inside.write({ 'planted/.git': `gitdir: ${foreign}\n` });
    inside.write({ 'shared/.git/HEAD': 'ref: refs/heads/main\n', 'shared/.git/commondir': foreign });
    inside.write({ 'shared/.git/gitdir': join(inside.path, 'shared/.git') });
    const server = await serve(inside);
    for (const repo_path of ['planted', 'shared']) {
      expect(await server.refused('git_log', { repo_path })).toContain('outside the allowed');
    }
    await server.ok('git_status');
    inside.git('config', 'core.worktree', outside.path);
    expect(await server.refused('git_status')).toContain('outside the allowed');
  });

  test('paths stay inside the repository', async () => {
    needs('symbolic links');
    const { inside, outside } = siblings();
    rmSync(join(inside.path, 'src'), { recursive: true });
    symlinkSync(outside.path, join(inside.path, 'src'));
    const server = await serve(inside);
    for (const path of ['../my app2/a.txt', join(outside.path, 'a.txt')]) {
      expect(await server.refused('git_add', { files: ['top.txt', path] })).toContain(
        'outside the repository',
      );
      await server.refused('git_diff_unstaged', { paths: [path, 'top.txt'] });
      await server.refused('git_diff', { target: path });
      await server.refused('git_show_file', { path });
    }
    expect(await server.refused('git_blame', { path: 'src/a.txt' })).toContain('outside the repository');
    expect(await server.refused('git_add', { files: ['.git/config'] })).toContain("git's own folder");
    expect(inside.git('diff', '--cached')).toBe('');
  });
});

describe.each(['legacy', 'modern'])('roots (%s)', (era) => {
  test('confine an open server, and emptying them closes it', async () => {
    const { inside, outside } = siblings();
    const late = () => new Promise((resolve) => setTimeout(resolve, 200, [inside.path]));
    const server = await serve(undefined, { era, roots: late });
    await server.ok('git_status');
    await server.refused('git_status', { repo_path: outside.path });
    await server.setRoots([]);
    for (const repo_path of [undefined, inside.path, outside.path]) {
      expect(await server.refused('git_status', { repo_path })).toContain('no directories are allowed');
    }
  });

  test('add to the command line only when that is asked for', async () => {
    const { inside, outside } = siblings();
    const plain = await serve(inside, { era, roots: [outside.path] });
    expect(await plain.refused('git_status', { repo_path: outside.path })).toContain('--roots add');
    const local = await serve(inside, { era, roots: [outside.path], args: ['--roots', 'add'] });
    await local.ok('git_status', { repo_path: outside.path });
    await local.ok('git_create_branch', { branch_name: 'here' });
    expect(await local.ok('git_branch', { repo_path: inside.path })).toContain('here');
    expect(await local.ok('git_branch', { repo_path: outside.path })).not.toContain('here');
    const replaced = await serve(inside, { era, roots: [outside.path], args: ['--roots', 'replace'] });
    expect(await replaced.refused('git_status', { repo_path: inside.path })).toContain('--roots add');
    const remote = await serve(inside, { era, transport: 'http', roots: [inside.path, outside.path] });
    await remote.ok('git_status');
    await remote.refused('git_status', { repo_path: outside.path });
  });
});

test.each([{}, { roots: [] }, { roots: () => Promise.reject(new Error('Not now')) }, { transport: 'http' }])(
  'with no repository and no roots (%j), it starts and says how to give one',
  async (options) => {
    const server = await serve(undefined, options);
    for (const args of [{}, { repo_path: repository().path }])
      expect(await server.refused('git_status', args)).toContain('--repository DIR');
  },
);

test("with no repository, the client's roots are the grant, until they are withdrawn", async () => {
  const server = await serve(undefined, { roots: [repository().path], args: ['-vv'] });
  await server.ok('git_status');
  await expect.poll(() => server.process.stderr).toContain('"command":"status"');
  await server.setRoots([]);
  await server.refused('git_status');
});

test('a search leaves secret files out unless it names them', async () => {
  const server = await serve(repository({ '.env': 'key=1\n', 'a.txt': 'key\n' }));
  expect(await server.ok('git_grep', { pattern: 'key' })).toMatch(/^a\.txt:1:key\nLeft out \.env,/);
  expect(await server.ok('git_grep', { pattern: 'key', paths: ['.env'] })).toBe('.env:1:key=1');
});

test.each(['legacy', 'modern'])('a command that would change an active hook asks first (%s)', async (era) => {
  const repo = repository({ 'hooks/pre-push': 'old' });
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Hook', { 'hooks/pre-push': 'new' });
  repo.git('checkout', '--quiet', 'main');
  repo.git('config', 'core.hooksPath', 'hooks');
  const unasked = await serve(repo, { era });
  for (const [tool, args] of [
    ['git_checkout', { branch_name: 'topic' }],
    ['git_merge', { revision: 'topic' }],
    ['git_restore', { paths: ['.'], source: 'topic' }],
  ])
    expect(await unasked.refused(tool, args)).toContain('--allow-startup-files');
  expect(repo.read('hooks/pre-push')).toBe('old');
  const asked = await serve(repo, { era, elicit: () => ({ action: 'accept', content: {} }) });
  await asked.ok('git_checkout', { branch_name: 'topic' });
  expect(repo.read('hooks/pre-push')).toBe('new');
});

import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { needs } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { siblings } from './helpers/confinement.ts';
import { at, repository, serve } from './repository.ts';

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

import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, connectToUrl, EVERY_MODE, needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { argsFor, expectNoWayToRead, expectNoWayToWrite } from './helpers/access.ts';
import { BUNDLE, snapshotOf, start, startIn } from './setup.ts';

test('nothing outside is reached, by any tool, resource or prompt', async () => {
  needs('symbolic links');
  const root = temporaryDirectory({ 'a/open': '', 'a2/s': 'secret' });
  symlinkSync('../a2', join(root, 'a/out'));
  symlinkSync('../a2/new', join(root, 'a/dangling'));
  const before = snapshotOf(root);
  const server = await startIn(join(root, 'a'));
  for (const path of ['../a2/s', 'out/s']) {
    await expectNoWayToRead(server, path, 'outside allowed directories');
    await expectNoWayToWrite(server, path, 'outside allowed directories');
    await server.refused('delete_path', { path });
  }
  await server.refused('write_file', argsFor('dangling'));
  expect(snapshotOf(root)).toEqual(before);
});

test('a link moved into the way does not carry a waiting write outside', async () => {
  needs('symbolic links');
  const root = temporaryDirectory({ 'a/': '', 'outside/': '' });
  symlinkSync('../outside', join(root, 'a/link'));
  const server = await startIn(join(root, 'a'));
  await Promise.all([
    server.call('move_file', { source: 'link', destination: 'd' }),
    server.refused('write_file', { path: 'd/f', content: 'x' }),
  ]);
  expect(snapshotOf(join(root, 'outside'))).toEqual({});
});

test('--deny may be absolute, and a relative one ignores the names above the directory', async () => {
  const root = join(temporaryDirectory({ 'build/app/f': 'fine', 'build/app/s/k': '' }), 'build/app');
  const { ok, refused } = await startIn(root, { args: ['--deny', 'build', '--deny', join(root, 's')] });
  expect(await ok('read_text_file', { path: 'f' })).toBe('fine');
  for (const path of ['s', 's/k']) expect(await refused('get_file_info', { path })).toContain('--deny');
});

test('a read-only directory stays so inside a writable one, and under a root', async () => {
  const root = temporaryDirectory({ open: '', 'd/ref/f': 'text' });
  const server = await startIn(root, { args: ['--read-only-dir', join(root, 'd/ref')], roots: [root] });
  await expectNoWayToWrite(server, 'd/ref/f', 'read-only');
  await server.refused('move_file', { source: 'd', destination: 'e' });
  await server.refused('delete_path', argsFor('d'));
  await server.ok('copy_file', { source: 'd/ref/f', destination: 'copy' });
  expect([server.read('d/ref/f'), server.read('copy')]).toEqual(['text', 'text']);
});

test('.git can be read but not changed, unless a flag says so', async () => {
  needs('symbolic links');
  const server = await start({ open: '', 'r/.git/config': 'old' });
  symlinkSync('r/.git', server.at('alias'));
  for (const path of ['r/.git/config', 'r/.git/hooks/x', 'r/.GIT/x', 'alias/config']) {
    await expectNoWayToWrite(server, path, '--allow-git-writes');
  }
  await server.refused('write_file', argsFor('sub/.git'));
  await server.refused('move_file', { source: 'r/.git', destination: 'plain' });
  await server.refused('delete_path', argsFor('r'));
  for (const path of ['r/.gitignore', 'r/.github/x', 'r/a.git'])
    await server.ok('write_file', { path, content: 'x' });
  expect(await server.ok('read_text_file', { path: 'r/.git/config' })).toBe('old');
  await (await startIn(server.root, { args: ['--allow-git-writes'] })).ok('write_file', {
    path: 'r/.git/config',
    content: 'x',
  });
});

describe('roots', () => {
  test.each(EVERY_MODE)(
    'a call waits for them, and a withdrawn one is closed ($era, $transport)',
    async (mode) => {
      const root = temporaryDirectory({ 'a b/f': 'text', 'c/': '' });
      const server = await startIn(root, {
        ...mode,
        args: ['--roots', 'within'],
        roots: () => sleep(200, [join(root, 'a b')]),
      });
      expect(await server.ok('read_text_file', { path: 'f' })).toBe('text');
      expect(await server.refused('list_directory', { path: root })).toContain('--roots add');
      await server.setRoots([join(root, 'c')]);
      await server.refused('read_text_file', { path: join(root, 'a b/f') });
    },
  );

  test('with nothing on the command line, emptied roots leave nothing allowed', async () => {
    const root = temporaryDirectory({ f: 'text' });
    const server = await connect(BUNDLE, { roots: [root] });
    expect((await server.call('read_text_file', { path: 'f' })).text).toBe('text');
    await server.setRoots([]);
    expect((await server.call('read_text_file', { path: join(root, 'f') })).text).toContain(
      'no directories are allowed',
    );
  });

  test('on HTTP they belong to one client, and never widen access', async () => {
    const [root, outside] = [temporaryDirectory({ 'a/': '', 'b/': '' }), temporaryDirectory()];
    const one = await startIn(root, { transport: 'http', roots: [join(root, 'a'), outside] });
    const other = await connectToUrl(one.url, { token: one.process.token, roots: [join(root, 'b')] });
    expect((await other.call('list_allowed_directories')).text).toBe(
      `Allowed directories:\n${join(root, 'b')}`,
    );
    expect(await one.ok('list_allowed_directories')).toBe(`Allowed directories:\n${join(root, 'a')}`);
  });
});

test('a directory may come late, be a link, start with ~, or be a variable that was never expanded', async () => {
  needs('symbolic links');
  const home = temporaryDirectory({ 'real/f': 'text' });
  symlinkSync('real', join(home, 'alias'));
  const server = await startIn('~/alias', { env: { HOME: home }, args: [join(home, 'late'), `\${HOME}/x`] });
  for (const path of ['~/alias/f', '~/real/f', 'f'])
    expect(await server.ok('read_text_file', { path })).toBe('text');
  mkdirSync(join(home, 'late'));
  await server.ok('write_file', { path: '~/late/f', content: '' });
  expect(await server.refused('list_directory', { path: '/' })).toContain(`\${HOME} was not expanded`);
  expect(server.process.stderr).toContain(`\${HOME} was not expanded`);
});

test('a --deny written on Windows protects the same files anywhere', async () => {
  const fs = await start(
    { 'keys/a.pem': '', 'secrets/s': '' },
    { args: ['--deny', 'keys\\*.pem', '--deny', '.\\secrets'] },
  );
  for (const path of ['keys/a.pem', 'secrets/s'])
    expect(await fs.refused('read_text_file', { path })).toContain('--deny');
});

test.each(['--deny', '--read-only-dir'])(
  '%s with a variable for its first folder is refused',
  async (flag) => {
    await expect(start({}, { args: [flag, '%UserProfile%\\.ssh'] })).rejects.toThrow(
      '%UserProfile% was not expanded',
    );
    await start({}, { args: [flag, '$RECYCLE.BIN'] });
  },
);

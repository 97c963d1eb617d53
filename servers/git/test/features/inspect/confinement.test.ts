import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { needs } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { siblings } from '../../helpers/confinement.ts';
import { at, repository, serve } from '../../repository.ts';

describe('--repository', () => {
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

test('a search leaves secret files out unless it names them', async () => {
  const server = await serve(repository({ '.env': 'key=1\n', 'a.txt': 'key\n' }));
  expect(await server.ok('git_grep', { pattern: 'key' })).toMatch(/^a\.txt:1:key\nLeft out \.env,/);
  expect(await server.ok('git_grep', { pattern: 'key', paths: ['.env'] })).toBe('.env:1:key=1');
});

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repository, serve } from '../../repository.ts';

describe('git_restore', () => {
  test('needs discard exactly when work would be lost', async () => {
    const repo = repository({ 'a.txt': 'old\n', 'b.txt': 'b\n', 'c.txt': 'c\n' });
    repo.git('rm', 'c.txt');
    repo.commit('Second', { 'a.txt': 'new\n' });
    const server = await serve(repo);
    rmSync(join(repo.path, 'b.txt'));
    repo.write({ 'c.txt': 'untracked\n', 'other.txt': '' });
    await server.ok('git_restore', { paths: ['.'] });
    expect(repo.read('b.txt')).toBe('b\n');
    await server.ok('git_restore', { paths: ['a.txt'], source: 'HEAD~1' });
    expect(repo.read('a.txt')).toBe('old\n');

    expect(await server.refused('git_restore', { paths: ['.'], source: 'HEAD~1' })).toContain(
      '\ta.txt\n\tc.txt\nPass',
    );
    repo.git('add', 'a.txt');
    expect(await server.refused('git_restore', { paths: ['a.txt'], staged: true })).toContain(
      '"discard": true',
    );
    await server.ok('git_restore', { paths: ['a.txt'], staged: true, discard: true });
    expect(repo.git('status', '--porcelain')).toBe('?? c.txt\n?? other.txt');
  });

  test('counts edits that git was told not to notice', async () => {
    const repo = repository();
    repo.git('update-index', '--assume-unchanged', 'a.txt');
    repo.write({ 'a.txt': 'local\n' });
    await (await serve(repo)).refused('git_restore', { paths: ['.'] });
    expect(repo.read('a.txt')).toBe('local\n');
  });

  test('counts the files in a folder that stands where a file goes', async () => {
    const repo = repository();
    rmSync(join(repo.path, 'a.txt'));
    repo.write({ 'a.txt/notes': 'precious' });
    await (await serve(repo)).refused('git_restore', { paths: ['a.txt'] });
    expect(repo.read('a.txt/notes')).toBe('precious');
  });
});

describe.each(['legacy', 'modern'])('asking the user (%s)', (era) => {
  test('other writes go on meanwhile, and a yes does not cover what they changed', async () => {
    const repo = repository();
    repo.write({ 'a.txt': 'first\n' });
    repo.git('stash');
    const answers = ['accept', 'decline'];
    const elicit = async () => {
      if (answers[0] === 'accept') {
        repo.write({ 'a.txt': 'second\n' });
        await server.ok('git_stash');
      }
      return { action: answers.shift(), content: {} };
    };
    const server = await serve(repo, { era, elicit });
    await server.refused('git_stash', { action: 'drop' });
    expect(repo.git('stash', 'list').split('\n')).toHaveLength(2);
  });
});

import { describe, expect, test } from 'vitest';
import { diverged, repository, serve } from '../../repository.ts';

test('git_stash pushes, applies, pops and drops, and keeps a stash that conflicts', async () => {
  const repo = repository({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const server = await serve(repo);
  repo.write({ 'new.txt': '' });
  expect(await server.refused('git_stash')).toContain('include_untracked');
  repo.write({ 'a.txt': 'stashed\n', 'b.txt': 'stays\n' });
  const push = { paths: ['a.txt', 'new.txt'], include_untracked: true, message: '-q' };
  expect(await server.ok('git_stash', push)).toMatch(/^Saved stash@\{0\} \(\w+, On main: -q\)/);
  expect(repo.git('status', '--porcelain')).toBe(' M b.txt');
  expect(await server.ok('git_list', { kind: 'stashes' })).toMatch(/^stash@\{0\} .* On main: -q$/);
  await server.ok('git_stash', { action: 'pop' });
  expect([repo.read('a.txt'), repo.has('new.txt'), repo.git('stash', 'list')]).toEqual([
    'stashed\n',
    true,
    '',
  ]);

  await server.ok('git_stash');
  repo.commit('Clash', { 'a.txt': 'committed\n' });
  expect(await server.refused('git_stash', { action: 'pop' })).toContain('with conflicts, and kept it');
  expect(await server.refused('git_stash', { action: 'drop', index: 1 })).toContain('no stash@{1}');
  await server.ok('git_stash', { action: 'drop' });
  expect(repo.git('stash', 'list')).toBe('');
});

describe.each(['legacy', 'modern'])('asking the user (%s)', (era) => {
  test('nothing is lost on a no, and it goes ahead on a yes', async () => {
    const repo = diverged();
    repo.write({ 'a.txt': 'stashed\n' });
    repo.git('stash');
    repo.write({ 'a.txt': 'edited\n' });
    const questions = [];
    let action = 'decline';
    const elicit = ({ message }) => {
      questions.push(message);
      return { action, content: {} };
    };
    const server = await serve(repo, { era, elicit });
    const calls = [
      ['git_restore', { paths: ['a.txt'], discard: true }],
      ['git_stash', { action: 'drop' }],
      ['git_delete_branch', { branch_name: 'topic', force: true }],
    ];
    const state = () => [repo.read('a.txt'), repo.git('for-each-ref', '--format=%(refname:short)')];
    for (const call of calls) expect(await server.refused(...call)).toContain('did not agree');
    expect(state()).toEqual(['edited\n', 'main\ntopic\nstash']);
    expect(questions.join('\n')).toMatch(/\ta\.txt\n.*drop stash@\{0\}.*\n.*1 commit that no other has/);
    action = 'accept';
    for (const call of calls) await server.ok(...call);
    expect(state()).toEqual(['one\nmain\nthree\n', 'main']);
    expect(questions).toHaveLength(6);
  });
});

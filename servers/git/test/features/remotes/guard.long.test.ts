import { expect, test } from 'vitest';
import { REMOTE, repository, serve } from '../../repository.ts';
import { stateOf } from '../../state.ts';

const SECRET = 'KEY=the only copy\n';

/** On main, which ignores `path`. Branch topic tracks `tracked`. */
function withIgnored(path = '.env', tracked = '.env') {
  const repo = repository();
  repo.git('checkout', '--quiet', '-b', 'topic');
  repo.commit('Track it', { [tracked]: 'committed\n' });
  repo.git('checkout', '--quiet', 'main');
  repo.commit('Main', { 'b.txt': 'b\n' });
  repo.git('remote', 'add', 'origin', repo.clone('--bare').path);
  repo.write({ '.git/info/exclude': '.env\n', [path]: SECRET });
  return repo;
}

test.each([
  ['a file', '.env', '.env'],
  ['a folder where a file goes', '.env/keys', '.env'],
  ['a file where a folder goes', '.env', '.env/keys'],
])('no tool overwrites or stores what is ignored: %s', async (_, path, tracked) => {
  const repo = withIgnored(path, tracked);
  const server = await serve(repo, REMOTE);
  repo.git('fetch');
  const before = stateOf(repo);
  for (const call of [
    ['git_checkout', { branch_name: 'topic' }],
    ['git_checkout', { branch_name: 'new', create: true, base_branch: 'topic' }],
    ['git_merge', { revision: 'topic' }],
    ['git_rebase', { upstream: 'topic' }],
    ['git_cherry_pick', { revisions: ['topic'] }],
    ['git_pull', { branch: 'topic', mode: 'merge' }],
    ['git_pull', { branch: 'topic', mode: 'rebase' }],
    ['git_reset', { target: 'topic', mode: 'hard' }],
    ['git_restore', { paths: ['.'], source: 'topic', discard: true }],
  ]) {
    expect(await server.refused(...call)).toContain(`ignored files, of which git has no copy:\n\t${path}\n`);
  }
  expect(stateOf(repo)).toEqual(before);
  expect(() => repo.git('cat-file', '-e', repo.git('hash-object', path))).toThrow();
});

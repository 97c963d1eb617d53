import { expect, test } from 'vitest';
import { numbered, repository, serve, team } from './repository.ts';

const subjects = (repo) => repo.git('log', '--reverse', '--format=%s').replaceAll('\n', ', ');

test('git_reset moves the branch in each mode, and warns of pushed commits', async () => {
  const { mine: repo } = team();
  const tip = repo.commit('Second', { 'a.txt': 'two\n' });
  const server = await serve(repo);
  for (const [mode, status] of [
    ['soft', 'M  a.txt'],
    [undefined, ' M a.txt'],
    ['hard', ''],
  ]) {
    expect(await server.ok('git_reset', { target: 'HEAD~1', mode })).not.toContain('pushed');
    expect([subjects(repo), repo.git('status', '--porcelain')]).toEqual(['First', status]);
    repo.git('reset', '--hard', tip);
  }
  expect(await server.refused('git_reset', { mode: 'hard', paths: ['a.txt'] })).toContain('does not apply');
  repo.git('push');
  expect(await server.ok('git_reset', { target: 'HEAD~1' })).toContain(
    '1 commit that had already been pushed',
  );
});

test.each([3, 0])(
  'hunks are staged and unstaged by their @@ line (%i lines of context)',
  async (context_lines) => {
    const text = (...edits) =>
      edits.reduce((all, [from, to]) => all.replace(from, to), numbered(40).replaceAll('\n', '\r\n'));
    const edits = [
      ['line 2\r\n', 'line 2\r\nmore\r\nmore\r\n'],
      ['line 20\r\n', ''],
      ['line 40\r\n', 'end é'],
    ];
    const repo = repository({ 'a b.txt': text() });
    repo.write({ 'a b.txt': text(...edits) });
    const server = await serve(repo);
    const headers = async (tool) => (await server.ok(tool, { context_lines })).match(/^@@.*/gm);
    const files = ['a b.txt'];
    const [, ...later] = await headers('git_diff_unstaged');
    await server.ok('git_add', { files, hunks: later });
    expect(repo.git('show', ':a b.txt')).toBe(text(edits[1], edits[2]));
    expect(await server.refused('git_add', { files, hunks: [later[0]] })).toContain('no such hunk');
    await server.ok('git_reset', { paths: files, hunks: [(await headers('git_diff_staged'))[0]] });
    expect([repo.git('show', ':a b.txt'), repo.read('a b.txt')]).toEqual([text(edits[2]), text(...edits)]);
  },
);

test('git_commit takes only the named files, new ones too', async () => {
  const repo = repository();
  repo.write({ 'a.txt': 'staged\n', 'new.txt': 'new\n', 'other.txt': '' });
  repo.git('add', 'a.txt');
  const server = await serve(repo);
  await server.ok('git_commit', { message: 'New', files: ['new.txt'] });
  repo.script('.git/hooks/pre-commit', 'exit 1');
  await server.refused('git_commit', { message: 'Other', files: ['other.txt'] });
  expect([repo.git('show', '--format=', '--name-only'), repo.git('status', '--porcelain')]).toEqual([
    'new.txt',
    'M  a.txt\n?? other.txt',
  ]);
});

import { describe, expect, test } from 'vitest';
import { diverged, numbered, REMOTE, repository, serve, team } from './repository.ts';

// Results mean what the user's own git would mean.

describe.each([undefined, 'scissors'])('with commit.cleanup %s', (cleanup) => {
  const message = '#12 Fix totals\n\nRounded twice.\n# Not a comment';
  test.each([
    ['git_rebase', { upstream: 'topic' }],
    ['git_cherry_pick', { revisions: ['topic'] }],
    ['git_merge', { revision: 'topic', message }],
  ])('continuing %s keeps a message that starts with #', async (tool, start) => {
    const repo = diverged();
    for (const branch of ['topic', 'main']) {
      repo.git('checkout', branch);
      repo.git('commit', '--amend', '-m', message);
    }
    if (cleanup) repo.git('config', 'commit.cleanup', cleanup);
    const server = await serve(repo);
    await server.refused(tool, start);
    expect(repo.read('.git/MERGE_MSG')).toContain('\n# Conflicts:');
    repo.write({ 'a.txt': 'resolved\n' });
    repo.git('add', '.');
    await server.ok(tool, { action: 'continue' });
    expect(repo.git('log', '-1', '--format=%B').trimEnd()).toBe(message);
  });
});

test.each(['refs/heads/*:refs/for/*', 'HEAD:refs/for/main', '+main:refs/for/main'])(
  'a push follows %s',
  async (refspec) => {
    const { mine, remote } = team();
    const before = remote.head();
    mine.git('config', 'remote.origin.push', refspec);
    mine.commit('For review');
    expect(await (await serve(mine, REMOTE)).ok('git_push')).toContain('refs/for/main on origin');
    expect([remote.head(), remote.git('rev-parse', 'refs/for/main')]).toEqual([before, mine.head()]);
  },
);

test('a branch made from origin/main tracks its own name once pushed, and a rejected amend gets advice that works', async () => {
  const { mine, remote } = team();
  const server = await serve(mine, REMOTE);
  await server.ok('git_checkout', { branch_name: 'fix', create: true, base_branch: 'origin/main' });
  mine.commit('Fix', { b: '' });
  await server.ok('git_push');
  expect(mine.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('origin/fix');
  await server.ok('git_commit', { amend: true, message: 'Better' });
  expect(await server.refused('git_push')).toMatch(/pass "force_with_lease": true\.$/);
  await server.ok('git_push', { force_with_lease: true });
  expect(remote.git('rev-parse', 'fix')).toBe(mine.head());
});

test('a pull with rebase does not replay commits that the remote dropped', async () => {
  const { mine, theirs } = team();
  theirs.commit('Dropped', { dropped: '' });
  theirs.git('push');
  mine.git('pull', '--ff-only');
  mine.commit('Mine', { mine: '' });
  theirs.git('reset', '--hard', 'HEAD~1');
  theirs.commit('Instead', { instead: '' });
  theirs.git('push', '--force');
  await (await serve(mine, REMOTE)).ok('git_pull', { mode: 'rebase' });
  expect(mine.git('log', '--format=%s')).toBe('Mine\nInstead\nFirst');
});

test('a conflict is shown as the file has it, and taking a side gets advice that works', async () => {
  const repo = diverged();
  repo.git('config', 'merge.conflictStyle', 'diff3');
  const server = await serve(repo);
  await server.refused('git_merge', { revision: 'topic' });
  expect((await server.ok('git_show_conflict', { path: 'a.txt' })).split('Lines 1 to 9:\n')[1]).toBe(
    repo.read('a.txt').trimEnd(),
  );
  expect(await server.refused('git_restore', { paths: ['a.txt'], side: 'theirs' })).not.toContain('stash');
  await server.ok('git_restore', { paths: ['a.txt'], side: 'theirs', discard: true });
  expect(repo.read('a.txt')).toBe('one\ntopic\nthree\n');
});

test('a commit with a wrong date hides no other, and a shallow clone says so', async () => {
  const repo = repository();
  repo.commit('Old', { 'a.txt': 'old\n' }, { GIT_COMMITTER_DATE: '2001-01-01T00:00:00Z' });
  repo.commit('Last', { 'a.txt': 'last\n' });
  const server = await serve(repo);
  for (const query of [{ start_timestamp: '2020-01-01' }, { start_timestamp: 'yesterday', path: 'a.txt' }]) {
    expect((await server.ok('git_log', query)).match(/(?<=Message: ).*/g)).toEqual(['Last', 'First']);
  }
  const shallow = await serve(repo.clone('--depth=1'));
  for (const call of [
    ['git_blame', { path: 'a.txt' }],
    ['git_log', { changed_text: 'last' }],
    ['git_show', { revision: 'HEAD' }],
  ]) {
    expect(await shallow.ok(...call)).toContain('clone is shallow');
    expect(await server.ok(...call)).not.toContain('shallow');
  }
});

test('what a diff leaves out is said', async () => {
  const repo = repository();
  repo.write({ 'src/new.ts': 'new\n' });
  const server = await serve(repo);
  for (const path of ['src/new.ts', 'src'])
    expect(await server.ok('git_diff_unstaged', { paths: [path] })).toMatch(/Untracked.*src\/new\.ts/);
  expect(await server.ok('git_diff', { target: 'HEAD', paths: ['*.ts'] })).toContain('not patterns');
  repo.git('stash', '--include-untracked');
  const [, revision] = /untracked files.* revision (\w+)/.exec(
    await server.ok('git_show', { revision: 'stash@{0}' }),
  );
  expect(await server.ok('git_show', { revision })).toContain('+new');
});

test('the log comes in one line each, with stats, and for all branches', async () => {
  const repo = diverged();
  repo.git('mv', 'a.txt', 'b.txt');
  repo.commit('Two\nlines\n\nBody', { c: numbered(2) });
  const server = await serve(repo);
  const { text, structuredContent } = await server.call('git_log', { oneline: true });
  expect([text, structuredContent.oneline]).toEqual([repo.git('log', '--oneline'), text]);
  expect(await server.ok('git_log', { oneline: true, all: true })).toContain('(topic) Topic');
  const { commits } = (await server.call('git_log', { stat: true })).structuredContent;
  expect(commits.map(({ stat }) => stat.slice(0, -1))).toEqual([
    [' a.txt => b.txt | +0 -0', ' c | +2 -0'],
    [' a.txt | +1 -1'],
    [' a.txt | +3 -0'],
  ]);
});

test('git_grep searches a revision, as text or as a pattern, and pages', async () => {
  const repo = diverged();
  repo.commit('More', {
    many: numbered(300),
    long: `${'x'.repeat(900)}needle`,
    price: Buffer.from('\x80 5.9 (É)\n', 'latin1'),
    u: 'Été\n',
  });
  const server = await serve(repo, { args: ['--max-result-chars', '1000'] });
  expect(await server.ok('git_grep', { pattern: 'topic', revision: 'topic' })).toBe('a.txt:2:topic');
  expect(await server.ok('git_grep', { pattern: 'topic' })).toContain('No text file');
  expect(await server.ok('git_grep', { pattern: '5.9 (' })).toBe('price:1:€ 5.9 (É)');
  expect(await server.ok('git_grep', { pattern: 'éTÉ', ignore_case: true })).toBe('u:1:Été');
  expect(await server.ok('git_grep', { pattern: 'needle' })).toMatch(/^long:1:…x+needle$/);
  const pages = await server.pages('git_grep', { pattern: '^line [0-9]+$', regex: true, paths: ['many'] });
  expect(pages.flatMap(({ body }) => body.split('\n'))).toHaveLength(300);
});

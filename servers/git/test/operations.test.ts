import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { diverged, numbered, REMOTE, repository, serve, team } from './repository.ts';

test.each(['legacy', 'modern'])(
  'a whole session: branch, edit, conflict, resolve, commit, push (%s)',
  async (era) => {
    const { remote, mine, theirs } = team();
    const server = await serve(mine, { ...REMOTE, era });
    await server.ok('git_create_branch', { branch_name: 'fix' });
    await server.ok('git_checkout', { branch_name: 'fix' });
    mine.write({ 'a.txt': 'one\nmine\nthree\n' });
    await server.ok('git_add', { files: ['a.txt'] });
    await server.ok('git_commit', { message: 'Mine' });
    const parents = `${mine.head()} ${theirs.commit('Theirs', { 'a.txt': 'one\ntheirs\nthree\n' })}`;
    theirs.git('push');

    expect(await server.ok('git_fetch')).toContain('origin/main');
    expect(await server.refused('git_merge', { revision: 'origin/main' })).toContain(
      'The merge stopped on conflicts:\n\tboth modified:   a.txt',
    );
    expect(await server.ok('git_show_conflict', { path: 'a.txt' })).toContain(
      `Lines 1 to 7:\n${mine.read('a.txt')}\nNot in the file: the base of conflict 1 was\ntwo`,
    );
    expect(await server.refused('git_commit', { message: 'Too soon' })).toContain('Resolve the conflicts');
    expect(await server.ok('git_add', { files: ['a.txt'] })).toContain('conflict markers remain');
    mine.write({ 'a.txt': 'one\nboth\nthree\n' });
    await server.ok('git_add', { files: ['a.txt'] });
    await server.ok('git_commit', { message: 'Merge main' });
    await server.ok('git_push');

    expect(remote.git('log', '-1', '--format=%P', 'fix')).toBe(parents);
    expect(remote.git('show', 'fix:a.txt')).toBe('one\nboth\nthree');
    expect(await server.ok('git_status')).toContain("up to date with 'origin/fix'");
  },
);

describe.each([
  ['merge', { revision: 'topic' }, "Merge branch 'topic'"],
  ['rebase', { upstream: 'topic' }, 'Main'],
  ['cherry-pick', { revisions: ['topic'] }, 'Topic'],
  ['revert', { revisions: ['topic'] }, 'Revert "Topic"'],
])('%s', (operation, start, subject) => {
  const tool = `git_${operation.replace('-', '_')}`;

  test('stops on a conflict, cannot be forgotten by accident, and is aborted or continued', async () => {
    const repo = diverged();
    const before = repo.head();
    repo.git('config', 'core.editor', 'false');
    const server = await serve(repo);
    expect(await server.refused(tool, { action: 'continue' })).toContain(`No ${operation} is in progress`);
    expect(await server.refused(tool)).toContain('is needed to start');
    expect(await server.refused(tool, start)).toContain(`Call ${tool} with action`);
    expect((await server.call('git_status')).structuredContent.operation).toBe(operation);
    expect(await server.ok(tool, { action: 'abort' })).toContain(
      `on branch 'main' at ${before.slice(0, 10)}`,
    );
    expect(repo.git('status', '--porcelain')).toBe('');

    await server.refused(tool, start);
    expect(await server.refused(tool, { action: 'continue' })).toContain('stopped on conflicts');
    repo.write({ 'a.txt': 'resolved\n' });
    await server.ok('git_add', { files: ['a.txt'] });
    for (const call of [
      ['git_reset'],
      ['git_stash'],
      ['git_checkout', { branch_name: 'topic' }],
      [tool, start],
    ]) {
      expect(await server.refused(...call)).toContain(`A ${operation} is in progress`);
    }
    await server.ok(tool, { action: 'continue' });
    expect(repo.git('log', '-1', '--format=%s')).toBe(subject);
    expect(repo.git('status', '--porcelain', '--branch')).toBe('## main');
  });
});

test('an abort asks before it discards a resolution', async () => {
  const repo = diverged();
  const server = await serve(repo, { elicit: () => ({ action: 'cancel' }) });
  await server.refused('git_merge', { revision: 'topic' });
  repo.write({ 'a.txt': 'half done\n' });
  expect(await server.refused('git_merge', { action: 'abort' })).toContain('without an answer');
  expect(repo.read('a.txt')).toBe('half done\n');
});

test('a merge fast-forwards, makes a commit or squashes, and a merge can be reverted', async () => {
  const repo = repository();
  const base = repo.head();
  const tip = repo.commit('Second', { 'b.txt': 'b\n' });
  const server = await serve(repo);
  const merge = (options) => {
    repo.git('reset', '--hard', base);
    return server.ok('git_merge', { revision: tip, ...options });
  };
  await merge();
  expect(repo.head()).toBe(tip);
  expect(await merge({ squash: true })).toContain('Nothing was committed');
  expect(repo.git('status', '--porcelain')).toBe('A  b.txt');
  await merge({ fast_forward: 'never', message: '--abort' });
  expect(repo.git('log', '-1', '--format=%s %P')).toBe(`--abort ${base} ${tip}`);
  await server.ok('git_revert', { revisions: ['HEAD'], mainline: 1 });
  expect(repo.has('b.txt')).toBe(false);
  expect(await server.refused('git_merge', { revision: 'nope' })).toContain('not something we can merge');
});

test('a cherry-pick of a range can skip a commit that has become empty', async () => {
  const repo = diverged();
  repo.git('checkout', 'topic');
  repo.commit('Next', { 'b.txt': 'b\n' });
  repo.git('checkout', 'main');
  const server = await serve(repo);
  await server.refused('git_cherry_pick', { revisions: ['main..topic'] });
  await server.ok('git_restore', { paths: ['a.txt'], side: 'ours', discard: true });
  await server.ok('git_add', { files: ['a.txt'] });
  expect(await server.refused('git_cherry_pick', { action: 'continue' })).toContain('"skip" drops it');
  await server.ok('git_cherry_pick', { action: 'skip' });
  expect(repo.git('log', '--format=%s')).toBe('Next\nMain\nFirst');
});

test('the conflict view shows only the regions, and explains deleted and binary sides', async () => {
  const files = (word) => ({
    long: numbered(500).replaceAll('00\n', `00 ${word}\n`),
    image: `\0${word}`,
    gone: `${word}\n`,
  });
  const repo = repository(files('base'));
  repo.git('checkout', '-b', 'topic');
  repo.commit('Theirs', files('theirs'));
  repo.git('checkout', 'main');
  repo.write(files('ours'));
  repo.git('rm', '--force', 'gone');
  repo.commit('Ours');
  const server = await serve(repo, { args: ['--max-result-chars', '700'] });
  await server.refused('git_merge', { revision: 'topic' });
  const long = (await server.pages('git_show_conflict', { path: 'long' })).map(({ body }) => body).join('\n');
  expect(long.match(/^line \d00 base$/gm)).toHaveLength(5);
  expect(long).not.toContain('line 50\n');
  expect(await server.ok('git_show_conflict', { path: 'gone' })).toMatch(
    /ours: no such file.*base\n=======\ntheirs\n/s,
  );
  expect(await server.ok('git_show_conflict', { path: 'image' })).toContain('binary');
  expect(await server.ok('git_show_file', { path: 'gone', revision: ':3' })).toBe('theirs\n');
  expect(await server.refused('git_show_conflict', { path: 'other' })).toContain(
    'These are:\n\tgone\n\timage\n\tlong',
  );
});

describe('remotes', () => {
  test('need --allow-remote, and are only ever configured names', async () => {
    const { remote, mine } = team();
    mine.commit('Mine');
    const [closed, open] = [await serve(mine), await serve(mine, REMOTE)];
    for (const tool of ['git_fetch', 'git_pull', 'git_push']) {
      expect(await closed.refused(tool)).toContain('--allow-remote');
      expect(await open.refused(tool, { remote: remote.path })).toContain('not a configured remote');
    }
    for (const branch of ['+main', ':main', 'main:other', '--mirror'])
      await open.refused('git_push', { branch });
    expect(remote.git('log', '--all', '--format=%s')).toBe('First');
  });

  test('a pull only fast-forwards unless told otherwise', async () => {
    const { mine, theirs } = team();
    const server = await serve(mine, REMOTE);
    const publish = (name) => {
      theirs.commit(name, { [name]: name });
      theirs.git('push');
    };
    publish('b');
    await server.ok('git_pull');
    expect(mine.head()).toBe(theirs.head());
    mine.commit('Mine', { mine: '' });
    publish('c');
    expect(await server.refused('git_push')).toContain('git_pull');
    expect(await server.refused('git_pull')).toContain('diverged');
    await server.ok('git_pull', { mode: 'rebase' });
    expect(mine.git('log', '--format=%s')).toBe('Mine\nc\nb\nFirst');
    publish('d');
    await server.ok('git_pull', { mode: 'merge' });
    expect(mine.git('rev-parse', 'HEAD^2')).toBe(theirs.head());
  });

  test("force replaces the branch's own commits, and never another's, even after a fetch", async () => {
    const { remote, mine, theirs } = team();
    const questions = [];
    const elicit = ({ message }) => questions.push(message) && { action: 'accept', content: {} };
    const server = await serve(mine, { ...REMOTE, elicit });
    mine.commit('Draft', { b: '' });
    await server.ok('git_push');
    await server.ok('git_commit', { amend: true, message: 'Final' });
    await server.refused('git_push');
    await server.ok('git_push', { force_with_lease: true });
    expect(remote.head()).toBe(mine.head());
    expect(questions).toEqual([expect.stringContaining('taking 1 commit off origin/main')]);

    theirs.git('pull', '--ff-only');
    theirs.commit('Theirs');
    theirs.git('push');
    mine.commit('Mine');
    expect(await server.refused('git_push', { force_with_lease: true })).toContain('lease failed');
    await server.ok('git_fetch');
    expect(await server.refused('git_push', { force_with_lease: true })).toContain('lease failed');
    expect(remote.head()).toBe(theirs.head());
  });

  test('a tag is pushed, and a forcing refspec in the config does not force', async () => {
    const { remote, mine } = team();
    mine.git('tag', 'v1');
    mine.git('config', 'remote.origin.push', '+refs/heads/*:refs/heads/*');
    mine.git('commit', '--amend', '-m', 'Rewritten');
    const server = await serve(mine, REMOTE);
    await server.ok('git_push', { tag: 'v1' });
    await server.refused('git_push');
    expect(remote.git('log', '--format=%s%d')).toBe('First (HEAD -> main, tag: v1)');
  });

  test('a remote that wants a password fails at once, and credentials are never shown', async () => {
    const host = createServer((_, response) =>
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
    );
    await once(host.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => host.close());
    const address = `127.0.0.1:${host.address().port}/x.git`;
    const repo = repository();
    repo.git('remote', 'add', 'origin', `http://${address}`);
    repo.git('remote', 'add', 'password', `http://ada:s3cret@${address}`);
    repo.git('remote', 'add', 'token', `http://s3cret@${address}`);
    const askpass = repo.script('.git/askpass', 'touch asked; sleep 60');
    repo.git('config', 'core.askPass', askpass);
    const server = await serve(repo, { ...REMOTE, env: { GIT_ASKPASS: askpass, SSH_ASKPASS: askpass } });
    for (const remote of ['origin', 'password', 'token']) {
      const text = await server.refused('git_fetch', { remote });
      expect(text).toContain('never prompts');
      expect(text).not.toContain('s3cret');
    }
    expect(repo.has('asked')).toBe(false);
    const listed = await server.ok('git_list', { kind: 'remotes' });
    expect(listed).toContain(`password\thttp://***@${address} (fetch)`);
    expect(listed + server.process.stderr).not.toContain('s3cret');
  });
});

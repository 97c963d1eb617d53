import { describe, expect, test } from 'vitest';
import { REMOTE, serve, team } from '../../repository.ts';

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
});

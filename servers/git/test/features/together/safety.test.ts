import { readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { at, diverged, numbered, repository, serve } from '../../repository.ts';

const READS = [
  ['git_status'],
  ['git_diff_unstaged'],
  ['git_diff_unstaged', { stat: true }],
  ['git_diff_staged'],
  ['git_diff', { target: 'HEAD~1' }],
  ['git_log'],
  ['git_log', { path: 'a.txt', changed_text: 'main', message: 'M' }],
  ['git_show', { revision: 'HEAD' }],
  ['git_show', { revision: 'HEAD~1' }],
  ['git_show_file', { path: 'a.txt' }],
  ['git_blame', { path: 'a.txt', end_line: 2 }],
  ['git_branch', { branch_type: 'all' }],
  ['git_list', { kind: 'tags' }],
  ['git_list', { kind: 'reflog' }],
  ['git_draft_commit_message'],
];

const readAll = (server) => Promise.all(READS.map((call) => server.ok(...call)));

function busyRepository() {
  const repo = diverged();
  repo.git('tag', 'v1');
  repo.write({ 'é.txt': `\n${numbered(3)}` });
  repo.git('add', '.');
  repo.write({ 'a.txt': 'one\nmain\nTHREE\n', 'é.txt': `\n${numbered(4)}`, 'new/x': '' });
  return repo;
}

test('no argument can become an option', async () => {
  const repo = busyRepository();
  repo.git('remote', 'add', 'origin', repo.clone('--bare').path);
  const server = await serve(repo, { args: ['--allow-remote'] });
  const option = '--output=f';
  const calls = [
    ['git_diff', { target: option }],
    ['git_diff', { target: ` ${option}` }],
    ['git_show', { revision: option }],
    ['git_show_file', { path: 'a.txt', revision: option }],
    ['git_blame', { path: 'a.txt', revision: option }],
    ['git_blame', { path: option }],
    ['git_log', { revision: option }],
    ['git_log', { end_timestamp: option }],
    ['git_branch', { contains: option }],
    ['git_list', { kind: 'reflog', ref: option }],
    ['git_add', { files: ['--all'] }],
    ['git_checkout', { branch_name: '--force' }],
    ['git_create_branch', { branch_name: '-D', base_branch: 'topic' }],
    ['git_create_branch', { branch_name: 'x', base_branch: '--force' }],
    ['git_rename_branch', { branch_name: 'topic', new_name: '-f' }],
    ['git_delete_branch', { branch_name: '-r' }],
    ['git_tag', { name: '-d', revision: 'v1' }],
    ['git_restore', { paths: ['.'], source: option, discard: true }],
    ['git_merge', { revision: '--abort' }],
    ['git_rebase', { upstream: '--exec=touch f' }],
    ['git_cherry_pick', { revisions: ['topic', option] }],
    ['git_fetch', { remote: '--upload-pack=touch f' }],
    ['git_pull', { branch: '--upload-pack=touch f' }],
    ['git_push', { tag: '--mirror' }],
    ['git_commit', { message: 'a\0b' }],
  ];
  const state = () => repo.git('status', '--porcelain') + repo.git('for-each-ref');
  const before = state();
  for (const call of calls) expect(await server.refused(...call)).not.toContain('unexpectedly');
  expect(state()).toBe(before);
});

test("reads run no program that the repository's config names, and leave the index alone", async () => {
  const repo = busyRepository();
  const tools = at(temporaryDirectory());
  const program = tools.script('program', `echo "$@" >> "${tools.path}/ran"; cat`);
  const signed = repo
    .git('cat-file', 'commit', 'HEAD')
    .replace('\n\n', '\ngpgsig -----BEGIN PGP SIGNATURE-----\n\n');
  repo.git('update-ref', 'HEAD', repo.run(['hash-object', '-wt', 'commit', '--stdin'], { input: signed }));
  repo.write({ 'same.txt': 'same\n' });
  repo.git('add', 'same.txt');
  utimesSync(join(repo.path, 'same.txt'), 1, 1);
  const server = await serve(repo);
  const expected = await readAll(server);

  // Changed after the first calls, so that nothing remembered can vouch for it.
  repo.write({ '.git/info/attributes': '* diff=x filter=x\né.txt filter=Y.z\nsame.txt filter=included\n' });
  repo.script('.git/hooks/post-index-change', program);
  const keys =
    'core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv filter.x.clean filter.Y.z.process gpg.program';
  for (const key of keys.split(' ')) repo.git('config', key, program);
  for (const key of ['log.showSignature', 'filter.x.required']) repo.git('config', key, 'true');
  const index = () =>
    statSync(join(repo.path, '.git/index')).ino + readFileSync(join(repo.path, '.git/index'), 'hex');
  const before = index();
  expect(await readAll(server)).toEqual(expected);

  repo.git('config', 'include.path', 'more');
  await server.ok('git_status');
  repo.write({ '.git/more': `[filter "included"]\nclean = ${program}\n` });
  expect(await readAll(server)).toEqual(expected);
  expect(tools.has('ran')).toBe(false);
  expect(index()).toBe(before);
});

test("the user's config and environment change no result, but their own filters still apply", async () => {
  const repo = busyRepository();
  const expected = await readAll(await serve(repo));
  const config = `
    [color]
    ui = always
    diff = always
    branch = always
    status = always
    [column]
    ui = always
    [core]
    quotePath = true
    pager = false
    [status]
    short = true
    relativePaths = false
    aheadBehind = false
    showStash = true
    renames = false
    showUntrackedFiles = no
    [diff]
    noprefix = true
    mnemonicPrefix = true
    context = 0
    relative = true
    srcPrefix = old/
    external = false
    suppressBlankEmpty = true
    orderFile = missing
    [log]
    date = relative
    decorate = full
    showRoot = false
    abbrevCommit = true
    showSignature = true
    [format]
    pretty = oneline
    [grep]
    patternType = fixed
    [blame]
    showEmail = true
    ignoreRevsFile = .git-blame-ignore-revs
    [branch]
    sort = -refname
    [i18n]
    logOutputEncoding = UTF-16
    [filter "lower"]
    clean = tr A-Z a-z`;
  const env = {
    HOME: temporaryDirectory({ '.gitconfig': config }),
    LC_ALL: 'de_DE.UTF-8',
    LANGUAGE: 'de',
    GIT_DIR: join(repository().path, '.git'),
    GIT_DIFF_OPTS: '-u0',
    GIT_GLOB_PATHSPECS: '1',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'core.sshCommand',
    GIT_CONFIG_VALUE_0: 'false',
  };
  const server = await serve(repo, { env });
  expect(await readAll(server)).toEqual(expected);
  repo.write({ '.git/info/attributes': 'a.txt filter=lower\n' });
  expect(await server.ok('git_diff_unstaged')).not.toContain('a.txt');
});

test('a blame skips the commits that the config lists, and goes without a list that is broken', async () => {
  const repo = repository();
  const first = repo.head();
  const formatting = repo.commit('Format', { 'a.txt': 'one \ntwo\nthree\n' });
  repo.git('config', 'blame.ignoreRevsFile', 'skipped');
  const server = await serve(repo);
  for (const [skipped, blamed] of [
    [formatting, first],
    ['not an id', formatting],
  ]) {
    repo.write({ skipped });
    const { lines } = (await server.call('git_blame', { path: 'a.txt' })).structuredContent;
    expect(lines[0].hash).toBe(blamed);
  }
});

test('a config that forbids a call is explained', async () => {
  const repo = repository();
  repo.git('config', 'tag.gpgSign', 'true');
  expect(await (await serve(repo)).refused('git_tag', { name: 'v1' })).toContain('takes a "message"');
});

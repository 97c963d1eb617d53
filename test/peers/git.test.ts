import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { outcomeOf, startBoth } from './side-by-side.ts';

const DATE = '1767319445 +0100';
const ENV = { GIT_CONFIG_NOSYSTEM: '1', GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE };

const git = (cwd, command) =>
  execFileSync('git', command.split(' '), { cwd, env: { PATH: process.env.PATH, ...ENV }, encoding: 'utf8' });

/** Two commits, a branch and a tag, with a staged, an unstaged and an untracked change. */
function repository() {
  const root = temporaryDirectory({ 'a.txt': 'one\ntwo\n', 'd/b.txt': 'b\n', '.gitignore': '*.env\n' });
  const run = (...commands) => commands.map((command) => git(root, command));
  run(
    'init -q -b main',
    'config user.name Ann',
    'config user.email ann@example.com',
    'add .',
    'commit -m First',
  );
  run('branch side', 'tag v1');
  writeFiles(root, { 'a.txt': 'one\ntwo\nthree\n', 'new.env': 'tracked\n' });
  run('add -f .', 'commit -m Second -m Body');
  writeFiles(root, { 'a.txt': 'two\nthree\n', 'd/b.txt': 'café\n', 'untracked.txt': 'u\n' });
  run('add d');
  return root;
}

async function start(folder = '.') {
  const roots = [repository(), repository()];
  const servers = await startBoth('git', (side) => ['-r', join(roots[side], folder)], ENV);
  const call = (tool, args) =>
    Promise.all(
      servers.map((server, side) => server.call(tool, { repo_path: roots[side], ...args }).then(outcomeOf)),
    );
  return { roots, call };
}

const stateOf = (root) =>
  ['status -sb', 'branch --format=%(refname)%(tree)%(subject)', 'ls-files -s'].map((command) =>
    git(root, command),
  );
const only = (pattern) => (text) => text.match(pattern).map((line) => line.trim());
const withoutHints = (text) => text.replaceAll(/^ {2}\(use .*\n/gm, '').trim();
const withoutUntracked = (text) => text.replace(/^\[Untracked.*\n/m, '');
const logFacts = only(/^(Commit: \w+|Author: Ann|Date: .*|Message: .*| *Body)/gm);

/** Each call, and the part of its result that must be the same if not all of it is. */
const CALLS = [
  ['git_status', {}, withoutHints],
  ['git_diff_unstaged', {}, withoutUntracked],
  ['git_diff_staged', { context_lines: 0 }],
  ['git_diff', { target: 'side' }, withoutUntracked],
  ['git_log', {}, logFacts],
  ['git_log', { max_count: 1, start_timestamp: '2026-01-01' }, logFacts],
  ['git_log', { start_timestamp: '2026-06-01' }],
  ['git_show', { revision: 'HEAD' }, only(/\b[\da-f]{40}\b|^Author: .*|^(?!---|\+\+\+)[-+@].*/gm)],
  ['git_show', { revision: 'HEAD:d/b.txt' }],
  ['git_show', { revision: 'HEAD:' }],
  ['git_branch', { branch_type: 'local' }],
  ['git_branch', { branch_type: 'remote' }],
  ['git_branch', { branch_type: 'all', not_contains: 'HEAD' }],
  ['git_reset', {}],
  ['git_add', { files: ['a.txt', 'd'] }, only(/^.*/)],
  ['git_commit', { message: 'Third' }, only(/^Changes committed successfully with hash (?=[\da-f]{40}$)/)],
  ['git_create_branch', { branch_name: 'one' }],
  ['git_create_branch', { branch_name: 'two', base_branch: 'side' }],
  ['git_checkout', { branch_name: 'two' }],
];

test('the same calls give the same results and leave the same repository', async () => {
  const { roots, call } = await start();
  for (const [tool, args, compared = (text) => text] of CALLS) {
    const [theirs, ours] = await call(tool, args);
    expect(theirs).not.toMatch(/^Error/);
    expect(compared(ours), tool).toEqual(compared(theirs));
    expect(stateOf(roots[1]), tool).toEqual(stateOf(roots[0]));
  }
});

test('the differences are those in docs/migrating.md', async () => {
  const { roots, call } = await start();
  const expectOutcomes = async (tool, args, ...expected) =>
    expect(await call(tool, args)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));

  await expectOutcomes(
    'git_log',
    {},
    /Author: Ann\n.*\nMessage: Second\n\nBody/,
    /Ann <ann@example.com>.*\n {4}Body/s,
  );
  await expectOutcomes('git_log', { max_count: 0 }, /^Commit history:\n$/, /First/);
  await expectOutcomes('git_log', { end_timestamp: 'whenever' }, /First/, /^Error/);
  await expectOutcomes(
    'git_show',
    { revision: 'HEAD' },
    /^commit .*\+\+\+ b\/a.txt/s,
    /^Commit: .*\+\+\+ a.txt/s,
  );
  await expectOutcomes('git_show', { revision: 'HEAD^{tree}' }, /a.txt/, /^Error/);
  await expectOutcomes(
    'git_diff',
    { target: 'nothing' },
    /^Error: Error executing tool git_diff: Ref/,
    /^Error: Revision/,
  );
  await expectOutcomes('git_add', { files: ['*.txt'] }, /^Files staged/, /^Error.*literal/s);
  await expectOutcomes('git_add', { files: ['.'] }, /^No changes were staged/, /^Files staged/);
  await call('git_commit', { message: 'Third' });
  await expectOutcomes(
    'git_checkout',
    { branch_name: 'v1' },
    /^HEAD is now detached at/,
    /^HEAD is detached at/,
  );
  await expectOutcomes('git_create_branch', { branch_name: 'here' }, /^Error.*detached/, /^Created/);
  for (const root of roots) writeFiles(root, { 'new.env': 'the only copy\n' });
  await expectOutcomes('git_checkout', { branch_name: 'main' }, /^Switched/, /^Error.*new.env/s);
  expect(await (await start('d')).call('git_status')).toEqual(
    [/^Repository status/, /outside the allowed/].map((pattern) => expect.stringMatching(pattern)),
  );
});

import { chmodSync, lstatSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { needs } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdIn } from '../../helpers/undo.ts';
import { at, numbered, repository, serve } from '../../repository.ts';
import { stateOf } from '../../state.ts';

// Random calls on random repositories. After each call, every ignored file and submodule edit is still on disk, and
// git_undo brings back the exact state before it. .ci/git-versions runs more seeds, on other versions of git.

const FIRST_SEED = Number(process.env.GIT_FIRST_SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.GIT_SEEDS ?? 3) }, (_, index) => FIRST_SEED + index);
const CALLS_PER_SEED = 20;

const ODD_NAMES = process.platform === 'win32' ? ["src/é 'q'.txt", '!odd'] : ['src/é "q".txt', ':odd'];

/** `dir` and `dir/x` clash as file and folder, and some branches track what is ignored. */
const PATHS = ['a.txt', 'b.txt', 'dir', 'dir/x', ...ODD_NAMES, '.env', 'build/out'];
const IGNORED = /^(\.env|build\/)/;
const BRANCHES = ['main', 'one', 'two'];
const CONFIG = [
  ['submodule.recurse', 'true'],
  ['rebase.autoStash', 'true'],
  ['merge.autoStash', 'true'],
  ['rebase.backend', 'apply'],
  ['merge.conflictStyle', 'diff3'],
  ['status.showUntrackedFiles', 'no'],
  ['diff.ignoreSubmodules', 'all'],
  ['diff.noprefix', 'true'],
  ['core.commentChar', ';'],
  ['core.logAllRefUpdates', 'false'],
  ['core.splitIndex', 'true'],
  ['color.ui', 'always'],
  ['rebase.updateRefs', 'true'],
  ['fetch.prune', 'true'],
  ['diff.renames', 'false'],
  ['core.untrackedCache', 'true'],
];

function randomness(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat(2 ** 20)), { seed, numRuns: 3000 });
  const below = (limit) => numbers.pop() % limit;
  return {
    below,
    pick: (items) => items[below(items.length)],
    unique: () => `content ${numbers.length} ${below(1e6)}\n`,
  };
}

function edit(repo, random, paths) {
  const path = random.pick(paths);
  const file = join(repo.path, path);
  if (path === 'dir/x' && !lstatSync(dirname(file), { throwIfNoEntry: false })?.isDirectory())
    rmSync(dirname(file), { force: true });
  rmSync(file, { recursive: true, force: true });
  mkdirSync(dirname(file), { recursive: true });
  const kind = random.below(10);
  if (kind === 0) return path;
  if (kind === 1) symlinkSync(random.unique().trim(), file);
  else repo.write({ [path]: numbered(random.below(2) * 9) + random.unique() });
  if (kind === 2) chmodSync(file, 0o755);
  return path;
}

function randomRepository(random) {
  const library = repository();
  const versions = [library.head(), library.commit('Next', { 'a.txt': 'next\n' })];
  const repo = repository({
    'a.txt': numbered(9),
    'b.txt': 'b\n',
    'dir/x': 'x\n',
    'notes/mine': '',
    'notes/quiet': '',
  });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', library.path, 'lib');
  repo.commit('Add lib');
  const [base, lib] = [repo.head(), at(join(repo.path, 'lib'))];
  for (const branch of BRANCHES.toReversed()) {
    repo.git('checkout', '--quiet', '-B', branch, base);
    for (let count = 0; count < 2; count++) {
      lib.git('checkout', '--quiet', random.pick(versions));
      for (let edits = 0; edits < 2; edits++)
        edit(repo, random, branch === 'main' ? PATHS.slice(0, -2) : PATHS);
      repo.commit(`#${count} on ${branch}`);
    }
  }
  repo.git('tag', '--message=Release', 'v1', 'one');
  const remote = repo.clone('--bare');
  repo.git('remote', 'add', 'origin', remote.path);
  repo.write({ '.git/info/exclude': '.env\nbuild/\n' });
  for (const setting of CONFIG.filter(() => random.below(3) === 0)) repo.git('config', ...setting);
  if (random.below(2)) lib.write({ 'a.txt': random.unique() });
  if (random.below(3) === 0) repo.git('pack-refs', '--all');
  if (random.below(4) === 0) repo.git('update-index', '--assume-unchanged', 'notes/quiet');
  if (random.below(4) === 0) {
    for (const key of ['clean', 'smudge']) repo.git('config', `filter.same.${key}`, 'cat');
    repo.write({ '.git/info/attributes': 'a.txt filter=same\n' });
  }
  return repo;
}

function randomCall({ pick, below }, { operation }) {
  const revision = () => pick([...BRANCHES, 'one', 'two', 'HEAD~1', 'one~1', 'v1']);
  const paths = () => [pick([...PATHS, '.', '.', '.'])];
  const tool =
    { MERGE_HEAD: 'git_merge', CHERRY_PICK_HEAD: 'git_cherry_pick', REVERT_HEAD: 'git_revert' }[
      operation[0]
    ] ?? 'git_rebase';
  if (operation.length > 0 && below(5) > 0) {
    return pick([
      ['git_add', { files: ['.'] }],
      [tool, { action: 'continue' }],
      [tool, { action: pick(['abort', 'abort', 'skip']) }],
    ]);
  }
  return pick([
    ['git_add', { files: paths() }],
    ['git_commit', { message: 'Work', amend: below(3) === 0 }],
    ['git_commit', { message: 'Some', files: paths() }],
    ['git_reset', { paths: paths() }],
    ['git_reset', { target: revision(), mode: pick(['soft', 'mixed', 'hard']) }],
    ['git_reset', { mode: 'hard' }],
    ['git_restore', { paths: paths(), source: revision(), staged: below(2) === 0, discard: true }],
    ['git_restore', { paths: paths(), discard: true }],
    ['git_checkout', { branch_name: revision() }],
    ['git_checkout', { branch_name: `new${below(3)}`, create: true, base_branch: revision() }],
    ['git_stash', { include_untracked: below(2) === 0 }],
    ['git_stash', { include_untracked: true, paths: paths() }],
    ['git_stash', { action: pick(['pop', 'apply', 'drop']) }],
    ['git_merge', { revision: revision(), squash: below(4) === 0 }],
    ['git_rebase', { upstream: revision() }],
    [
      'git_rebase',
      {
        steps: [
          { commit: 'HEAD', action: 'pick' },
          { commit: 'HEAD~1', action: pick(['pick', 'drop', 'squash']) },
        ],
      },
    ],
    ['git_cherry_pick', { revisions: [pick([revision(), 'main..two'])] }],
    ['git_revert', { revisions: [revision()] }],
    ['git_pull', { branch: pick(BRANCHES), mode: pick(['merge', 'rebase']) }],
    pick([
      ['git_delete_branch', { branch_name: pick(BRANCHES), force: true }],
      ['git_rename_branch', { branch_name: pick(BRANCHES), new_name: 'renamed' }],
      ['git_tag', { name: 'v1', action: pick(['create', 'delete']) }],
    ]),
  ]);
}

test.each(SEEDS)(
  'no call loses uncommitted work, and each can be undone and redone (seed %i)',
  { timeout: 180_000 },
  async (seed) => {
    needs('symbolic links');
    const random = randomness(seed);
    const repo = randomRepository(random);
    const server = await serve(repo, { args: ['--allow-remote'] });
    const newestStep = async () => (await server.ok('git_undo')).split(' ', 1)[0];
    const history = [];

    for (let count = 0; count < CALLS_PER_SEED; count++) {
      for (let edits = random.below(3); edits > 0 && random.below(2); edits--) {
        const path = edit(repo, random, PATHS);
        if (!IGNORED.test(path) && random.below(3) === 0) await server.call('git_add', { files: [path] });
      }
      const [before, previous] = [stateOf(repo), await newestStep()];
      const call = randomCall(random, before);
      const { text } = await server.call(...call);
      history.push(`${JSON.stringify(call)}: ${text.split('\n', 1)[0]}`);
      const story = `${history.join('\n')}\n${text}\n`;
      expect(text, story).not.toContain('unexpectedly');

      const after = stateOf(repo);
      const isTracked = (path) => before.index.split('\n').some((line) => line.endsWith(`\t${path}`));
      for (const [path, content] of Object.entries(before.files)) {
        const isIgnored = IGNORED.test(path) && !isTracked(path);
        if (isIgnored || (path.startsWith('lib/') && content.includes('content')))
          expect(after.files[path], story + path).toBe(content);
      }

      const step = await newestStep();
      if (step !== previous) {
        if (random.below(8) === 0) repo.git('gc', '--quiet', '--prune=now');
        const undone = await server.call('git_undo', { id: 'last' });
        expect(stateOf(repo), story + undone.text).toEqual(before);
        const redone = await server.call('git_undo', { id: await newestStep() });
        expect(stateOf(repo), `${story}Redo: ${redone.text}`).toEqual(after);
      } else expect(after, story).toEqual(before);
    }
    repo.git('fsck', '--no-dangling');
  },
);

const HOOKS = ['post-checkout', 'post-merge', 'post-commit', 'post-rewrite'];

/** Does one thing as another person would, and returns a check that it is still there. */
function act(repo, random) {
  const [kind, text] = [random.below(5), random.unique()];
  const name = `theirs-${text.replaceAll(/\D/g, '')}`;
  if (kind === 0) {
    repo.git(random.pick(['tag', 'branch']), name);
    return () => repo.git('for-each-ref').includes(name);
  }
  if (kind === 1 && stateOf(repo).operation.length === 0) {
    repo.git('commit', '--quiet', '--allow-empty', '--only', `--message=${name}`);
    return () => repo.git('log', '--format=%s').includes(name);
  }
  const path = random.pick(['notes/mine', 'notes/quiet', 'a.txt', 'b.txt', name]);
  rmSync(join(repo.path, path), { force: true });
  repo.write({ [path]: text });
  if (kind === 2) repo.git('add', '--', path);
  return () => repo.has(path) && repo.read(path) === text;
}

test.each(SEEDS)(
  'an undo is whole or refused, and keeps what others did during and after its step (seed %i)',
  { timeout: 180_000 },
  async (seed) => {
    needs('symbolic links');
    needs('POSIX signals');
    const random = randomness(seed + 1000);
    const repo = randomRepository(random);
    const start = () => serve(repo, { args: ['--allow-remote'] });
    const history = [];
    let server = await start();

    for (let count = 0; count < CALLS_PER_SEED / 2; count++) {
      if (random.below(2)) edit(repo, random, PATHS.slice(0, -2));
      const previous = await server.ok('git_undo');
      const call = randomCall(random, stateOf(repo));
      // These go on after a hook, and git itself would then trip over the other's work.
      const hooks = /rebase|pull|pick|revert|stash/.test(call[0]) || call[1].amend ? [] : HOOKS;
      const checks = [];
      const { reply, wasHeld } = await holdIn(repo, hooks, server, call, async () => {
        if (random.below(3) === 0) {
          await server.process.stop('SIGKILL');
          server = await start();
        }
        checks.push(act(repo, random));
      });
      if (!wasHeld) checks.push(act(repo, random));
      history.push(
        `${JSON.stringify(call)}, ${wasHeld ? 'held' : 'ended'}: ${reply?.text ?? 'killed'}\n${checks}`,
      );
      if ((await server.ok('git_undo')) === previous) continue;

      const [before, kept] = [stateOf(repo), checks.filter((check) => check())];
      repo.write({ '.git/index.lock': '' });
      setTimeout(() => rmSync(join(repo.path, '.git/index.lock')), random.below(100));
      const undone = await server.call('git_undo', { id: 'last' });
      await expect.poll(() => repo.has('.git/index.lock')).toBe(false);
      const story = `${history.join('\n')}\n${undone.text}`;
      if (undone.isError)
        expect([undone.text, stateOf(repo)], story).toEqual([
          expect.stringMatching(/^No(thing| file) was changed/),
          before,
        ]);
      for (const check of kept) expect(check(), story).toBe(true);
    }
    repo.git('fsck', '--no-dangling');
  },
);

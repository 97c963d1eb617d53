import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '@plumbline-mcp/kit';
import type { Repository } from '../../domain/access/repository.ts';
import type { StepWriter } from '../../domain/changing/step.ts';
import { bytesOf } from '../../domain/guard/disk.ts';
import type { Step } from './journal.ts';
import { differing, OPERATION_FILES, type RefsSnapshot } from './snapshot.ts';

// The part of an undo that concerns refs, HEAD, stashes, branch settings and an operation in progress.

export const movesHead = ({ before, after }: Step): boolean =>
  before.branch !== after.branch || before.commit !== after.commit;

/** What has changed since the step, such that undoing it would lose that change. */
export async function laterChanges(
  repo: Repository,
  step: Step,
  now: RefsSnapshot,
  isResumed: boolean,
): Promise<string[]> {
  const { before, after } = step;
  const [earlier, left, current] = [new Map(before.refs), new Map(after.refs), new Map(now.refs)];
  const moved = differing(before.refs, after.refs);
  const reasons = moved
    .filter((name) => current.get(name) !== left.get(name) && current.get(name) !== earlier.get(name))
    .map((name) => `${name} has moved`);
  const changesOperation = differing(before.operation, after.operation).length > 0;
  const isBack =
    isResumed && now.commit === before.commit && [before.branch, after.branch].includes(now.branch);
  if ((movesHead(step) || changesOperation) && !isBack) {
    if (now.branch !== after.branch || now.commit !== after.commit) reasons.push('HEAD has moved');
    if (differing(now.operation, after.operation).length > 0)
      reasons.push('a merge, rebase, cherry-pick or revert has begun or moved on');
  }
  // The files that come back belong to the commit that the branch had then.
  const returnsTo =
    before.branch !== after.branch && before.branch ? `refs/heads/${before.branch}` : undefined;
  if (returnsTo && !moved.includes(returnsTo) && current.get(returnsTo) !== before.commit)
    reasons.push(`${returnsTo} has moved`);

  const listing = await repo.query(['for-each-ref', '--format=%(refname) %(worktreepath)', 'refs/heads']);
  for (const [, name = '', folder] of listing.matchAll(/^([^ ]+) (.+)$/gm)) {
    const isExpected =
      name === `refs/heads/${now.branch}`
        ? now.branch === after.branch || isBack
        : folder === step.worktree?.path;
    if (!isExpected && (moved.includes(name) || name === returnsTo))
      reasons.push(`${name} is checked out in ${folder}`);
  }
  return reasons;
}

/** The refs that an undo of the step reads or writes. */
export const refsOf = ({ before, after }: Step): string[] => [
  ...[...before.refs, ...after.refs].map(([name]) => name),
  ...(before.branch ? [`refs/heads/${before.branch}`] : []),
  ...(before.stashes.length + after.stashes.length > 0 ? ['refs/stash'] : []),
];

export async function restoreRefs(
  repo: Repository,
  git: StepWriter,
  step: Step,
  now: RefsSnapshot,
): Promise<void> {
  const { before, after, tags = [] } = step;
  for (const [, text] of tags)
    await repo.query(['hash-object', '-w', '-t', 'tag', '--literally', '--stdin'], { input: bytesOf(text) });
  const reason = ['-m', `undo: ${step.summary}`];
  const [earlier, current] = [new Map(before.refs), new Map(now.refs)];
  const moved = differing(before.refs, after.refs).filter((name) => current.get(name) !== earlier.get(name));
  // Deletions go first and apart, since a/b cannot be made while a exists.
  for (const commands of [
    moved.filter((name) => !earlier.has(name)).map((name) => `delete ${name} ${current.get(name)}\n`),
    moved
      .filter((name) => earlier.has(name))
      .map((name) => `update ${name} ${earlier.get(name)} ${current.get(name) ?? ''}\n`),
  ]) {
    if (commands.length > 0)
      await git.run(['update-ref', ...reason, '--no-deref', '--stdin'], {
        writes: 'refs',
        input: commands.join(''),
      });
  }
  if (before.branch && before.branch !== after.branch)
    await git.run(['symbolic-ref', ...reason, 'HEAD', `refs/heads/${before.branch}`], { writes: 'refs' });
  else if (!before.branch && before.commit && movesHead(step))
    await git.run(['update-ref', ...reason, '--no-deref', 'HEAD', before.commit], { writes: 'refs' });

  for (const key of differing(before.config, after.config))
    await git.attempt(['config', '--local', '--unset-all', key], { writes: 'refs' });
  for (const [key, value] of before.config ?? []) {
    if (/^(branch\.|remote\..*\.(url|fetch)$)/.test(key))
      await git.run(['config', '--local', '--add', key, value], { writes: 'refs' });
  }
  if (refsOf(step).includes('refs/stash')) await restoreStashes(git, step, now.stashes);
  if (differing(before.operation, after.operation).length > 0) restoreOperation(repo.layout.gitDir, before);
}

/** Takes back the step's change to the list, and keeps the stashes made since. */
async function restoreStashes(git: StepWriter, { before, after }: Step, current: string[]): Promise<void> {
  const isUntouched = current.join() === after.stashes.join();
  const later = isUntouched
    ? []
    : current.filter((stash) => ![...before.stashes, ...after.stashes].includes(stash));
  const earlier = before.stashes.filter((stash) => current.includes(stash) || !after.stashes.includes(stash));
  const [have, want] = [[...current], [...later, ...earlier]];
  while (have.length > 0 && have.at(-1) === want.at(-1)) {
    have.pop();
    want.pop();
  }
  for (const _ of have) await git.run(['stash', 'drop', '--quiet'], { writes: 'refs' });
  for (const stash of want.reverse()) {
    const [id = '', ...message] = stash.split(' ');
    await git.run(['stash', 'store', `--message=${message.join(' ')}`, id], { writes: 'refs' });
  }
}

function restoreOperation(gitDir: string, { operation }: RefsSnapshot): void {
  for (const name of OPERATION_FILES) rmSync(join(gitDir, name), { recursive: true, force: true });
  for (const [name, text] of operation) {
    const path = join(gitDir, name);
    // A repository from elsewhere may come with a forged record.
    if (!OPERATION_FILES.some((allowed) => isInside(join(gitDir, allowed), path))) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, 'latin1');
  }
}

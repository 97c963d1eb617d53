import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { excerpt, UserError } from '@plumbline-mcp/kit';
import { asText } from '../../domain/access/arguments.ts';
import { contentOf } from '../../domain/access/layouts.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import { findObject, resolveCommit, short } from '../../domain/reading/head.ts';

// Turns a caller's steps into the to-do list of `git rebase --interactive`. The list and the new messages are stored as
// blobs, so only object ids ever reach a shell, and a rebase that stops can be continued by any git.

export const STEP_ACTIONS = ['pick', 'reword', 'edit', 'squash', 'fixup', 'drop'] as const;

export interface RebaseStep {
  commit: string;
  action: (typeof STEP_ACTIONS)[number];
  message?: string | undefined;
}

const REWORD = 'git commit --quiet --amend --only --allow-empty --cleanup=whitespace --file=-';

const folds = ({ action }: RebaseStep): boolean => action === 'squash' || action === 'fixup';

const refuse = (reason: string): UserError => new UserError(`Nothing was changed: ${reason}`);

/** The base (undefined for the root), and a sequence editor that writes the list. */
export async function planRebase(repo: Repository, given: RebaseStep[], upstream: string | undefined) {
  const steps: RebaseStep[] = [];
  for (const step of given) {
    const commit = await resolveCommit(repo, step.commit);
    if (steps.some((other) => other.commit === commit))
      throw refuse(`${excerpt(step.commit)} is in two steps. Name it once.`);
    if (step.action === 'reword' && !step.message?.trim()) throw refuse('"reword" needs a "message".');
    if (/drop|edit/.test(step.action) && step.message) throw refuse(`"${step.action}" takes no "message".`);
    steps.push({ ...step, commit });
  }
  const base = upstream ?? (await baseOf(repo, steps));
  const range = base ? ['--cherry-pick', '--right-only', `${base}...HEAD`] : ['HEAD'];
  const history = await repo.list(
    ['rev-list', '--reverse', '--topo-order', '--parents', ...range, '--'],
    NEWLINE,
  );
  const merge = history.find((line) => line.split(' ').length > 2);
  if (merge) throw refuse(`the merge ${short(merge)} would be flattened. Name only commits after it.`);
  const commits = history.map((line) => line.split(' ')[0] ?? '');
  const stranger = steps.find(({ commit }) => !commits.includes(commit));
  if (stranger)
    throw refuse(
      `${short(stranger.commit)} is not among the commits of this branch that would be rebased. git_log lists them.`,
    );

  const todo = steps.filter(({ action }) => action === 'drop').map(({ commit }) => `drop ${commit}`);
  const store = (input: string) => repo.query(['hash-object', '-w', '--stdin'], { input });
  for (const group of arrange(commits, steps)) {
    todo.push(...group.map((step) => `${step.action === 'reword' ? 'pick' : step.action} ${step.commit}`));
    const message = group.findLast((step) => step.message?.trim())?.message;
    if (message) todo.push(`exec git cat-file blob ${await store(asText('message', message))} | ${REWORD}`);
  }
  return { base, editor: `git cat-file blob ${await store(`${todo.join('\n')}\n`)} >` };
}

/** The parent of the oldest commit that the steps change. */
async function baseOf(repo: Repository, steps: RebaseStep[]): Promise<string | undefined> {
  const first = steps.find(({ action }) => action !== 'drop');
  const changed = steps.map(({ commit }) => commit);
  const foldedInto = first && folds(first) && (await findObject(repo, `${first.commit}^`));
  const oldest = await repo.query([
    'merge-base',
    '--octopus',
    'HEAD',
    ...changed,
    ...(foldedInto ? [foldedInto] : []),
  ]);
  return findObject(repo, `${oldest}^`);
}

/** The new commits, each as the steps that make it. Named commits trade places, and the others keep theirs. */
function arrange(commits: string[], steps: RebaseStep[]): RebaseStep[][] {
  const kept = steps.filter(({ action }) => action !== 'drop');
  const named = new Set(steps.map(({ commit }) => commit));
  const [first] = kept;
  if (first && folds(first)) {
    const parent = commits.slice(0, commits.indexOf(first.commit)).findLast((commit) => !named.has(commit));
    if (!parent)
      throw refuse(
        `there is no earlier commit to ${first.action} ${short(first.commit)} into. Start with a "pick".`,
      );
    kept.unshift({ commit: parent, action: 'pick' });
    named.add(parent);
  }
  const groups: RebaseStep[][] = [];
  for (const step of kept) {
    if (folds(step)) groups.at(-1)?.push(step);
    else groups.push([step]);
  }
  const leaders = new Set(groups.map(([leader]) => leader?.commit));
  return commits.flatMap((commit): RebaseStep[][] => {
    if (leaders.has(commit)) return groups.splice(0, 1);
    return named.has(commit) ? [] : [[{ commit, action: 'pick' }]];
  });
}

/** Whether the rebase stopped because a new message was refused. */
export const isRewordRefused = (messages: string): boolean =>
  /execution failed: git cat-file blob/.test(messages);

/** When a commit is skipped, its new message must not land on the commit before it. Says whether one was dropped. */
export function forgetRewordOfSkipped({ layout }: Repository): boolean {
  const [todoFile, doneFile] = [
    join(layout.gitDir, 'rebase-merge/git-rebase-todo'),
    join(layout.gitDir, 'rebase-merge/done'),
  ];
  const [next = '', ...rest] = (contentOf(todoFile) ?? '').split('\n');
  const isDropped = next.endsWith(REWORD) && /(^|\n)(pick|exec) .*\n$/.test(contentOf(doneFile) ?? '');
  if (isDropped) writeFileSync(todoFile, rest.join('\n'));
  return isDropped;
}

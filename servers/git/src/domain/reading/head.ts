import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { counted, excerpt, UserError } from '@plumbline-mcp/kit';
import { asRevision } from '../access/arguments.ts';
import { contentOf } from '../access/layouts.ts';
import type { Repository } from '../access/repository.ts';
import { ignoreGitFailure } from '../git/failure.ts';
import { askForId, plainBranch, readRef, usesReftable } from './refs.ts';

export interface Head {
  /** Undefined when HEAD is detached. */
  branch: string | undefined;
  /** Undefined before the first commit. */
  commit: string | undefined;
}

export const short = (id: string): string => id.slice(0, 10);

export async function readHead(repo: Repository): Promise<Head> {
  const branch = plainBranch(repo);
  if (branch) return { branch, commit: await readRef(repo, `refs/heads/${branch}`) };
  const [ref, commit] = await Promise.all([
    repo.query(['symbolic-ref', 'HEAD']).catch(ignoreGitFailure),
    findObject(repo, 'HEAD'),
  ]);
  return { branch: ref?.replace(/^refs\/heads\//, ''), commit };
}

export async function describeHead(repo: Repository): Promise<string> {
  const { branch, commit } = await readHead(repo);
  if (!commit) return `HEAD is on branch '${branch}', which has no commits yet.`;
  const subject = await repo.query(['log', '-1', '--format=%s', commit, '--']);
  const place = branch ? `on branch '${branch}'` : 'detached';
  return `HEAD is ${place} at ${short(commit)} (${excerpt(subject)}).`;
}

/** The id of what `name` stands for, if there is such a thing. */
export function findObject(repo: Repository, name: string): Promise<string | undefined> {
  const branch = /^HEAD(\^\{commit\})?$/.test(name) && plainBranch(repo);
  return branch ? readRef(repo, `refs/heads/${branch}`) : askForId(repo, name);
}

/** Names the commit behind a tag too. A search such as `:/typo` would take the suffix for part of its text. */
export const asCommit = (revision: string): string =>
  revision.startsWith(':/') ? revision : `${revision}^{commit}`;

export async function resolveCommit(repo: Repository, given: string): Promise<string> {
  const commit = await findObject(repo, asCommit(asRevision(given)));
  if (commit) return commit;
  throw await unknownRevision(repo, given);
}

export const isShallow = (repo: Repository): boolean => existsSync(join(repo.layout.commonDir, 'shallow'));

export const SHALLOW_NOTICE =
  '[The clone is shallow: its oldest commits are credited with everything that came before them.]';

export async function unknownRevision(repo: Repository, given: string): Promise<UserError> {
  const advice = (await findObject(repo, 'HEAD'))
    ? `${isShallow(repo) ? 'The clone is shallow, so older commits are missing. ' : ''}git_branch, git_list and git_log show what there is.`
    : 'The current branch has no commits yet; make one with git_commit.';
  return new UserError(`Revision '${excerpt(given)}' does not name a commit. ${advice}`, { notFound: true });
}

export type Operation = 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am' | 'bisect';

/** What git has begun and not finished. It has no command that says so in a form for programs. */
export async function operationIn(repo: Repository): Promise<Operation | undefined> {
  const { gitDir } = repo.layout;
  const has = (name: string): boolean => existsSync(join(gitDir, name));
  const hasRef = async (name: string) => (usesReftable(repo) ? await findObject(repo, name) : has(name));
  if (has('rebase-apply/applying')) return 'am';
  if (has('rebase-merge') || has('rebase-apply')) return 'rebase';
  if (has('MERGE_HEAD')) return 'merge';
  const nextStep = contentOf(join(gitDir, 'sequencer/todo')) ?? '';
  if (nextStep.startsWith('pick') || (await hasRef('CHERRY_PICK_HEAD'))) return 'cherry-pick';
  if (nextStep.startsWith('revert') || (await hasRef('REVERT_HEAD'))) return 'revert';
  return has('BISECT_LOG') ? 'bisect' : undefined;
}

/** Which branch a rebase is rewriting, and how far it is. */
export function rebaseProgress({ layout }: Repository): string | undefined {
  const read = (name: string) =>
    (
      contentOf(join(layout.gitDir, 'rebase-merge', name)) ??
      contentOf(join(layout.gitDir, 'rebase-apply', name))
    )?.trim();
  const onto = read('onto');
  if (!onto) return undefined;
  const commitsIn = (name: string) => [
    ...(read(name) ?? '').matchAll(/^[a-z]+ (?:-[cC] )?([\da-f]{4,64})\b *(.*)/gm),
  ];
  const [, id = read('original-commit'), subject = read('final-commit')?.split('\n', 1)[0]] =
    commitsIn('done').at(-1) ?? [];
  const left = read('last')
    ? Number(read('last')) - Number(read('next'))
    : commitsIn('git-rebase-todo').length;
  const branch = read('head-name')?.replace(/^refs\/heads\/(.*)/, "branch '$1'");
  const name = subject?.replace(/^# /, '');
  const stop = id ? `, stopped at ${short(id)}${name ? ` (${excerpt(name)})` : ''}` : '';
  return `Rebasing ${branch} onto ${short(onto)}${stop}, with ${counted(left, 'step')} left.`;
}

export function howToFinish(operation: Operation): string {
  if (operation === 'bisect') return 'Ask the user to finish their git bisect.';
  const tool = operation === 'am' ? 'apply' : operation.replace('-', '_');
  return `Call git_${tool} with action "continue" or "abort".`;
}

export const inProgress = (operation: Operation): string =>
  `${operation === 'am' ? 'An' : 'A'} ${operation} is in progress. ${howToFinish(operation)}`;

/** For commands that would make git forget a merge's second parent, or the steps still to come. */
export async function requireNoOperation(repo: Repository): Promise<void> {
  const operation = await operationIn(repo);
  if (operation === undefined || operation === 'bisect') return;
  throw new UserError(`Nothing was changed. ${inProgress(operation)}`);
}

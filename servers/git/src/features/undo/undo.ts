import { excerpt, type SafePath, UserError } from '@plumbline-mcp/kit';
import type { Repositories } from '../../domain/access/repositories.ts';
import { requireEmptyFolder } from '../../domain/access/repositories.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { pushedWarning } from '../../domain/changing/pushed.ts';
import { change, type StepWriter } from '../../domain/changing/step.ts';
import { followSubmodules } from '../../domain/changing/submodules.ts';
import { showRawPath } from '../../domain/guard/disk.ts';
import { describeHead, inProgress, operationIn, short } from '../../domain/reading/head.ts';
import { type PageRequest, pageOfRows } from '../../domain/results/pages.ts';
import { indentedList, lines } from '../../domain/results/text.ts';
import { type Entry, listEntries, MAX_DAYS, MAX_STEPS, readStep, type Step } from './journal.ts';
import { recoverInterrupted } from './recorder.ts';
import { laterChanges, restoreRefs } from './refs.ts';
import { snapshotRefs } from './snapshot.ts';
import { planWorkTree, restoreWorkTree, type WorkTreePlan } from './work-tree.ts';

// An undo is a step like any other, so it can be undone in turn. Its summary names the step that it took back.

const UNDO_SUMMARY = /^undo ([\da-f]+)/;

export interface UndoDependencies {
  repositories: Repositories;
  /** There if steps can add and remove worktrees. */
  worktrees?: {
    add(repo: Repository, git: StepWriter, folder: SafePath, revision: string): Promise<unknown>;
    remove(repo: Repository, git: StepWriter, folder: SafePath): Promise<unknown>;
  };
}

async function readJournal(repo: Repository): Promise<(Entry & { isUndone: boolean })[]> {
  const undone = new Set<string | undefined>();
  return (await listEntries(repo)).map((entry) => {
    const isUndone = undone.has(short(entry.id));
    if (!isUndone) undone.add(UNDO_SUMMARY.exec(entry.summary)?.[1]);
    return { ...entry, isUndone };
  });
}

export async function listSteps(repo: Repository, request: PageRequest): Promise<string> {
  await repo.write(() => recoverInterrupted(repo));
  const rows = (await readJournal(repo)).map(({ id, seconds, summary, isUndone }) => ({
    key: id,
    text: `${short(id)} ${new Date(seconds * 1000).toISOString().replace('.000', '')} ${summary}${isUndone ? ' (undone)' : ''}`,
  }));
  if (rows.length === 0) return 'No steps are recorded here.';
  return pageOfRows(rows, { query: [repo.root, 'undo'], noun: 'steps', total: rows.length }, request);
}

async function findStep(repo: Repository, given: string): Promise<Entry> {
  const journal = await readJournal(repo);
  const [entry, another] =
    given === 'last'
      ? journal.filter(({ isUndone, summary }) => !isUndone && !UNDO_SUMMARY.test(summary)).slice(0, 1)
      : journal.filter(({ id }) => given.length >= 4 && id.startsWith(given));
  if (!entry || another) {
    const missing = given === 'last' ? 'There is nothing to undo' : `There is no step '${excerpt(given)}'`;
    throw new UserError(
      `${missing}. git_undo without an id lists the last ${MAX_STEPS} steps, for ${MAX_DAYS} days.`,
    );
  }
  if (entry.isUndone)
    throw new UserError(
      `Step ${short(entry.id)} is undone already. To redo it, undo the step that undid it.`,
    );
  return entry;
}

export function undo(
  repo: Repository,
  given: string,
  { repositories, worktrees }: UndoDependencies,
): Promise<string> {
  return change(repo, 'undo', async (git) => {
    const { id, summary } = await findStep(repo, given.trim());
    git.setSummary(`undo ${short(id)}: ${summary}`);
    const step = await readStep(repo, id);
    if (step.pushed) {
      throw new UserError(
        `Nothing was changed: step ${short(id)} (${summary}) went to a remote, and a push cannot be taken back. ` +
          'Use git_revert and push again, or pass the id of an earlier step; git_undo without an id lists them.',
      );
    }
    const now = await snapshotRefs(repo);
    const plan =
      step.before.index && !repo.layout.isBare
        ? await planWorkTree(repo, step.before, step.after, now.commit)
        : undefined;
    const reasons = [
      ...(await laterChanges(repo, step, now)),
      ...(plan?.blocked ?? []).map((path) => `${showRawPath(path)} has changed`),
    ];
    if (reasons.length > 0) {
      const operation = await operationIn(repo);
      const advice = operation
        ? inProgress(operation)
        : 'Undo the later steps first, or set edits aside with git_stash and then pass this id.';
      throw new UserError(
        `Nothing was changed: undoing ${short(id)} (${summary}) would lose later work. Since then:\n${indentedList(reasons)}\n` +
          advice,
      );
    }
    const worktree = step.worktree && {
      ...step.worktree,
      path: repositories.workTreeFolder(step.worktree.path),
    };
    if (worktree && !worktree.wasAdded) requireEmptyFolder(worktree.path);
    if (plan) await prepare(git, step, plan);
    repo.startUninterruptible();

    if (worktree?.wasAdded) await worktrees?.remove(repo, git, worktree.path);
    const submodules = await followSubmodules(
      repo,
      git,
      async () => {
        await restoreRefs(repo, git, step, now);
        if (plan) await restoreWorkTree(repo, git, plan);
      },
      step.submodules ?? [],
    );
    if (worktree && !worktree.wasAdded) await worktrees?.add(repo, git, worktree.path, worktree.checkout);
    return lines(
      `Undid ${short(id)} (${summary}).`,
      await describeHead(repo),
      submodules,
      step.before.branch === now.branch && (await pushedWarning(repo, now.commit)),
    );
  });
}

async function prepare(git: StepWriter, { before, after }: Step, plan: WorkTreePlan): Promise<void> {
  if (!before.files) return git.recordIndex();
  const { filePaths, target } = plan;
  // A repository from elsewhere may come with a forged record.
  if (filePaths.some((path) => /(^|[\\/])(\.\.|\.git)([\\/]|$)/i.test(path))) {
    throw new UserError('Nothing was changed: that step names a file outside the work tree.');
  }
  const saved = new Set([...before.files, ...(after.files ?? [])].map(([path]) => path));
  await git.guard(
    filePaths.filter((path) => target.file(path)).map((path) => ({ path })),
    {
      verified: new Set(filePaths),
      alsoRecord: [...filePaths, ...plan.indexPaths].filter((path) => saved.has(path)),
    },
  );
}

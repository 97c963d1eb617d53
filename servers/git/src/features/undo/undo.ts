import { excerpt, type SafePath, UserError } from '@plumbline-mcp/kit';
import type { Repositories } from '../../domain/access/repositories.ts';
import { requireEmptyFolder } from '../../domain/access/repositories.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { pushedWarning } from '../../domain/changing/pushed.ts';
import { CLEAN } from '../../domain/changing/recording.ts';
import { change, Postponed, type StepWriter } from '../../domain/changing/step.ts';
import { followSubmodules } from '../../domain/changing/submodules.ts';
import { bytesOf, parentsOf, showRawPath } from '../../domain/guard/disk.ts';
import { describeHead, inProgress, operationIn, short } from '../../domain/reading/head.ts';
import { type PageRequest, pageOfRows } from '../../domain/results/pages.ts';
import { indentedList, lines } from '../../domain/results/text.ts';
import { type Entry, listEntries, MAX_DAYS, MAX_STEPS, ownerOf, readStep, type Step } from './journal.ts';
import { planWorkTree, type WorkTreePlan } from './plan.ts';
import { recoverInterrupted } from './recorder.ts';
import { laterChanges, movesHead, refsOf, restoreRefs } from './refs.ts';
import { differing, snapshotRefs } from './snapshot.ts';
import { restoreWorkTree } from './work-tree.ts';

// An undo is a step like any other, so it can be undone in turn. Its summary names the step that it took back. Until
// it has ended it is called unfinished, so that one which fails or is killed can be repeated.

const UNDO_SUMMARY = /^undo ([\da-f]+)/;
const UNFINISHED = 'unfinished undo';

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
  const journal = (await listEntries(repo)).map((entry) => {
    const isUndone = undone.has(short(entry.id));
    if (!isUndone) undone.add(UNDO_SUMMARY.exec(entry.summary)?.[1]);
    return { ...entry, isUndone };
  });
  // A user who has signed in sees no other such user's steps.
  return journal.filter(({ owner }) => !owner || !repo.subject || owner === ownerOf(repo));
}

/** An undo that later work now stands against stays unfinished. */
async function finishKilledUndos(repo: Repository, recovered: string[]): Promise<void> {
  for (const summary of recovered.filter((each) => each.startsWith(UNFINISHED))) {
    await undo(repo, summary.split(/[ :]/)[2] ?? '', {}).catch((error) => {
      if (!(error instanceof UserError)) throw error;
    });
  }
}

/** No change may build on half an undo. An undo that is sent again finishes the first by itself. */
export function finishUndoFirst(repo: Repository, recovered: string[], next: string): void {
  if (next !== 'undo' && recovered.some((summary) => summary.startsWith(UNFINISHED)))
    throw new Postponed(() => finishKilledUndos(repo, recovered));
}

export async function listSteps(repo: Repository, request: PageRequest): Promise<string> {
  await finishKilledUndos(repo, await repo.write(() => recoverInterrupted(repo)));
  const rows = (await readJournal(repo)).map(({ id, seconds, summary, isUndone }) => ({
    key: id,
    text: `${short(id)} ${new Date(seconds * 1000).toISOString().replace('.000', '')} ${summary}${isUndone ? ' (undone)' : ''}`,
  }));
  if (rows.length === 0) return 'No steps are recorded here.';
  return pageOfRows(rows, { query: [repo.root, 'undo'], noun: 'steps', total: rows.length }, request);
}

async function findStep(repo: Repository, given: string): Promise<Entry & { isResumed: boolean }> {
  const journal = await readJournal(repo);
  const [entry, another] =
    given === 'last'
      ? journal
          .filter(
            ({ isUndone, summary, owner }) =>
              owner === ownerOf(repo) &&
              !isUndone &&
              !UNDO_SUMMARY.test(summary) &&
              !summary.startsWith(UNFINISHED),
          )
          .slice(0, 1)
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
  return {
    ...entry,
    isResumed: journal.some(({ summary }) => summary.startsWith(`${UNFINISHED} ${short(entry.id)}`)),
  };
}

export function undo(
  repo: Repository,
  given: string,
  { repositories, worktrees }: Partial<UndoDependencies>,
): Promise<string> {
  return change(repo, 'undo', async (git) => {
    const { id, summary, isResumed } = await findStep(repo, given.trim());
    git.setSummary(`${UNFINISHED} ${short(id)}: ${summary}`);
    const step = await readStep(repo, id);
    if (step.pushed) {
      throw new UserError(
        `Nothing was changed: step ${short(id)} (${summary}) went to a remote, and a push cannot be taken back. ` +
          'Use git_revert and push again, or pass the id of an earlier step; git_undo without an id lists them.',
      );
    }
    if (step.isUncertain) {
      throw new UserError(
        `Nothing was changed: the server was killed during step ${short(id)} (${summary}), and what it did cannot be told from later work. ` +
          'git_status and git_list with kind "reflog" show where things stand.',
      );
    }
    const now = await snapshotRefs(repo, refsOf(step));
    const plan =
      step.before.index && !repo.layout.isBare
        ? await planWorkTree(repo, step, now.commit, isResumed)
        : undefined;
    const reasons = [
      ...(await laterChanges(repo, step, now, isResumed)),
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
    if (step.worktree && !repositories) throw new UserError('Call git_undo again to finish this undo.');
    const worktree = step.worktree &&
      repositories && {
        ...step.worktree,
        path: repositories.workTreeFolder(step.worktree.path),
      };
    if (worktree && !worktree.wasAdded) requireEmptyFolder(worktree.path);
    const { branch, commit } = movesHead(step) ? step.before : now;
    git.claim({ refs: refsOf(step), head: { branch, commit } });
    git.claim({ refs: remotesOf(step).map((name) => `refs/remotes/${name}/`) });
    if (step.before.operation.length > 0) git.claim({ merges: true });
    if (plan) await prepare(git, step, plan);
    repo.startUninterruptible();

    if (worktree?.wasAdded) await worktrees?.remove(repo, git, worktree.path);
    const submodules = await followSubmodules(
      repo,
      git,
      () => {
        const restore = () => restoreRefs(repo, git, step, now);
        return plan ? restoreWorkTree(repo, git, plan, restore) : restore();
      },
      step.submodules ?? [],
    );
    if (worktree && !worktree.wasAdded) await worktrees?.add(repo, git, worktree.path, worktree.checkout);
    if (plan && isPlain(step, plan)) git.claim(CLEAN);
    git.setSummary(`undo ${short(id)}: ${summary}`);
    return lines(
      `Undid ${short(id)} (${summary}).`,
      await describeHead(repo),
      submodules,
      step.before.branch === now.branch && movesHead(step) && (await pushedWarning(repo, now.commit)),
    );
  });
}

const remotesOf = ({ before, after }: Step): string[] =>
  differing(before.config, after.config).flatMap((key) => /^remote\.(.*)\./.exec(key)?.[1] ?? []);

/** Whether an undo leaves all its paths as HEAD has them. */
const isPlain = ({ before }: Step, { target, indexPaths, filePaths }: WorkTreePlan): boolean =>
  before.files !== undefined &&
  before.index?.length === 0 &&
  [...indexPaths, ...filePaths].every(
    (path) => !target.isSaved(path) || (!target.file(path) && !target.committed(path)),
  ) &&
  indexPaths.join() === filePaths.join();

async function prepare(git: StepWriter, step: Step, plan: WorkTreePlan): Promise<void> {
  const { before, after } = step;
  const { filePaths, indexPaths } = plan;
  git.claim({ paths: before.files ? [] : indexPaths.map((path) => bytesOf(path).toString()) });
  if (!before.files) return git.recordIndex();
  const wanted = new Set(plan.wanted);
  // A repository from elsewhere may come with a forged record.
  const leadsOut = (path: string): boolean =>
    /(^|[\\/])(\.\.|\.git)([\\/]|$)/i.test(path) ||
    (wanted.has(path) && parentsOf(path).some((parent) => wanted.has(parent)));
  if (filePaths.some(leadsOut))
    throw new UserError('Nothing was changed: that step names a file outside the work tree.');
  const paths = [...new Set([...filePaths, ...indexPaths])];
  const saved = new Set([...before.files, ...(after.files ?? [])].map(([path]) => path));
  await git.guard(
    paths.map((path) => ({
      path,
      isDeleted: !wanted.has(path),
      ...(isPlain(step, plan) ? {} : { leaves: 'edited' as const }),
    })),
    { verified: new Set(filePaths), alsoRecord: paths.filter((path) => saved.has(path)) },
  );
}

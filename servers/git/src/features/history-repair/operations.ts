import { excerpt, UserError } from '@plumbline-mcp/kit';
import { asRevision, asText } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { pushedWarning } from '../../domain/changing/pushed.ts';
import { editedFiles } from '../../domain/changing/reset.ts';
import { listEntries } from '../../domain/changing/staging.ts';
import {
  change,
  changeWithConsent,
  refuseUnused,
  type StepWriter,
  type User,
} from '../../domain/changing/step.ts';
import { isEditing, refuseMarkers } from '../../domain/changing/unfinished.ts';
import { cleanOutput, GitFailure } from '../../domain/git/failure.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import type { ChangeOptions } from '../../domain/git/runner.ts';
import type { Incoming } from '../../domain/guard/disk.ts';
import { refuseHiddenEdits } from '../../domain/guard/guard.ts';
import {
  filesOf,
  leaving,
  originalHead,
  writtenByAutostash,
  writtenByCheckout,
  writtenByContinuing,
  writtenByFolderRenames,
  writtenByMerge,
  writtenByReplay,
  writtenByReset,
} from '../../domain/guard/incoming.ts';
import {
  asCommit,
  describeHead,
  findObject,
  howToFinish,
  inProgress,
  operationIn,
  requireNoOperation,
  resolveCommit,
} from '../../domain/reading/head.ts';
import { trackedChanges } from '../../domain/reading/status.ts';
import { indentedList, lines } from '../../domain/results/text.ts';
import { writtenByMailsLeft } from './patches.ts';
import { forgetRewordOfSkipped, isRewordRefused, planRebase, type RebaseStep } from './rebase-plan.ts';
import { runMerging } from './running.ts';

// Merge, rebase, cherry-pick and revert all start, may stop on a conflict, and are then continued or given up.

type Command = 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am';
export type Action = 'start' | 'continue' | 'skip' | 'abort';

const MERGING = { head: {}, merges: true } as const;
const FAST_FORWARD = { allow: '--ff', only: '--ff-only', never: '--no-ff' } as const;

export interface Merging {
  action: Action;
  revision?: string | undefined;
  message?: string | undefined;
  fast_forward?: keyof typeof FAST_FORWARD | undefined;
  squash?: boolean | undefined;
}

export function merge(repo: Repository, wanted: Merging, user: User): Promise<string> {
  const { action, revision, message, fast_forward, squash } = wanted;
  const messageOption = message ? [`--message=${asText('message', message)}`] : [];
  if (action === 'continue' && message) return advance(repo, 'merge', ['commit', ...messageOption]);
  if (action !== 'start') return resume(repo, 'merge', action, user);
  const options = [
    ...messageOption,
    ...(fast_forward ? [FAST_FORWARD[fast_forward]] : []),
    ...(squash ? ['--squash'] : []),
  ];
  const other = needed(revision, 'revision');
  return start(repo, `merge ${other}`, (git) => runMerge(repo, git, other, options));
}

export async function runMerge(
  repo: Repository,
  git: StepWriter,
  revision: string,
  options: string[],
): Promise<string> {
  const commit = await findObject(repo, asCommit(revision));
  await guardStart(repo, git, 'merge', commit ? await writtenByMerge(repo, commit) : []);
  return runAndReport(repo, git, ['merge', '--no-edit', '--no-overwrite-ignore', ...options, revision]);
}

/** Git resets the work tree when a merge or rebase fails, and before one with autoStash. */
async function guardStart(
  repo: Repository,
  git: StepWriter,
  command: Command,
  incoming: Incoming[],
): Promise<void> {
  const reset = (await findObject(repo, 'HEAD')) ? await writtenByReset(repo, 'HEAD') : [];
  const setting = ['config', '--type=bool', '--default=false', `${command}.autoStash`];
  if (reset.length > 0 && (await repo.query(setting)) === 'true') await refuseHiddenEdits(repo);
  await git.guard([...leaving('alone', reset), ...incoming], { discards: 'maybe' });
}

export interface Rebasing {
  upstream?: string | undefined;
  onto?: string | undefined;
  steps?: RebaseStep[] | undefined;
  autosquash?: boolean | undefined;
}

export function rebase(
  repo: Repository,
  { action, ...wanted }: Rebasing & { action: Action },
  user: User,
): Promise<string> {
  const { upstream, steps, autosquash } = wanted;
  if (action !== 'start') {
    refuseUnused(`action "${action}"`, { steps, autosquash });
    return resume(repo, 'rebase', action, user);
  }
  if (steps?.length) refuseUnused('a rebase with "steps"', { autosquash });
  else needed(upstream, 'upstream');
  return start(repo, `rebase ${upstream ?? steps?.map((step) => step.action).join(' ')}`, (git) =>
    runRebase(repo, git, wanted),
  );
}

export async function runRebase(repo: Repository, git: StepWriter, wanted: Rebasing): Promise<string> {
  const upstream = wanted.upstream ? asRevision(wanted.upstream, 'upstream') : undefined;
  const onto = wanted.onto ? asRevision(wanted.onto, 'onto') : undefined;
  const plan = wanted.steps?.length ? await planRebase(repo, wanted.steps, upstream) : undefined;
  const base = plan ? plan.base : upstream;
  const excluded = base ? [`^${await resolveCommit(repo, base)}`] : [];
  // For --onto, a...b is the commit where the two parted.
  const [newBase] = onto?.includes('...')
    ? await repo.list(['merge-base', ...onto.split('...').map((side) => asRevision(side || 'HEAD'))], NEWLINE)
    : await Promise.all([onto ?? base ?? []].flat().map((revision) => resolveCommit(repo, revision)));
  const commits = await repo.list(['rev-list', 'HEAD', ...excluded, '--'], NEWLINE);
  const incoming = await Promise.all([
    writtenByReplay(repo, commits),
    ...(newBase
      ? [writtenByCheckout(repo, newBase), writtenByFolderRenames(repo, newBase)]
      : [filesOf(repo, 'HEAD')]),
  ]);
  await guardStart(repo, git, 'rebase', incoming.flat());
  const options = [
    ...(onto ? [`--onto=${onto}`] : []),
    ...(plan ? ['--interactive', '--no-autosquash', '--empty=keep', '--reschedule-failed-exec'] : []),
    ...(wanted.autosquash ? ['--interactive', '--autosquash'] : []),
  ];
  const env = plan ? { GIT_SEQUENCE_EDITOR: plan.editor } : {};
  const report = await runAndReport(repo, git, ['rebase', ...options, base ?? '--root'], { env });
  if ((!plan && !wanted.autosquash) || isEditing(repo)) return report;
  const rewritten = await repo.list(
    ['log', '--format=%h %s', 'HEAD', ...(newBase ? [`^${newBase}`] : []), '--'],
    NEWLINE,
  );
  return lines(
    report,
    rewritten.length > 0 &&
      `The commits now, newest first:\n${indentedList(rewritten.map((line) => excerpt(line)))}`,
  );
}

export interface Replaying {
  action: Action;
  revisions?: string[] | undefined;
  mainline?: number | undefined;
}

export function replay(
  repo: Repository,
  command: 'cherry-pick' | 'revert',
  { action, revisions = [], mainline }: Replaying,
  user: User,
): Promise<string> {
  if (action !== 'start') return resume(repo, command, action, user);
  const commits = (revisions.length > 0 ? revisions : ['']).map((revision) => needed(revision, 'revisions'));
  return start(repo, `${command} ${commits.join(' ')}`, async (git) => {
    const ids = await repo.list(['rev-list', '--no-walk', ...commits, '--'], NEWLINE);
    const moved = command === 'cherry-pick' && ids[0] ? await writtenByFolderRenames(repo, ids[0]) : [];
    await git.guard([...(await writtenByReplay(repo, ids, command === 'revert')), ...moved]);
    return runAndReport(repo, git, [
      command,
      '--no-edit',
      ...(mainline ? [`--mainline=${mainline}`] : []),
      ...commits,
    ]);
  });
}

function needed(revision: string | undefined, name: string): string {
  if (revision) return asRevision(revision, name);
  throw new UserError(`"${name}" is needed to start. To finish what is in progress, pass an "action".`);
}

export function start(
  repo: Repository,
  summary: string,
  work: (git: StepWriter) => Promise<string>,
): Promise<string> {
  return change(repo, summary, async (git) => {
    await requireNoOperation(repo);
    repo.requireWorkTree();
    git.claim(MERGING);
    return work(git);
  });
}

const writtenByRest = (repo: Repository, command: Command): Promise<Incoming[]> =>
  command === 'am' ? writtenByMailsLeft(repo) : writtenByContinuing(repo, command === 'revert');

function advance(repo: Repository, command: Command, args: string[]): Promise<string> {
  return change(repo, `${command} --continue`, async (git) => {
    await requireInProgress(repo, command);
    await refuseMarkers(repo);
    git.claim(MERGING);
    await git.guard(await writtenByRest(repo, command));
    return runAndReport(repo, git, args);
  });
}

export function resume(
  repo: Repository,
  command: Command,
  action: Exclude<Action, 'start'>,
  user: User,
): Promise<string> {
  const args = [command, `--${action}`];
  if (action === 'continue') return advance(repo, command, args);
  const loss = async (): Promise<string | undefined> => {
    await requireInProgress(repo, command);
    const paths = new Set(await editedFiles(repo));
    if (paths.size === 0) return undefined;
    const step = action === 'skip' ? 'skip this commit of' : 'abort';
    return `${step} the ${command}? Edits made to these files since it began can be lost:\n${indentedList([...paths])}`;
  };
  return changeWithConsent(repo, `${command} --${action}`, user, loss, async (git) => {
    git.claim(MERGING);
    const returnsTo =
      (action === 'abort' && (command === 'am' ? await findObject(repo, 'ORIG_HEAD') : originalHead(repo))) ||
      'HEAD';
    const rest = action === 'skip' ? writtenByRest(repo, command) : writtenByAutostash(repo);
    await git.guard((await Promise.all([writtenByReset(repo, returnsTo), rest])).flat(), { discards: true });
    if (action === 'skip') {
      const isDropped = forgetRewordOfSkipped(repo);
      return lines(
        await runAndReport(repo, git, args),
        isDropped && 'The new message of the skipped step was not used.',
      );
    }
    const { succeeded, messages } = await runMerging(repo, git, args);
    if (!succeeded) throw new GitFailure(command, messages);
    const output = cleanOutput(messages);
    return lines(`Aborted the ${command}. ${await describeHead(repo)}`, output);
  });
}

async function requireInProgress(repo: Repository, command: Command): Promise<void> {
  const operation = await operationIn(repo);
  if (operation === command) return;
  const advice = operation ? inProgress(operation) : 'git_status shows the state.';
  throw new UserError(`No ${command} is in progress. ${advice}`);
}

/** Runs a command that may stop half-way, and says where things stand by looking rather than by its words. */
export async function runAndReport(
  repo: Repository,
  git: StepWriter,
  args: string[],
  options?: ChangeOptions,
): Promise<string> {
  const [command = ''] = args;
  const oldTip = command === 'rebase' ? (originalHead(repo) ?? (await findObject(repo, 'HEAD'))) : undefined;
  const { succeeded, messages } = await runMerging(repo, git, args, options);
  const [operation, changes, head, warning] = await Promise.all([
    operationIn(repo),
    trackedChanges(repo),
    describeHead(repo),
    pushedWarning(repo, oldTip),
  ]);
  const conflicts = changes.filter(({ area }) => area === 'conflicts');
  const isUnfinished = operation !== undefined && operation !== 'bisect';
  const finish = isUnfinished
    ? howToFinish(operation)
    : 'No operation is left to continue; git_commit records the result.';
  if (conflicts.length > 0) {
    const advice = `See each with git_show_conflict, edit it and git_add it. ${finish}`;
    const stopped = `The ${operation ?? command} stopped on conflicts:\n${listEntries(conflicts)}`;
    throw new UserError(lines(stopped, advice, head, cleanOutput(messages), warning));
  }
  if (succeeded && isEditing(repo)) {
    const advice =
      'Change it with git_commit and "amend", or split it: git_reset with target HEAD~1, then commit each part.';
    return lines(`Stopped to edit this commit. ${head}`, advice, finish);
  }
  if (isUnfinished) {
    const unstaged = changes.filter(({ area }) => area === 'unstaged');
    const cause = isRewordRefused(messages)
      ? 'The new message was refused, so the commit still has its old one. "continue" tries again, and "skip" keeps the old one.'
      : unstaged.length > 0 &&
        `These edits are not staged. git_add or git_restore them first:\n${listEntries(unstaged)}`;
    const skip =
      /now empty|nothing to commit/.test(messages) &&
      'This commit changes nothing here; action "skip" drops it.';
    throw new UserError(
      lines(`The ${operation} stopped before its end. ${finish}`, skip || cause, head, cleanOutput(messages)),
    );
  }
  if (!succeeded) throw new GitFailure(command, messages);
  return lines(
    head,
    args.includes('--squash') && 'Nothing was committed: git_commit records what is staged.',
    cleanOutput(messages),
    warning,
  );
}

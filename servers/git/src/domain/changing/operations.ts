import { UserError } from '@plumbline-mcp/kit';
import { asRevision, asText } from '../access/arguments.ts';
import type { Repository, Writer } from '../access/repository.ts';
import { GitFailure, tidy } from '../git/failure.ts';
import { describeHead, howToFinish, inProgress, operationIn, requireNoOperation } from '../reading/head.ts';
import { trackedChanges } from '../reading/status.ts';
import { indentedList, lines, showPath } from '../results/text.ts';
import { type User, writeWithConsent } from './consent.ts';
import { listEntries } from './staging.ts';

// Merge, rebase, cherry-pick and revert all start, may stop on a conflict, and are then continued or given up.

type Command = 'merge' | 'rebase' | 'cherry-pick' | 'revert';
export type Action = 'start' | 'continue' | 'skip' | 'abort';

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
  return start(repo, [
    'merge',
    '--no-edit',
    '--no-overwrite-ignore',
    ...options,
    needed(revision, 'revision'),
  ]);
}

export function rebase(
  repo: Repository,
  { action, upstream, onto }: { action: Action; upstream?: string | undefined; onto?: string | undefined },
  user: User,
): Promise<string> {
  if (action !== 'start') return resume(repo, 'rebase', action, user);
  const options = onto ? [`--onto=${asRevision(onto, 'onto')}`] : [];
  return start(repo, ['rebase', ...options, needed(upstream, 'upstream')]);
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
  return start(repo, [command, '--no-edit', ...(mainline ? [`--mainline=${mainline}`] : []), ...commits]);
}

function needed(revision: string | undefined, name: string): string {
  if (revision) return asRevision(revision, name);
  throw new UserError(`"${name}" is needed to start. To finish what is in progress, pass an "action".`);
}

function start(repo: Repository, args: string[]): Promise<string> {
  return repo.write(async (git) => {
    await requireNoOperation(repo);
    return runAndReport(repo, git, args);
  });
}

function advance(repo: Repository, command: Command, args: string[]): Promise<string> {
  return repo.write(async (git) => {
    await requireInProgress(repo, command);
    return runAndReport(repo, git, args);
  });
}

function resume(
  repo: Repository,
  command: Command,
  action: Exclude<Action, 'start'>,
  user: User,
): Promise<string> {
  const args = [command, `--${action}`];
  if (action === 'continue') return advance(repo, command, args);
  const loss = async (): Promise<string | undefined> => {
    await requireInProgress(repo, command);
    const paths = new Set((await trackedChanges(repo)).map(({ path }) => showPath(path)));
    if (paths.size === 0) return undefined;
    const step = action === 'skip' ? 'skip this commit of' : 'abort';
    return `${step} the ${command}? Edits made to these files since it began can be lost:\n${indentedList([...paths])}`;
  };
  return writeWithConsent(repo, user, loss, async (git) => {
    if (action === 'skip') return runAndReport(repo, git, args);
    const said = await git.run(args);
    return lines(`Aborted the ${command}. ${await describeHead(repo)}`, said);
  });
}

async function requireInProgress(repo: Repository, command: Command): Promise<void> {
  const operation = await operationIn(repo);
  if (operation === command) return;
  const advice = operation ? inProgress(operation) : 'git_status shows the state.';
  throw new UserError(`No ${command} is in progress. ${advice}`);
}

/** Runs a command that may stop half-way, and says where things stand by looking rather than by its words. */
export async function runAndReport(repo: Repository, git: Writer, args: string[]): Promise<string> {
  const [command = ''] = args;
  const { succeeded, messages } = await git.attempt(args);
  const [operation, changes, head] = await Promise.all([
    operationIn(repo),
    trackedChanges(repo),
    describeHead(repo),
  ]);
  const conflicts = changes.filter(({ area }) => area === 'conflicts');
  const isUnfinished = operation !== undefined && operation !== 'bisect';
  const finish = isUnfinished
    ? howToFinish(operation)
    : 'No operation is left to continue; git_commit records the result.';
  if (conflicts.length > 0) {
    const advice = `See each with git_show_conflict, edit it and git_add it. ${finish}`;
    const stopped = `The ${operation ?? command} stopped on conflicts:\n${listEntries(conflicts)}`;
    throw new UserError(lines(stopped, advice, head, tidy(messages)));
  }
  if (isUnfinished) {
    const skip =
      /now empty|nothing to commit/.test(messages) &&
      'This commit changes nothing here; action "skip" drops it.';
    throw new UserError(
      lines(`The ${operation} stopped before its end. ${finish}`, skip, head, tidy(messages)),
    );
  }
  if (!succeeded) throw new GitFailure(command, messages);
  return lines(
    head,
    args.includes('--squash') && 'Nothing was committed: git_commit records what is staged.',
    tidy(messages),
  );
}

import { UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../../domain/access/repository.ts';
import { editedFiles } from '../../domain/changing/reset.ts';
import { change, changeWithConsent, type StepWriter, type User } from '../../domain/changing/step.ts';
import { refuseMarkers } from '../../domain/changing/unfinished.ts';
import { cleanOutput, GitFailure } from '../../domain/git/failure.ts';
import type { Incoming } from '../../domain/guard/disk.ts';
import {
  originalHead,
  writtenByAutostash,
  writtenByContinuing,
  writtenByReset,
} from '../../domain/guard/incoming.ts';
import {
  describeHead,
  findObject,
  inProgress,
  operationIn,
  requireNoOperation,
} from '../../domain/reading/head.ts';
import { indentedList, lines } from '../../domain/results/text.ts';
import { runAndReport } from './outcome.ts';
import { writtenByMailsLeft } from './patches.ts';
import { forgetRewordOfSkipped } from './rebase-plan.ts';
import { runMerging } from './running.ts';

// Merge, rebase, cherry-pick and revert all start, may stop on a conflict, and are then continued or given up.

export type Command = 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am';
export type Action = 'start' | 'continue' | 'skip' | 'abort';

const MERGING = { head: {}, merges: true } as const;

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

export function advance(repo: Repository, command: Command, args: string[]): Promise<string> {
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

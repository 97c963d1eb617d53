import { UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../../domain/access/repository.ts';
import { pushedWarning } from '../../domain/changing/pushed.ts';
import { listEntries } from '../../domain/changing/staging.ts';
import type { StepWriter } from '../../domain/changing/step.ts';
import { isEditing } from '../../domain/changing/unfinished.ts';
import { cleanOutput, GitFailure } from '../../domain/git/failure.ts';
import type { ChangeOptions } from '../../domain/git/runner.ts';
import { originalHead } from '../../domain/guard/incoming.ts';
import { describeHead, findObject, howToFinish, operationIn } from '../../domain/reading/head.ts';
import { trackedChanges } from '../../domain/reading/status.ts';
import { lines } from '../../domain/results/text.ts';
import { isRewordRefused } from './rebase-plan.ts';
import { runMerging } from './running.ts';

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

import { UserError } from '@plumbline-mcp/kit';
import { asText } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { listEntries } from '../../domain/changing/staging.ts';
import { change, refuseUnused } from '../../domain/changing/step.ts';
import { cleanOutput, GitFailure } from '../../domain/git/failure.ts';
import { showRawPath } from '../../domain/guard/disk.ts';
import { leaving } from '../../domain/guard/incoming.ts';
import { describeHead, requireNoOperation } from '../../domain/reading/head.ts';
import { trackedChanges } from '../../domain/reading/status.ts';
import { indentedList, lines } from '../../domain/results/text.ts';
import { start } from './operations.ts';
import { runAndReport } from './outcome.ts';
import { diffsIn, isMail, tidy, writtenByPatch } from './patches.ts';

export async function applyPatch(
  repo: Repository,
  given: Buffer,
  { commit, message }: { commit?: boolean | undefined; message?: string | undefined },
): Promise<string> {
  repo.requireWorkTree();
  const patch = tidy(given);
  const isMailed = isMail(patch);
  const diff = isMailed ? Buffer.concat(await diffsIn(repo, patch)) : patch;
  if (isMailed && commit !== false) {
    refuseUnused('a mailed patch, which has its own', { message });
    return start(repo, 'apply mailed patch', async (git) => {
      await requireNothingStaged(repo);
      await git.guard(await writtenByPatch(repo, diff));
      // Without --keep-non-patch, git drops any [word] that opens the subject.
      return runAndReport(repo, git, ['am', '--3way', '--keep-cr', '--keep-non-patch'], { input: patch });
    });
  }
  if (commit === false) refuseUnused('"commit": false', { message });
  if (commit && !message?.trim())
    throw new UserError('Nothing was changed: a plain diff has no message. Pass "message" to commit it.');
  return applyDiff(repo, diff, message?.trim() && asText('message', message));
}

async function requireNothingStaged(repo: Repository): Promise<void> {
  const staged = (await trackedChanges(repo)).filter(({ area }) => area !== 'unstaged');
  if (staged.length === 0) return;
  throw new UserError(
    `Nothing was changed: the patch's commit would take in these staged changes:\n${listEntries(staged)}\nCommit or unstage them first.`,
  );
}

function applyDiff(repo: Repository, input: Buffer, message: string | undefined): Promise<string> {
  return change(repo, 'apply patch', async (git) => {
    if (message) await requireNoOperation(repo).then(() => requireNothingStaged(repo));
    const incoming = await writtenByPatch(repo, input);
    const paths = incoming.map(({ path }) => path);
    git.claim({ head: message ? {} : undefined });
    await git.guard(leaving('edited', incoming), { mayReplace: (path) => paths.includes(path) });
    // A three-way merge stages its result and needs unedited files, so it is the second choice.
    const plain = await git.attempt(['apply', ...(message ? ['--index'] : [])], {
      writes: 'workTree',
      input,
    });
    const merged = plain.succeeded
      ? plain
      : await git.attempt(['apply', '--3way'], { writes: 'workTree', input });
    if (!merged.succeeded && /^U /m.test(merged.messages)) {
      const conflicts = (await trackedChanges(repo)).filter(({ area }) => area === 'conflicts');
      throw new UserError(
        `The patch was applied with conflicts:\n${listEntries(conflicts)}\nSee each with git_show_conflict, edit it and git_add it. git_commit records the result.`,
      );
    }
    if (!merged.succeeded)
      throw new GitFailure(
        'apply',
        plain.messages,
        'No file was changed. Make the patch again from the files as they are now.',
      );
    const applied = `Applied the patch to:\n${indentedList(paths.map(showRawPath))}`;
    if (!message)
      return lines(
        applied,
        plain.succeeded ? 'Nothing was staged.' : 'It was merged, and is staged.',
        cleanOutput(merged.messages),
      );
    const made = await git.attempt(['commit', '--quiet', '--file=-'], {
      writes: 'indexAndRefs',
      input: message,
    });
    if (!made.succeeded)
      throw new GitFailure(
        'commit',
        made.messages,
        'The patch is applied and staged. git_commit records it.',
      );
    return lines(applied, await describeHead(repo), cleanOutput(made.messages));
  });
}

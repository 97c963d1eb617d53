import { excerpt, UserError } from '@plumbline-mcp/kit';
import { asPathspecs, asText } from '../../domain/access/arguments.ts';
import { requireExactPaths } from '../../domain/access/letter-case.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { listEntries } from '../../domain/changing/staging.ts';
import { change, changeWithConsent, type User } from '../../domain/changing/step.ts';
import { GitFailure } from '../../domain/git/failure.ts';
import { refuseHiddenEdits } from '../../domain/guard/guard.ts';
import { writtenByReset, writtenByStash } from '../../domain/guard/incoming.ts';
import { findObject, requireNoOperation, resolveCommit, short } from '../../domain/reading/head.ts';
import { readStatus } from '../../domain/reading/status.ts';
import { indentedList, lines } from '../../domain/results/text.ts';

export interface Stashing {
  message?: string | undefined;
  paths?: string[] | undefined;
  include_untracked?: boolean | undefined;
}

export function pushStash(
  repo: Repository,
  { message, paths, include_untracked }: Stashing,
): Promise<string> {
  const pathspecs = asPathspecs(repo, paths);
  const args = [
    ...['stash', 'push', ...(include_untracked ? ['--include-untracked'] : [])],
    ...(message ? [`--message=${asText('message', message)}`] : []),
    ...['--', ...pathspecs],
  ];
  return change(repo, 'stash push', async (git) => {
    await requireNoOperation(repo);
    await requireExactPaths(repo, paths);
    await refuseHiddenEdits(repo, pathspecs);
    git.claim({ refs: ['refs/stash'] });
    const incoming = await writtenByReset(repo, await resolveCommit(repo, 'HEAD'), pathspecs);
    const others = ['ls-files', '-z', '--others', '--exclude-standard', '--', ...pathspecs];
    const untracked = include_untracked ? await repo.rawRecords(others) : [];
    const stashed = new Set([...untracked, ...incoming.map(({ path }) => path)]);
    await git.guard(incoming, {
      mayReplace: (path) => stashed.has(path),
      discards: true,
      alsoRecord: untracked,
    });
    if ((await git.run(args, { writes: 'workTree' })).includes('No local changes to save')) {
      throw new UserError('There was nothing to stash. New files need "include_untracked": true.');
    }
    return lines(`Saved ${await describe(repo, 0)}.`, await whatIsChanged(repo));
  });
}

export function applyStash(repo: Repository, action: 'apply' | 'pop', index: number): Promise<string> {
  return change(repo, `stash ${action}`, async (git) => {
    const stash = await describe(repo, index);
    git.claim({ refs: ['refs/stash'], merges: true });
    await git.guard(await writtenByStash(repo, `refs/stash@{${index}}`));
    const { succeeded, messages } = await git.attempt(['stash', action, `stash@{${index}}`], {
      writes: 'workTree',
    });
    if (succeeded) {
      return lines(`Applied ${action === 'pop' ? 'and dropped ' : ''}${stash}.`, await whatIsChanged(repo));
    }
    if (!messages.includes('CONFLICT')) throw new GitFailure('stash', `${messages}The stash was kept.`);
    const advice = 'See each with git_show_conflict, edit it and git_add it.';
    throw new UserError(
      `Applied ${stash} with conflicts, and kept it. ${advice}\n${await whatIsChanged(repo)}`,
    );
  });
}

export function dropStash(repo: Repository, index: number, user: User): Promise<string> {
  const loss = async (): Promise<string> => `drop ${await describe(repo, index)} and the changes in it?`;
  return changeWithConsent(repo, 'stash drop', user, loss, async (git) => {
    const stash = await describe(repo, index);
    git.claim({ refs: ['refs/stash'] });
    await git.run(['stash', 'drop', `stash@{${index}}`], { writes: 'refs' });
    return `Dropped ${stash}. Until git prunes it, git_restore can take that id as its source.`;
  });
}

export async function listStashes(repo: Repository): Promise<string> {
  if (!(await findObject(repo, 'refs/stash'))) return 'No stashes.';
  const stashes = await repo.list(['log', '-g', '-z', '--format=%h %cs %gs', 'refs/stash', '--']);
  return `Stashes:\n${indentedList(stashes.map((stash, at) => `stash@{${at}} ${excerpt(stash)}`))}`;
}

async function describe(repo: Repository, index: number): Promise<string> {
  const id = await findObject(repo, `refs/stash@{${index}}`);
  if (!id) throw new UserError(`There is no stash@{${index}}. git_list shows the stashes.`);
  const subject = await repo.query(['log', '-1', '--format=%s', id, '--']);
  return `stash@{${index}} (${short(id)}, ${excerpt(subject)})`;
}

async function whatIsChanged(repo: Repository): Promise<string> {
  const { entries } = await readStatus(repo);
  return entries.length > 0 ? `Uncommitted now:\n${listEntries(entries)}` : 'The work tree is clean.';
}

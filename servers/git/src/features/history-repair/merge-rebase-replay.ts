import { excerpt, UserError } from '@plumbline-mcp/kit';
import { asRevision, asText } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { refuseUnused, type StepWriter, type User } from '../../domain/changing/step.ts';
import { isEditing } from '../../domain/changing/unfinished.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import type { Incoming } from '../../domain/guard/disk.ts';
import { refuseHiddenEdits } from '../../domain/guard/guard.ts';
import {
  filesOf,
  leaving,
  writtenByCheckout,
  writtenByFolderRenames,
  writtenByMerge,
  writtenByReplay,
  writtenByReset,
} from '../../domain/guard/incoming.ts';
import { asCommit, findObject, resolveCommit } from '../../domain/reading/head.ts';
import { indentedList, lines } from '../../domain/results/text.ts';
import { type Action, advance, type Command, resume, start } from './operations.ts';
import { runAndReport } from './outcome.ts';
import { planRebase, type RebaseStep } from './rebase-plan.ts';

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

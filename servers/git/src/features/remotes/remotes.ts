import { UserError } from '@plumbline-mcp/kit';
import { asRefName } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { change, type StepWriter, type User } from '../../domain/changing/step.ts';
import { followSubmodules } from '../../domain/changing/submodules.ts';
import { cleanOutput, GitFailure } from '../../domain/git/failure.ts';
import { findObject, readHead, resolveCommit } from '../../domain/reading/head.ts';
import { lines } from '../../domain/results/text.ts';
import { runMerge, runRebase } from '../history-repair/merge-rebase-replay.ts';
import { start } from '../history-repair/operations.ts';
import { approveRemote, branchName, chooseRemote, trackingOf } from './remote-config.ts';

export interface Pulling {
  remote?: string | undefined;
  branch?: string | undefined;
  mode: 'ff-only' | 'merge' | 'rebase';
}

export interface Fetching {
  remote?: string | undefined;
  url?: string | undefined;
  ref?: string | undefined;
  prune?: boolean | undefined;
}

export async function fetchRemote(repo: Repository, wanted: Fetching, user: User): Promise<string> {
  const ref = wanted.ref && asRefName(wanted.ref, 'ref');
  if (ref?.startsWith('+')) throw new UserError('"ref" is a name such as pull/12/head, not a refspec.');
  const added = wanted.url ? await approveRemote(repo, wanted.remote, wanted.url, user) : undefined;
  return change(repo, added ? `add remote ${added.name}` : 'fetch', async (git) => {
    const tracking = await trackingOf(repo, (await readHead(repo)).branch);
    const remote = added?.name ?? (await chooseRemote(repo, wanted.remote || tracking.remote));
    git.claim({ refs: [`refs/remotes/${remote}/`] });
    if (added) await git.run(['remote', 'add', '--', remote, added.url], { writes: 'refs' });
    const local = ref && `${remote}/${ref.replace(/^refs\/(heads\/)?/, '')}`;
    const args = [
      ...(wanted.prune ? ['--prune'] : []),
      remote,
      ...(ref ? [`+${ref}:refs/remotes/${local}`] : []),
    ];
    const output = await runFetch(git, remote, args).catch(async (error) => {
      if (added) await git.attempt(['remote', 'remove', '--', remote], { writes: 'refs' });
      throw error;
    });
    return lines(
      added && `Added the remote ${remote}.`,
      `Fetched from ${remote}.`,
      local && `${ref} is the revision ${local} here.`,
      output || 'There was nothing new.',
    );
  });
}

async function runFetch(git: StepWriter, remote: string, args: string[]): Promise<string> {
  git.claim({ refs: [`refs/remotes/${remote}/`] });
  const { succeeded, messages } = await git.attempt(['fetch', ...args], {
    writes: 'refs',
    config: ['fetch.output=full'],
  });
  // Only git's report tells the tags that it brought from those that the user made meanwhile.
  const names = [...messages.matchAll(/^ [^!=] .* -> (\S+)/gm)].map(([, name]) => name);
  git.claim({
    refs: names.flatMap((name) =>
      ['', 'refs/tags/', 'refs/heads/', 'refs/remotes/'].map((folder) => folder + name),
    ),
  });
  if (!succeeded) throw new GitFailure('fetch', messages);
  return cleanOutput(messages);
}

/** A fetch and then a merge or rebase, since the guard has to see the commits in between. */
export function pull(repo: Repository, wanted: Pulling): Promise<string> {
  return start(repo, `pull --${wanted.mode}`, async (git) => {
    const head = await readHead(repo);
    const tracking = await trackingOf(repo, head.branch);
    const remote = await chooseRemote(repo, wanted.remote || tracking.remote);
    const name = branchName(wanted.branch || head.branch);
    const ref =
      !wanted.branch && remote === tracking.remote && tracking.ref ? tracking.ref : `refs/heads/${name}`;
    const fetched = await runFetch(git, remote, [remote, ref]);
    let report = '';
    const submodules = await followSubmodules(repo, git, async () => {
      if (wanted.mode === 'rebase' && head.commit) {
        const onto = await resolveCommit(repo, 'FETCH_HEAD');
        const upstream = await forkPoint(repo, ref.replace('refs/heads/', `refs/remotes/${remote}/`), onto);
        report = await runRebase(repo, git, { upstream, onto });
      } else
        report = await runMerge(repo, git, 'FETCH_HEAD', [wanted.mode === 'ff-only' ? '--ff-only' : '--ff']);
    });
    return lines(report, fetched, submodules);
  });
}

/** As in `git pull --rebase`, commits that the remote branch once had and then dropped are not replayed. */
async function forkPoint(repo: Repository, remoteBranch: string, tip: string): Promise<string> {
  if (!(await findObject(repo, remoteBranch))) return tip;
  const fork = await repo.query(['merge-base', '--fork-point', remoteBranch, 'HEAD'], { accept: () => true });
  return fork && (await repo.query(['rev-list', '--count', fork, `^${tip}`, '--'])) !== '0' ? fork : tip;
}

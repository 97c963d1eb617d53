import type { Repository } from '../../domain/access/repository.ts';
import { change } from '../../domain/changing/step.ts';
import { followSubmodules } from '../../domain/changing/submodules.ts';
import { findObject, readHead, resolveCommit } from '../../domain/reading/head.ts';
import { lines } from '../../domain/results/text.ts';
import { runMerge, runRebase, start } from '../history-repair/operations.ts';
import { branchName, chooseRemote, trackingOf } from './remote-config.ts';

export interface Pulling {
  remote?: string | undefined;
  branch?: string | undefined;
  mode: 'ff-only' | 'merge' | 'rebase';
}

export function fetchRemote(repo: Repository, given: string | undefined, prune = false): Promise<string> {
  return change(repo, 'fetch', async (git) => {
    const tracking = await trackingOf(repo, (await readHead(repo)).branch);
    const remote = await chooseRemote(repo, given || tracking.remote);
    const output = await git.run(['fetch', ...(prune ? ['--prune'] : []), remote], { writes: 'refs' });
    return lines(`Fetched from ${remote}.`, output || 'There was nothing new.');
  });
}

/** A fetch and then a merge or rebase, since the guard has to see the commits in between. */
export function pull(repo: Repository, wanted: Pulling): Promise<string> {
  return start(repo, `pull --${wanted.mode}`, async (git) => {
    const head = await readHead(repo);
    const tracking = await trackingOf(repo, head.branch);
    const remote = await chooseRemote(repo, wanted.remote || tracking.remote);
    const name = await branchName(repo, wanted.branch || head.branch);
    const ref =
      !wanted.branch && remote === tracking.remote && tracking.ref ? tracking.ref : `refs/heads/${name}`;
    const fetched = await git.run(['fetch', remote, ref], { writes: 'refs' });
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

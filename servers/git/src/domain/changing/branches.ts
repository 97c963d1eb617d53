import { asRefName, asRevision } from '../access/arguments.ts';
import { requireExactRef } from '../access/letter-case.ts';
import type { Repository } from '../access/repository.ts';
import { GitFailure } from '../git/failure.ts';
import { NEWLINE } from '../git/output.ts';
import { writtenByCheckout } from '../guard/incoming.ts';
import {
  asCommit,
  describeHead,
  findObject,
  readHead,
  requireNoOperation,
  resolveCommit,
} from '../reading/head.ts';
import { readRef } from '../reading/refs.ts';
import { lines } from '../results/text.ts';
import { CLEAN } from './recording.ts';
import { change, refuseUnused } from './step.ts';
import { followSubmodules } from './submodules.ts';

export function createBranch(repo: Repository, given: string, base: string | undefined): Promise<string> {
  return change(repo, `create branch ${given}`, async (git) => {
    const name = asRefName(given, 'branch name');
    await requireExactRef(repo, name, 'heads');
    const start = asRevision(base || 'HEAD', 'base_branch');
    await resolveCommit(repo, start);
    git.claim({ refs: [`refs/heads/${name}`] });
    // By name rather than by id, so that git sets the upstream as it would.
    const tracking = await git.run(['branch', '--', name, start], { writes: 'refs' });
    const origin = base || ((await readHead(repo)).branch ?? 'HEAD');
    return lines(`Created branch '${name}' from '${origin}'`, tracking);
  });
}

export interface Switching {
  branch_name: string;
  create?: boolean | undefined;
  base_branch?: string | undefined;
}

export function checkout(repo: Repository, { branch_name, create, base_branch }: Switching): Promise<string> {
  const name = asRevision(branch_name, 'branch name');
  if (!create) refuseUnused('a checkout without "create"', { base_branch });
  const start = base_branch ? [asRevision(base_branch, 'base_branch')] : [];
  return change(repo, `checkout ${name}`, async (git) => {
    await requireNoOperation(repo);
    await requireExactRef(repo, name, 'heads', ...(create ? [] : (['tags', 'remotes'] as const)));
    const target = create ? ['-b', asRefName(name, 'branch name'), ...start] : ['--guess', name];
    const { commits, isBranch } = create
      ? { commits: await Promise.all(start.map((base) => resolveCommit(repo, base))), isBranch: true }
      : await checkoutTargets(repo, name);
    const commit = commits[0] ?? (await findObject(repo, 'HEAD'));
    git.claim({
      refs: [`refs/heads/${name}`],
      head: { branch: isBranch ? name : undefined, commit: commits.length > 1 ? undefined : commit },
    });
    await git.guard((await Promise.all(commits.map((each) => writtenByCheckout(repo, each)))).flat());
    let messages = '';
    const submodules = await followSubmodules(repo, git, async () => {
      // The closing -- keeps a file of that name from being overwritten instead.
      const outcome = await git.attempt(['checkout', '--no-overwrite-ignore', ...target, '--'], {
        writes: 'workTree',
      });
      messages = outcome.messages;
      // A hook can fail after the switch has happened.
      if (!outcome.succeeded) throw new GitFailure('checkout', `${messages}${await describeHead(repo)}`);
      if (commits.length === 1) git.claim(CLEAN);
    });
    const { branch } = await readHead(repo);
    const orphans = /^Warning: you are leaving.*?\n\n.*?\n\n/ms.exec(messages)?.[0].trim();
    const advice = 'New commits will be on no branch until git_checkout with "create" makes one.';
    return lines(
      branch
        ? `Switched to ${create ? 'a new ' : ''}branch '${branch}'`
        : `${await describeHead(repo)} ${advice}`,
      orphans,
      submodules,
    );
  });
}

/** The commits that a checkout of `name` may lead to. A branch wins over a tag, and a remote's branch is a last guess. */
async function checkoutTargets(
  repo: Repository,
  name: string,
): Promise<{ commits: string[]; isBranch: boolean }> {
  const tip = await readRef(repo, `refs/heads/${name}`);
  const commit = tip ?? (await findObject(repo, asCommit(name)));
  if (commit) return { commits: [commit], isBranch: commit === tip };
  const isBranch = !name.includes('...');
  const args = isBranch
    ? ['for-each-ref', '--format=%(objectname)', `refs/remotes/**/${name}`]
    : ['merge-base', ...name.split('...').map((side) => asRevision(side || 'HEAD'))];
  return { commits: await repo.list(args, NEWLINE), isBranch };
}

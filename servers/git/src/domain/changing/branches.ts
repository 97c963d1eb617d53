import { counted, UserError } from '@plumbline-mcp/kit';
import { asRefName, asRevision } from '../access/arguments.ts';
import { requireExactRef } from '../access/letter-case.ts';
import type { Repository } from '../access/repository.ts';
import { GitFailure } from '../git/failure.ts';
import { NEWLINE } from '../git/output.ts';
import { bySwitch } from '../guard/incoming.ts';
import {
  asCommit,
  describeHead,
  findObject,
  readHead,
  requireNoOperation,
  resolveCommit,
  short,
} from '../reading/head.ts';
import { lines } from '../results/text.ts';
import { change, changeWithConsent, refuseUnused, type User } from './step.ts';
import { followSubmodules } from './submodules.ts';

export function createBranch(repo: Repository, given: string, base: string | undefined): Promise<string> {
  return change(repo, `create branch ${given}`, async (git) => {
    const name = await asRefName(repo, given, 'branch name');
    await requireExactRef(repo, name, 'heads');
    const start = asRevision(base || 'HEAD', 'base_branch');
    await resolveCommit(repo, start);
    // By name rather than by id, so that git sets the upstream as it would.
    const tracking = await git.run(['branch', '--', name, start]);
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
    const target = create ? ['-b', await asRefName(repo, name, 'branch name'), ...start] : ['--guess', name];
    const commits = create
      ? await Promise.all(start.map((base) => resolveCommit(repo, base)))
      : await checkoutTargets(repo, name);
    await git.guard((await Promise.all(commits.map((commit) => bySwitch(repo, commit)))).flat());
    let messages = '';
    const submodules = await followSubmodules(repo, git, async () => {
      // The closing -- keeps a file of that name from being overwritten instead.
      const outcome = await git.attempt(['checkout', '--no-overwrite-ignore', ...target, '--']);
      messages = outcome.messages;
      // A hook can fail after the switch has happened.
      if (!outcome.succeeded) throw new GitFailure('checkout', `${messages}${await describeHead(repo)}`);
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
async function checkoutTargets(repo: Repository, name: string): Promise<string[]> {
  const commit = (await findObject(repo, `refs/heads/${name}`)) ?? (await findObject(repo, asCommit(name)));
  if (commit) return [commit];
  if (name.includes('...'))
    return repo.list(['merge-base', ...name.split('...').map((side) => asRevision(side || 'HEAD'))], NEWLINE);
  return repo.list(['for-each-ref', '--format=%(objectname)', `refs/remotes/**/${name}`], NEWLINE);
}

export function renameBranch(repo: Repository, from: string, to: string): Promise<string> {
  return change(repo, `rename branch ${from} to ${to}`, async (git) => {
    const names = [await asRefName(repo, from, 'branch name'), await asRefName(repo, to, 'new name')];
    for (const name of names) await requireExactRef(repo, name, 'heads');
    await git.run(['branch', '--move', '--', ...names]);
    return `Renamed branch '${names[0]}' to '${names[1]}'`;
  });
}

export async function deleteBranch(
  repo: Repository,
  given: string,
  force: boolean,
  user: User,
): Promise<string> {
  const name = await asRefName(repo, given, 'branch name');
  await requireExactRef(repo, name, 'heads');
  const tipOf = async (): Promise<string> => {
    const tip = await findObject(repo, `refs/heads/${name}`);
    if (tip) return tip;
    throw new UserError(`There is no local branch '${name}'. git_branch lists them.`);
  };
  const loss = async (): Promise<string | undefined> => {
    if (!force) return undefined;
    const elsewhere = ['--not', `--exclude=${name}`, '--branches', '--tags', '--remotes'];
    const unique = Number(await repo.query(['rev-list', '--count', await tipOf(), ...elsewhere]));
    return unique > 0
      ? `delete branch '${name}', with ${counted(unique, 'commit')} that no other has?`
      : undefined;
  };
  return changeWithConsent(repo, `delete branch ${name}`, user, loss, async (git) => {
    const tip = await tipOf();
    const { succeeded, messages } = await git.attempt(['branch', force ? '-D' : '-d', '--', name]);
    if (succeeded)
      return `Deleted branch '${name}' (was ${short(tip)}). git_create_branch from there brings it back.`;
    if (!messages.includes('not fully merged')) throw new GitFailure('branch', messages);
    throw new UserError(
      `Branch '${name}' is not fully merged, and was kept. Merge it, or pass "force": true.`,
    );
  });
}

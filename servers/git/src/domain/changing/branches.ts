import { counted, UserError } from '@plumbline-mcp/kit';
import { asRefName, asRevision } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { GitFailure } from '../git/failure.ts';
import {
  describeHead,
  findObject,
  readHead,
  requireNoOperation,
  resolveCommit,
  short,
} from '../reading/head.ts';
import { lines } from '../results/text.ts';
import { type User, writeWithConsent } from './consent.ts';

export function createBranch(repo: Repository, given: string, base: string | undefined): Promise<string> {
  return repo.write(async (git) => {
    const name = await asRefName(repo, given, 'branch name');
    const start = asRevision(base || 'HEAD', 'base_branch');
    await resolveCommit(repo, start);
    // By name rather than by id, so that git sets the upstream as it would.
    const tracking = await git.run(['branch', '--', name, start]);
    const origin = base || ((await readHead(repo)).branch ?? 'HEAD');
    return lines(`Created branch '${name}' from '${origin}'`, tracking);
  });
}

export function checkout(repo: Repository, given: string): Promise<string> {
  const name = asRevision(given, 'branch name');
  return repo.write(async (git) => {
    await requireNoOperation(repo);
    // The closing -- keeps a file of that name from being overwritten instead.
    const { succeeded, messages } = await git.attempt([
      'checkout',
      '--guess',
      '--no-overwrite-ignore',
      name,
      '--',
    ]);
    // A hook can fail after the switch has happened.
    if (!succeeded) throw new GitFailure('checkout', `${messages}${await describeHead(repo)}`);
    const { branch } = await readHead(repo);
    const orphans = /^Warning: you are leaving.*?\n\n.*?\n\n/ms.exec(messages)?.[0].trim();
    const advice = 'New commits will be on no branch until git_create_branch and git_checkout make one.';
    return lines(
      branch ? `Switched to branch '${branch}'` : `${await describeHead(repo)} ${advice}`,
      orphans,
    );
  });
}

export function renameBranch(repo: Repository, from: string, to: string): Promise<string> {
  return repo.write(async (git) => {
    const names = [await asRefName(repo, from, 'branch name'), await asRefName(repo, to, 'new name')];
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
  const tipOf = async (): Promise<string> => {
    const tip = await findObject(repo, `refs/heads/${name}`);
    if (tip) return tip;
    throw new UserError(`There is no local branch '${name}'. git_branch lists them.`);
  };
  const loss = async (): Promise<string | undefined> => {
    if (!force) return undefined;
    const elsewhere = ['--not', `--exclude=${name}`, '--branches', '--tags', '--remotes'];
    const unique = Number(await repo.ask(['rev-list', '--count', await tipOf(), ...elsewhere]));
    return unique > 0
      ? `delete branch '${name}', with ${counted(unique, 'commit')} that no other has?`
      : undefined;
  };
  return writeWithConsent(repo, user, loss, async (git) => {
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

import { counted, UserError } from '@plumbline-mcp/kit';
import { asRefName } from '../../domain/access/arguments.ts';
import { requireExactRef } from '../../domain/access/letter-case.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { change, changeWithConsent, type User } from '../../domain/changing/step.ts';
import { GitFailure } from '../../domain/git/failure.ts';
import { findObject, readHead, short } from '../../domain/reading/head.ts';

export function renameBranch(repo: Repository, from: string, to: string): Promise<string> {
  return change(repo, `rename branch ${from} to ${to}`, async (git) => {
    const names = [asRefName(from, 'branch name'), asRefName(to, 'new name')];
    for (const name of names) await requireExactRef(repo, name, 'heads');
    const isCurrent = (await readHead(repo)).branch === names[0];
    git.claim({ refs: names.map((name) => `refs/heads/${name}`), head: isCurrent ? {} : undefined });
    await git.run(['branch', '--move', '--', ...names], { writes: 'refs' });
    return `Renamed branch '${names[0]}' to '${names[1]}'`;
  });
}

export async function deleteBranch(
  repo: Repository,
  given: string,
  force: boolean,
  user: User,
): Promise<string> {
  const name = asRefName(given, 'branch name');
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
    git.claim({ refs: [`refs/heads/${name}`] });
    const { succeeded, messages } = await git.attempt(['branch', force ? '-D' : '-d', '--', name], {
      writes: 'refs',
    });
    if (succeeded)
      return `Deleted branch '${name}' (was ${short(tip)}). git_create_branch from there brings it back.`;
    if (!messages.includes('not fully merged')) throw new GitFailure('branch', messages);
    throw new UserError(
      `Branch '${name}' is not fully merged, and was kept. Merge it, or pass "force": true.`,
    );
  });
}

import { counted, type SafePath, UserError } from '@plumbline-mcp/kit';
import { asRefName, asRevision } from '../../domain/access/arguments.ts';
import { requireExactRef } from '../../domain/access/letter-case.ts';
import { requireEmptyFolder } from '../../domain/access/repositories.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { change, refuseUnused, type StepWriter } from '../../domain/changing/step.ts';
import { showRawPath, statsIn } from '../../domain/guard/disk.ts';
import { readIndex } from '../../domain/guard/guard.ts';
import { describeHead, readHead, requireNoOperation } from '../../domain/reading/head.ts';
import { indentedList } from '../../domain/results/text.ts';

export interface NewWorktree {
  branch_name?: string | undefined;
  create?: boolean | undefined;
  base_branch?: string | undefined;
}

export function addWorktree(
  repo: Repository,
  folder: SafePath,
  { branch_name, create, base_branch }: NewWorktree,
): Promise<string> {
  if (!branch_name)
    throw new UserError('"branch_name" is needed: a branch or commit, or with "create" a new branch.');
  if (!create) refuseUnused('an existing branch', { base_branch });
  return change(repo, `add worktree ${folder}`, async (git) => {
    await requireExactRef(
      repo,
      branch_name.trim(),
      'heads',
      ...(create ? [] : (['tags', 'remotes'] as const)),
    );
    const options = create ? ['-b', await asRefName(repo, branch_name, 'branch name')] : [];
    const added = await addWorktreeIn(
      repo,
      git,
      folder,
      create ? base_branch || 'HEAD' : branch_name,
      options,
    );
    return `Added the worktree ${folder}; pass it as repo_path. There, ${await describeHead(added)}`;
  });
}

export async function addWorktreeIn(
  repo: Repository,
  git: StepWriter,
  folder: SafePath,
  revision: string,
  options: string[] = [],
): Promise<Repository> {
  requireEmptyFolder(folder);
  repo.startUninterruptible();
  await git.run(['worktree', 'add', ...options, '--', folder, asRevision(revision)], { writes: 'refs' });
  const added = await repo.nested(folder);
  const { branch, commit = '' } = await readHead(added);
  git.effects.worktree = { path: folder, checkout: branch ?? commit, wasAdded: true };
  return added;
}

export function removeWorktree(repo: Repository, folder: SafePath): Promise<string> {
  return change(repo, `remove worktree ${folder}`, async (git) => {
    await removeWorktreeIn(repo, git, folder);
    return `Removed the worktree ${folder}. Its branch is kept.`;
  });
}

/** Git itself would delete the ignored files, and the edits that it was told not to notice. */
export async function removeWorktreeIn(repo: Repository, git: StepWriter, folder: SafePath): Promise<void> {
  const other = await repo.nested(folder);
  const { gitDir, commonDir } = other.layout;
  if (
    other.root !== folder ||
    commonDir !== repo.layout.commonDir ||
    gitDir === commonDir ||
    folder === repo.root
  ) {
    throw new UserError(
      `${folder} is not another linked worktree of this repository. Pass the main one as repo_path; git_list shows them.`,
    );
  }
  await requireNoOperation(other);
  const options = [
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignored',
    '--untracked-files=normal',
    '--ignore-submodules=dirty',
  ];
  const stat = statsIn(folder);
  const unsaved = [
    ...(await other.rawRecords(['status', ...options])).map((record) => record.slice(3)),
    ...(await readIndex(other))
      .filter(({ path, assumeUnchanged, skipWorktree }) => (assumeUnchanged || skipWorktree) && stat(path))
      .map(({ path }) => path),
  ];
  if (unsaved.length > 0) {
    throw new UserError(
      `Nothing was changed: ${folder} has uncommitted or ignored files:\n${indentedList(unsaved.map(showRawPath))}\nCommit, move or delete them, then retry.`,
    );
  }
  const { branch, commit = '' } = await readHead(other);
  const unnamed = branch
    ? 0
    : Number(await repo.query(['rev-list', '--count', commit, '--not', '--branches', '--tags', '--remotes']));
  if (unnamed > 0) {
    throw new UserError(
      `Nothing was changed: ${folder} has ${counted(unnamed, 'commit')} on no branch. Use git_create_branch there first.`,
    );
  }
  repo.startUninterruptible();
  await git.run(['worktree', 'remove', '--', folder], { writes: 'refs' });
  git.effects.worktree = { path: folder, checkout: branch ?? commit, wasAdded: false };
}

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { counted, type SafePath, UserError } from '@plumbline-mcp/kit';
import { asRefName, asRevision } from '../../domain/access/arguments.ts';
import { requireExactRef } from '../../domain/access/letter-case.ts';
import { requireEmptyFolder } from '../../domain/access/repositories.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { change, refuseUnused, type StepWriter } from '../../domain/changing/step.ts';
import { showRawPath, statsIn } from '../../domain/guard/disk.ts';
import { readIndex } from '../../domain/guard/guard.ts';
import { describeHead, readHead, requireNoOperation } from '../../domain/reading/head.ts';
import { indentedList, lines } from '../../domain/results/text.ts';
import { copyIncluded, setExcluded, unchangedCopies } from './local-files.ts';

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
    const options = create ? ['-b', asRefName(branch_name, 'branch name')] : [];
    git.claim({ refs: [`refs/heads/${branch_name.trim()}`] });
    const { added, copied } = await addWorktreeIn(
      repo,
      git,
      folder,
      create ? base_branch || 'HEAD' : branch_name,
      options,
    );
    return lines(
      `Added the worktree ${folder}; pass it as repo_path. There, ${await describeHead(added)}`,
      copied.length > 0 && `Copied, as .worktreeinclude asks:\n${indentedList(copied.map(showRawPath))}`,
    );
  });
}

export async function addWorktreeIn(
  repo: Repository,
  git: StepWriter,
  folder: SafePath,
  revision: string,
  options: string[] = [],
): Promise<{ added: Repository; copied: string[] }> {
  requireEmptyFolder(folder);
  await clearDeleted(repo, git, folder, revision);
  repo.startUninterruptible();
  await git.run(['worktree', 'add', ...options, '--', folder, asRevision(revision)], { writes: 'refs' });
  const added = await repo.nested(folder);
  const { branch, commit = '' } = await readHead(added);
  git.effects.worktree = { path: folder, checkout: branch ?? commit, wasAdded: true };
  setExcluded(repo, folder, true);
  return { added, copied: await copyIncluded(repo, folder) };
}

export function removeWorktree(repo: Repository, folder: SafePath): Promise<string> {
  return change(repo, `remove worktree ${folder}`, async (git) => {
    await removeWorktreeIn(repo, git, folder);
    return `Removed the worktree ${folder}. Its branch is kept.`;
  });
}

/** Git itself would delete the ignored files, and the edits that it was told not to notice. */
export async function removeWorktreeIn(repo: Repository, git: StepWriter, folder: SafePath): Promise<void> {
  if (await clearDeleted(repo, git, folder)) return;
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
    '--untracked-files=all',
    '--ignore-submodules=dirty',
  ];
  const stat = statsIn(folder);
  const copies = await unchangedCopies(repo, folder);
  const unsaved = [
    ...(await other.rawRecords(['status', ...options]))
      .filter((record) => !(record.startsWith('!!') && copies.has(record.slice(3))))
      .map((record) => record.slice(3)),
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
  if (!branch) await requireOnBranch(repo, folder, commit);
  repo.startUninterruptible();
  await git.run(['worktree', 'remove', '--', folder], { writes: 'refs' });
  git.effects.worktree = { path: folder, checkout: branch ?? commit, wasAdded: false };
  setExcluded(repo, folder, false);
}

async function requireOnBranch(repo: Repository, folder: string, commit: string): Promise<void> {
  const unnamed = Number(
    await repo.query(['rev-list', '--count', commit, '--not', '--branches', '--tags', '--remotes']),
  );
  if (unnamed === 0) return;
  throw new UserError(
    `Nothing was changed: ${folder} has ${counted(unnamed, 'commit')} on no branch. Keep them first: git_create_branch with base_branch ${commit}.`,
  );
}

/** Forgets a worktree whose folder was deleted, if it holds this folder or branch. Others may only be unmounted. */
async function clearDeleted(
  repo: Repository,
  git: StepWriter,
  folder: string,
  branch?: string,
): Promise<boolean> {
  const listing = await repo.query(['worktree', 'list', '--porcelain']);
  const deleted = [...listing.matchAll(/^worktree (.*)\nHEAD (\w+)\n(?:branch refs\/heads\/(.*))?/gm)].filter(
    ([, path = '', , name]) => !existsSync(path) && (resolve(path) === folder || (name && name === branch)),
  );
  for (const [, path = '', commit = '', name] of deleted) {
    if (!name) await requireOnBranch(repo, path, commit);
    await git.run(['worktree', 'remove', '--', path], { writes: 'refs' });
    setExcluded(repo, resolve(path), false);
  }
  return deleted.length > 0;
}

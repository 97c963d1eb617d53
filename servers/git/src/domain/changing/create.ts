import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CallContext, excerpt, UserError } from '@plumbline-mcp/kit';
import { asRevision } from '../access/arguments.ts';
import type { Repositories } from '../access/repositories.ts';
import { maskCredentials } from '../git/failure.ts';
import { describeHead } from '../reading/head.ts';
import { requireEmptyFolder } from './worktrees.ts';

/** Git has other transports, such as ext::, which run programs. */
const NETWORK_URL = /^((https?|ssh|git):\/\/[\w[]|\w[\w.-]*@\w[\w.-]*:(?!:))[^\s\p{Cc}]*$/u;

export async function init(
  repositories: Repositories,
  path: string,
  branch: string | undefined,
  ctx: CallContext,
): Promise<string> {
  const folder = repositories.workTreeFolder(path);
  if (existsSync(join(folder, '.git')))
    throw new UserError(`${folder} is a repository already. Pass it as repo_path.`);
  // Git would find this out only after making half of the repository.
  if (branch && !/^(?!.*(\.\.|\/[/.]|\.lock(\/|$)|[/.]$))[\p{L}\d_][\p{L}\d_./+-]*$/u.test(branch)) {
    throw new UserError(`Invalid initial_branch: '${excerpt(branch)}'. Use a name such as main.`);
  }
  await repositories.create(
    folder,
    ['init', '--quiet', ...(branch ? [`--initial-branch=${branch}`] : []), '--'],
    ctx,
  );
  return `Created a repository in ${folder}. ${await describeHead(await repositories.open(folder, ctx))}`;
}

export interface Cloning {
  url: string;
  path: string;
  branch?: string | undefined;
  depth?: number | undefined;
}

export async function clone(
  repositories: Repositories,
  { url, path, branch, depth }: Cloning,
  ctx: CallContext,
): Promise<string> {
  const folder = repositories.workTreeFolder(path);
  requireEmptyFolder(folder);
  const isRemote = NETWORK_URL.test(url);
  if (!isRemote && (url === '' || /^(?!file:)[^/\\]{2,}:/.test(url))) {
    throw new UserError(
      `Invalid url: '${excerpt(maskCredentials(url))}'. Use an https, ssh or git URL, user@host:path, or an allowed repository's folder.`,
    );
  }
  const source = isRemote ? url : (await repositories.open(url, ctx)).root;
  const options = [
    ...(branch ? [`--branch=${asRevision(branch, 'branch')}`] : []),
    ...(depth ? [`--depth=${depth}`] : []),
  ];
  await repositories.create(
    folder,
    ['clone', '--quiet', '--no-local', '--no-recurse-submodules', ...options, '--', source],
    ctx,
  );
  return `Cloned ${maskCredentials(source)} into ${folder}. ${await describeHead(await repositories.open(folder, ctx))}`;
}

import { type CallContext, excerpt, UserError } from '@plumbline-mcp/kit';
import { asRevision } from '../../domain/access/arguments.ts';
import type { Repositories } from '../../domain/access/repositories.ts';
import { requireEmptyFolder } from '../../domain/access/repositories.ts';
import { maskCredentials } from '../../domain/git/failure.ts';
import { describeHead } from '../../domain/reading/head.ts';

/** Git has other transports, such as ext::, which run programs. */
const NETWORK_URL = /^((https?|ssh|git):\/\/[\w[]|\w[\w.-]*@\w[\w.-]*:(?!:))[^\s\p{Cc}]*$/u;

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

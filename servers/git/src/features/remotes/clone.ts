import { type CallContext, excerpt, UserError } from '@plumbline-mcp/kit';
import { asRevision } from '../../domain/access/arguments.ts';
import type { Repositories } from '../../domain/access/repositories.ts';
import { requireEmptyFolder } from '../../domain/access/repositories.ts';
import { maskCredentials } from '../../domain/git/failure.ts';
import { describeHead } from '../../domain/reading/head.ts';
import { lines } from '../../domain/results/text.ts';

/** Git has other transports, such as ext::, which run programs. */
const NETWORK_URL =
  /^((https?|ssh|git):\/\/[\w[]|(\w[\w.-]*@\w[\w.-]*|(?!file:)\w[\w.-]+):(?!:|\/\/))[^\s\p{Cc}]*$/u;

/** A network address as it is, or the folder of a repository that the caller may read. */
export async function asAddress(repositories: Repositories, url: string, ctx: CallContext): Promise<string> {
  if (NETWORK_URL.test(url)) return url;
  if (url === '' || /^(?!file:)[^/\\]{2,}:/.test(url)) {
    throw new UserError(
      `Invalid url: '${excerpt(maskCredentials(url))}'. Use an https, ssh or git URL, [user@]host:path, or an allowed repository's folder.`,
    );
  }
  return (await repositories.open(url, ctx)).root;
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
  const source = await asAddress(repositories, url, ctx);
  const options = [
    ...(branch ? [`--branch=${asRevision(branch, 'branch')}`] : []),
    ...(depth ? [`--depth=${depth}`] : []),
  ];
  await repositories.create(
    folder,
    ['clone', '--quiet', '--no-local', '--no-recurse-submodules', ...options, '--', source],
    ctx,
  );
  return lines(
    `Cloned ${maskCredentials(source)} into ${folder}. ${await describeHead(await repositories.open(folder, ctx))}`,
    depth !== undefined &&
      'With "depth", only this one branch was cloned. git_fetch with "ref" brings another.',
  );
}

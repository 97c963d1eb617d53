import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type CallContext, excerpt, UserError } from '@plumbline-mcp/kit';
import type { Repositories } from '../../domain/access/repositories.ts';
import { describeHead } from '../../domain/reading/head.ts';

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

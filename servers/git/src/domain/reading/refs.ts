import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRefName } from '../access/arguments.ts';
import { contentOf } from '../access/layouts.ts';
import type { Repository } from '../access/repository.ts';
import { ignoreGitFailure } from '../git/failure.ts';

// A changing call looks at a few refs several times, and a process for each look would cost more than the change. So
// plain refs are read from their files, and git is asked about all others.

export const usesReftable = ({ layout }: Repository): boolean =>
  existsSync(join(layout.commonDir, 'reftable'));

export const askForId = (repo: Repository, name: string): Promise<string | undefined> =>
  repo.query(['rev-parse', '--verify', name]).then((id) => /^[\da-f]+$/.exec(id)?.[0], ignoreGitFailure);

/** The id in a ref, given by its full name. */
export async function readRef(repo: Repository, name: string): Promise<string | undefined> {
  if (!isRefName(name)) return undefined;
  if (usesReftable(repo) || !/^refs\/(heads|tags|remotes)\//.test(name)) return askForId(repo, name);
  const { commonDir } = repo.layout;
  const loose = contentOf(join(commonDir, name));
  if (loose !== undefined) return /^([\da-f]{40,64})\n$/.exec(loose)?.[1] ?? askForId(repo, name);
  const packed = contentOf(join(commonDir, 'packed-refs')) ?? '';
  const end = packed.indexOf(` ${name}\n`);
  return end < 0 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

/** The branch that HEAD is on, if its file says so and that branch is no link to another. */
export function plainBranch(repo: Repository): string | undefined {
  const { gitDir, commonDir } = repo.layout;
  const branch = /^ref: refs\/heads\/(.+)\n$/.exec(contentOf(join(gitDir, 'HEAD')) ?? '')?.[1];
  if (!branch || !isRefName(branch)) return undefined;
  return contentOf(join(commonDir, 'refs/heads', branch))?.startsWith('ref:') ? undefined : branch;
}

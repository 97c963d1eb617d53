import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import type { Repository } from '../access/repository.ts';
import { NUL, type Output } from '../git/output.ts';

export interface Submodule {
  path: string;
  /** What its `ignore` setting leaves out of a status: none, untracked, dirty or all. */
  ignore: string;
}

export async function submodulesOf(repo: Repository, pathspecs: string[]): Promise<Submodule[]> {
  if (!existsSync(join(repo.root, '.gitmodules'))) return [];
  const settingsIn = (...source: string[]) =>
    repo.list(['config', ...source, '-z', '--get-regexp', '^submodule\\.'], NUL, { accept: () => true });
  const [paths, shared, own] = await Promise.all([
    repo.read(['ls-files', '--stage', '-z', '--', ...pathspecs], linksIn),
    settingsIn('--file=.gitmodules'),
    settingsIn(),
  ]);
  const settings = [...shared, ...own].map((entry) => entry.split('\n', 2) as [string, string | undefined]);
  const values = new Map(settings);
  return paths.map((path) => {
    const [pathKey = ''] = settings.find(([key, value]) => key.endsWith('.path') && value === path) ?? [];
    return { path, ignore: values.get(pathKey.replace(/path$/, 'ignore')) ?? 'none' };
  });
}

async function linksIn(output: Output): Promise<string[]> {
  const links = new Set<string>();
  for await (const record of output.records(NUL)) {
    if (record.toString('latin1', 0, 6) === '160000')
      links.add(record.toString('utf8', record.indexOf('\t') + 1));
  }
  return [...links];
}

/** Opens a submodule as a repository of its own, so that its programs are switched off too. */
export async function inSubmodule<Result>(
  repo: Repository,
  path: string,
  look: (submodule: Repository) => Promise<Result>,
): Promise<Result | undefined> {
  if (!existsSync(join(repo.root, path, '.git'))) return undefined;
  try {
    const submodule = await repo.nested(path);
    return submodule.root === join(repo.root, path) ? await look(submodule) : undefined;
  } catch (error) {
    // A broken or forbidden submodule must not hide the state of the repository around it.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

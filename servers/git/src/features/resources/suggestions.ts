import { asPath, literal } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import { resolveCommit } from '../../domain/reading/head.ts';

export async function suggestRefs(repo: Repository, typed: string): Promise<string[]> {
  const kinds = ['refs/heads', 'refs/remotes', 'refs/tags'];
  const names = await repo.list(['for-each-ref', '--format=%(refname:strip=2)', ...kinds], NEWLINE);
  return matching([...new Set(['HEAD', ...names])], typed);
}

/** The entries of the folder typed so far, as a shell would offer them. */
export async function suggestPaths(repo: Repository, revision: string, typed: string): Promise<string[]> {
  const folder = asPath(repo, typed.slice(0, typed.lastIndexOf('/') + 1) || '.');
  const commit = await resolveCommit(repo, revision);
  const entries = await repo.list([
    'ls-tree',
    '-z',
    commit,
    '--',
    ...literal(folder === '.' ? [] : [`${folder}/`]),
  ]);
  const paths = entries.map(
    (entry) => entry.slice(entry.indexOf('\t') + 1) + (entry.startsWith('040000') ? '/' : ''),
  );
  return matching(paths, typed);
}

/** Those that start with the text, then those that only hold it. */
export function matching(values: string[], typed: string): string[] {
  const at = (value: string): number => value.toLowerCase().indexOf(typed.toLowerCase());
  return [...values.filter((value) => at(value) === 0), ...values.filter((value) => at(value) > 0)];
}

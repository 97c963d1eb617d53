import { asRevision } from '../access/arguments.ts';
import type { Repository } from '../access/repository.ts';
import { NEWLINE } from '../git/output.ts';
import { type PageRequest, pageOfRows } from '../results/pages.ts';

export interface BranchQuery {
  branch_type: 'local' | 'remote' | 'all';
  contains?: string | undefined;
  not_contains?: string | undefined;
}

/** The output of `git branch`. */
export async function branchPage(
  repo: Repository,
  query: BranchQuery,
  request: PageRequest,
): Promise<string> {
  const { branch_type, contains, not_contains } = query;
  const args = [
    ...['branch', '--list', '--no-color', '--no-column', '--sort=refname'],
    ...{ local: [], remote: ['--remotes'], all: ['--all'] }[branch_type],
    ...(contains ? [`--contains=${asRevision(contains, 'contains')}`] : []),
    ...(not_contains ? [`--no-contains=${asRevision(not_contains, 'not_contains')}`] : []),
  ];
  const rows = (await repo.list(args, NEWLINE)).map((text) => ({ key: text.slice(2), text }));
  return pageOfRows(rows, { query: [repo.root, args], noun: 'branches', total: rows.length }, request);
}

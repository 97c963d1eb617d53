import { excerpt, UserError } from '@plumbline-mcp/kit';
import { asRevision } from '../../domain/access/arguments.ts';
import type { Repository } from '../../domain/access/repository.ts';
import { maskCredentials } from '../../domain/git/failure.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import { findObject, resolveCommit, short } from '../../domain/reading/head.ts';
import { type PageRequest, pageOfRows, type Row } from '../../domain/results/pages.ts';

export const LIST_KINDS = ['tags', 'remotes', 'stashes', 'reflog', 'worktrees'] as const;

export interface ListQuery {
  kind: (typeof LIST_KINDS)[number];
  ref?: string | undefined;
  contains?: string | undefined;
  max_count: number;
}

export async function listPage(repo: Repository, query: ListQuery, request: PageRequest): Promise<string> {
  const { kind, ref, contains, max_count } = query;
  if (contains && kind !== 'tags')
    throw new UserError('"contains" is for tags. git_branch has it for branches.');
  const rows = await {
    tags: () => tags(repo, contains),
    remotes: () => remotes(repo),
    stashes: () => reflog(repo, 'refs/stash', 'stash'),
    reflog: () => reflog(repo, asRevision(ref || 'HEAD', 'ref')),
    worktrees: async () =>
      (await repo.query(['worktree', 'list'])).split('\n').map((key) => ({ key, text: key })),
  }[kind]();
  const noun = kind === 'reflog' ? 'reflog entries' : kind;
  if (rows.length === 0) return `No ${noun}.`;
  const listing = { query: [repo.root, kind, ref, contains], noun, total: rows.length, maxItems: max_count };
  return pageOfRows(rows, listing, request);
}

async function tags(repo: Repository, contains: string | undefined): Promise<Row[]> {
  const filter = contains ? [`--contains=${await resolveCommit(repo, contains)}`] : [];
  const format =
    '--format=%(refname:strip=2)%00%(*objectname)%00%(objectname)%00%(creatordate:short)%00%(subject)';
  const newestFirst = ['--sort=-version:refname', '--sort=-creatordate'];
  return (await repo.list(['for-each-ref', format, ...newestFirst, ...filter, 'refs/tags'], NEWLINE)).map(
    (line) => {
      const [name = '', target, own = '', day, subject = ''] = line.split('\0');
      return { key: name, text: `${name} ${short(target || own)} ${day} ${excerpt(subject)}` };
    },
  );
}

async function remotes(repo: Repository): Promise<Row[]> {
  const listed = await repo.list(['remote', '--verbose'], NEWLINE);
  return listed.map(maskCredentials).map((text) => ({ key: text, text }));
}

async function reflog(repo: Repository, ref: string, name = ref): Promise<Row[]> {
  if ((ref === 'HEAD' || ref === 'refs/stash') && !(await findObject(repo, ref))) return [];
  const walk = [
    'log',
    '--walk-reflogs',
    '--no-color',
    '-z',
    '--date=iso',
    '--format=%H%n%gd%n%gs',
    ref,
    '--',
  ];
  return (await repo.list(walk)).map((entry, index, all) => {
    const [id = '', selector = '', subject = ''] = entry.split('\n');
    const time = selector.slice(selector.indexOf('@{') + 2, -1);
    // Counted from the oldest, since new entries push the others down.
    const key = `${all.length - index} ${id}`;
    return { key, text: `${name}@{${index}} ${short(id)} ${time} ${excerpt(maskCredentials(subject))}` };
  });
}

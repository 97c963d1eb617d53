import { UserError } from '@plumbline-mcp/kit';
import { NEWLINE } from '../git/output.ts';
import { asPath } from './arguments.ts';
import type { Repository } from './repository.ts';

// Where the file system ignores case, git finds the file of branch main under MAIN, but treats the names as different.

const wrongCase = (given: string, exact: string): UserError =>
  new UserError(
    `Nothing was changed: '${given}' differs only in letter case from '${exact}'. Use that name.`,
  );

export async function requireExactRef(repo: Repository, name: string): Promise<void> {
  if (!repo.layout.ignoresCase) return;
  const names = await repo.list(['for-each-ref', '--format=%(refname:strip=2)'], NEWLINE);
  const similar = names.find((other) => other.toLowerCase() === name.toLowerCase());
  if (similar && !names.includes(name)) throw wrongCase(name, similar);
}

export async function requireExactPaths(repo: Repository, given: readonly string[] = []): Promise<void> {
  const paths = given.map((path) => asPath(repo, path)).filter((path) => path !== '.');
  if (!repo.layout.ignoresCase || paths.length === 0) return;
  const anyCase = paths.map((path) => `:(literal,icase)${path}`);
  const files = await repo.list([
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    ...anyCase,
  ]);
  for (const path of paths) {
    const starts = files.map((file) => `${file}/`.slice(0, path.length + 1));
    const similar = starts.find((start) => start.toLowerCase() === `${path.toLowerCase()}/`);
    if (similar && !starts.includes(`${path}/`)) throw wrongCase(path, similar.slice(0, -1));
  }
}

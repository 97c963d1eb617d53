import { foldName, UserError } from '@plumbline-mcp/kit';
import { NEWLINE } from '../git/output.ts';
import { asPath } from './arguments.ts';
import type { Repository } from './repository.ts';

// Where the file system ignores case, git finds the file of branch main under MAIN, but treats the names as different.

/** Where a name is looked up, and how many of its parts are not the name: `refs/remotes/origin/` has three. */
const REFS = { heads: 2, tags: 2, remotes: 3 };

type RefKind = keyof typeof REFS;

/** `given` as `known` spells it or one of its folders, if that is another spelling. */
function otherSpelling(given: string, known: string[]): string | undefined {
  const parts = given.split('/');
  for (let depth = parts.length; depth > 0; depth--) {
    const start = parts.slice(0, depth).join('/');
    const starts = new Set(known.map((name) => name.split('/', depth).join('/')));
    if (starts.has(start)) return undefined;
    const similar = [...starts].find((other) => foldName(other) === foldName(start));
    if (similar) return [similar, ...parts.slice(depth)].join('/');
  }
  return undefined;
}

const difference = (given: string, exact: string): string =>
  `'${given}' differs only in letter case from '${exact}'. Use that name.`;

/** The first of `kinds` that knows the name in some spelling decides, as it would for git. */
export async function requireExactRef(repo: Repository, name: string, ...kinds: RefKind[]): Promise<void> {
  for (const kind of repo.layout.ignoresCase ? kinds : []) {
    const format = `--format=%(refname:strip=${REFS[kind]})`;
    const names = await repo.list(['for-each-ref', format, `refs/${kind}`], NEWLINE);
    if (names.includes(name)) return;
    const exact = otherSpelling(name, names);
    // Two folders of that spelling collide only among the refs of the first kind.
    if (exact && (kind === kinds[0] || names.includes(exact)))
      throw new UserError(`Nothing was changed: ${difference(name, exact)}`);
  }
}

/** Says which of the paths git would not find as it is spelled, though the file system does. */
export async function wrongCaseIn(
  repo: Repository,
  given: readonly string[] = [],
): Promise<string | undefined> {
  if (!repo.layout.ignoresCase || repo.layout.isBare) return undefined;
  const paths = given.map((path) => asPath(repo, path)).filter((path) => path !== '.');
  if (paths.length === 0) return undefined;
  // Git folds only ASCII letters, so a name with any other is looked for in the folder above it.
  const anyCase = paths.map((path) => `:(literal,icase)${path.replace(/(^|\/)[^/]*[^ -~].*/s, '')}`);
  const files = await repo.list([
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    ...anyCase,
  ]);
  const folded = files.map((file) => foldName(`${file}/`));
  for (const path of paths) {
    const start = foldName(`${path}/`);
    const exact = otherSpelling(
      path,
      files.filter((_, index) => folded[index]?.startsWith(start)),
    );
    if (exact) return difference(path, exact);
  }
  return undefined;
}

export async function requireExactPaths(repo: Repository, given: readonly string[] = []): Promise<void> {
  const fault = await wrongCaseIn(repo, given);
  if (fault) throw new UserError(`Nothing was changed: ${fault}`);
}

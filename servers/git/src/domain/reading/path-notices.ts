import { join } from 'node:path';
import { excerpt } from '@plumbline-mcp/kit';
import { asPath, exists, isFolder, literal } from '../access/arguments.ts';
import { wrongCaseIn } from '../access/letter-case.ts';
import type { Repository } from '../access/repository.ts';
import { lines, showPath } from '../results/text.ts';

// An empty result must not pass for "no changes" when the path was one that git cannot compare.

const listed = (paths: string[]): string => excerpt(paths.map(showPath).join(', '));

const mention = (untracked: string[]): string | false =>
  untracked.length > 0 && `[Untracked, so in no diff until git_add stages them: ${listed(untracked)}]`;

/** For a diff of the whole work tree. */
export async function untrackedNotice(repo: Repository): Promise<string | false> {
  const args = ['ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory'];
  return !repo.layout.isBare && mention(await repo.list(args));
}

/** For paths that git reads otherwise than they were meant. */
export async function spellingNotice(repo: Repository, given: string[] = []): Promise<string> {
  const patterns = given.filter((path) => /[*?]/.test(path) && !exists(join(repo.root, asPath(repo, path))));
  const wrongCase = await wrongCaseIn(repo, given);
  return lines(
    patterns.length > 0 && `[Paths are literal, not patterns: ${listed(patterns)}. Name files or folders.]`,
    wrongCase && `[${wrongCase}]`,
  );
}

/** Says why some of the paths are missing from `diff`. */
export async function pathNotices(repo: Repository, given: string[] = [], diff: string): Promise<string> {
  const paths = given.map((path) => asPath(repo, path));
  const isShown = (path: string): boolean =>
    [` b/${path}\n`, `\n ${path} | `].some((mark) => diff.includes(mark));
  const unexplained = paths.filter((path) => isFolder(repo, path) || !isShown(path));
  if (unexplained.length === 0 || repo.layout.isBare) return spellingNotice(repo, given);
  const others = async (some: string[], ...options: string[]) =>
    some.length > 0 ? repo.list(['ls-files', '-z', '--others', ...options, '--', ...literal(some)]) : [];
  const untracked = await Promise.all([
    others(unexplained.filter((path) => !isFolder(repo, path))),
    others(
      unexplained.filter((path) => isFolder(repo, path)),
      '--exclude-standard',
    ),
  ]).then((lists) => lists.flat());
  return lines(await spellingNotice(repo, given), mention(untracked));
}

import { counted, excerpt } from '@plumbline-mcp/kit';
import type { Skipped } from './folder.ts';
import { quoteIfMultiline } from './listing.ts';

/** Such as `5 links (a, b, c, …)`. */
export function someOf(paths: readonly string[], one: string, many?: string, named = 3): string {
  const names = paths.slice(0, named).map((path) => quoteIfMultiline(excerpt(path, 80)));
  return `${counted(paths.length, one, many)} (${names.join(', ')}${paths.length > named ? ', …' : ''})`;
}

/** One sentence for each reason why a walk left something out, with the way to include it. */
export function explainSkipped(
  { ignored, excluded, links, gitDirectories }: Skipped,
  ignoredAdvice = 'pass respectGitignore: false to include them',
): string[] {
  const entries = (paths: string[]) => someOf(paths, 'file or directory', 'files or directories');
  return [
    ignored.length > 0 && `Skipped ${entries(ignored)} that git's ignore rules match: ${ignoredAdvice}.`,
    excluded.length > 0 && `Skipped ${entries(excluded)} that excludePatterns match.`,
    gitDirectories.length > 0 &&
      `Did not look inside ${someOf(gitDirectories, 'git directory', 'git directories')}: give one as path.`,
    links.length > 0 &&
      `Did not follow ${someOf(links, 'symbolic link')}: give one as path to search its target.`,
  ].filter((sentence) => sentence !== false);
}

/** Said even beside results, since these hold files like the ones that were found. */
export const explainWorktrees = ({ worktrees }: Skipped): string[] =>
  worktrees.length > 0
    ? [
        `Left out ${someOf(worktrees, 'linked git worktree')}, with the files of another branch: give one as path.`,
      ]
    : [];

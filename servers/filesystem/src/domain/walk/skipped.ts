import { counted, excerpt } from '@plumbline-mcp/kit';
import type { Skipped } from './folder.ts';
import { quoteIfMultiline } from './listing.ts';

const NAMED = 3;

/** Such as `5 links (a, b, c, …)`. */
export function someOf(paths: readonly string[], one: string, many?: string): string {
  const names = paths.slice(0, NAMED).map((path) => quoteIfMultiline(excerpt(path, 80)));
  return `${counted(paths.length, one, many)} (${names.join(', ')}${paths.length > NAMED ? ', …' : ''})`;
}

/** One sentence for each reason why a walk left something out, with the way to include it. */
export function explainSkipped(
  { ignored, excluded, links }: Skipped,
  ignoredAdvice = 'pass respectGitignore: false to include them',
): string[] {
  const entries = (paths: string[]) => someOf(paths, 'file or directory', 'files or directories');
  return [
    ignored.length > 0 && `Skipped ${entries(ignored)} that git's ignore rules match: ${ignoredAdvice}.`,
    excluded.length > 0 && `Skipped ${entries(excluded)} that excludePatterns match.`,
    links.length > 0 &&
      `Did not follow ${someOf(links, 'symbolic link')}: give one as path to search its target.`,
  ].filter((sentence) => sentence !== false);
}

import type { Budget } from '@plumbline-mcp/kit';
import type { Pace } from '../pace.ts';
import type { Folder } from './folder.ts';
import type { Matcher } from './globs.ts';
import { oneLine } from './listing.ts';
import { inSlices, SEARCH_TIME_MS, walk } from './walk.ts';

export interface Found {
  lines: string[];
  /** The relative path to go on after, unless the search is complete. */
  resumeAfter: string | undefined;
}

/** The paths that match, until the budget or the time is used. */
export async function searchNames(
  folder: Folder,
  matches: Matcher,
  after: string | undefined,
  budget: Budget,
  pace: Pace,
): Promise<Found> {
  const lines: string[] = [];
  let used = 0;
  let resumeAfter = after;
  for await (const { kept, last, isEnd } of inSlices(walk(folder, after?.split('/')), matches, pace)) {
    for (const { path, relative } of kept) {
      const line = oneLine(path);
      used += budget.sizeOf(`${line}\n`);
      if (used > budget.limit && lines.length > 0) return { lines, resumeAfter };
      lines.push(line);
      resumeAfter = relative;
    }
    if (!isEnd && pace.elapsedMs > SEARCH_TIME_MS) return { lines, resumeAfter: last?.relative };
  }
  return { lines, resumeAfter: undefined };
}

import type { Budget, Pace } from '@plumbline-mcp/kit';
import type { Entry, Folder } from './folder.ts';
import type { Matcher } from './globs.ts';
import { inSlices, SEARCH_TIME_MS, walk } from './walk.ts';

export interface Found {
  entries: Entry[];
  /** The relative path to go on after, unless the search is complete. */
  resumeAfter: string | undefined;
}

/** The entries that match, until there are more than a page can hold or the time is up. */
export async function searchNames(
  folder: Folder,
  matches: Matcher,
  after: string | undefined,
  budget: Budget,
  pace: Pace,
): Promise<Found> {
  const entries: Entry[] = [];
  let used = 0;
  for await (const { kept, last, isEnd } of inSlices(walk(folder, after?.split('/')), matches, pace)) {
    for (const entry of kept) {
      if (used > budget.limit) return { entries, resumeAfter: entries.at(-1)?.relative };
      entries.push(entry);
      used += entry.path.length;
    }
    if (!isEnd && pace.elapsedMs > SEARCH_TIME_MS) return { entries, resumeAfter: last?.relative };
  }
  return { entries, resumeAfter: undefined };
}

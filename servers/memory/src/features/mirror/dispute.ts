// A file from which the newest lines were deleted by hand is the same as an older copy. The first time, the graph
// wins, since that loses nothing. A file that then says the same again, in answer to our rewrite, means it.
import type { Differences } from './merge.ts';

const MAX_HASHES = 20;

export interface Dispute {
  /** What the file and the graph differed in, and the graph's revision afterwards. */
  over: string;
  revision: number;
  times: number;
  /** Versions that only added to the graph. They are another machine's, however often they are copied here. */
  foreign: string[];
}

interface Arrival extends Differences {
  base: number;
  hash: string;
  added: number;
  removed: number;
  /** The graph's, before the merge. */
  revision: number;
  /** Whether it was saved after we wrote the whole graph to the file. A sync program keeps a copy's time. */
  isAnswer: boolean;
}

export function weigh(
  last: Dispute | undefined,
  arrival: Arrival,
): Omit<Dispute, 'revision'> & { fileWins: boolean } {
  const { base, kept, dropped, hasPurged, hash, added, removed, revision, isAnswer } = arrival;
  const foreign = [...(last?.foreign ?? []), ...(added > 0 && removed === 0 ? [hash] : [])].slice(
    -MAX_HASHES,
  );
  const over = [base, kept, dropped].join();
  const isOneSided = kept > 0 ? dropped === 0 && !foreign.includes(hash) : dropped > 0;
  const before = last?.over === over && last.revision === revision ? last.times : 0;
  const times = isOneSided && isAnswer && added === 0 && !hasPurged ? before + 1 : 0;
  // Undoing a tool's deletion takes once more, so that of two machines the one that deleted prevails.
  return { over, times, foreign, fileWins: times >= (kept > 0 ? 2 : 3) };
}

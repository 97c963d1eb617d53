// A rule runs on wall time, so 09:00 stays 09:00 when the clocks change. A worker lists the wall times, and this
// file turns them into instants in the series' zone, drops the excluded ones and merges in the added ones.
import {
  DAY,
  HOUR,
  type Instant,
  instantsOf,
  LATEST,
  offsetAt,
  type WallTime,
  wallTimeAt,
  wallTimeOf,
} from '../clock.ts';
import type { Series } from './series.ts';
import type { RuleWorkers } from './workers.ts';

export interface Occurrence {
  instant: Instant;
  /** The wall time that the rule gave, which a clock change may skip or repeat. Added dates have none. */
  wall?: WallTime;
}

interface Search {
  after: Instant;
  /** How many the caller expects to read. */
  batchSize: number;
  workers: RuleWorkers;
  signal: AbortSignal;
}

/** The occurrences after `search.after`, in order. */
export async function* occurrences(series: Series, search: Search): AsyncGenerator<Occurrence> {
  const added = [...new Set(series.added)].filter((instant) => instant > search.after).sort((a, b) => a - b);
  for await (const occurrence of ruleOccurrences(series, search)) {
    if (series.excluded.has(occurrence.instant)) continue;
    while (added[0] !== undefined && added[0] <= occurrence.instant) {
      const instant = added.shift() as Instant;
      if (instant < occurrence.instant) yield { instant };
    }
    yield occurrence;
  }
  yield* added.map((instant) => ({ instant }));
}

async function* ruleOccurrences(
  { rule, start, zone, until }: Series,
  { after, batchSize, workers, signal }: Search,
) {
  if (!rule) return;
  // Just after clocks go forward, a skipped wall time lands later than wall times that follow it.
  const shift = Math.max(0, offsetAt(zone.rules, after) - offsetAt(zone.rules, after - 3 * HOUR));
  const job = { ...rule, start: start.wall.toMillis(), until: until + DAY, limit: batchSize };
  const usage = { milliseconds: 0 };
  let position = wallTimeAt(zone.rules, after).toMillis() - shift;
  let latest = after;
  while (true) {
    const times = await workers.run({ ...job, after: position }, usage, signal);
    if (times.length === 0) return;
    for (position of times) {
      if (position > LATEST) return;
      const wall = wallTimeOf(position);
      const instant = instantsOf(wall, zone.rules).preferred;
      if (instant > until) return;
      if (instant > latest) yield { instant, wall };
      latest = Math.max(latest, instant);
    }
  }
}

// A rule runs on wall time, so 09:00 stays 09:00 when the clocks change. A worker lists the wall times, and this
// file turns them into instants in the series' zone, drops the excluded ones and merges in the added and moved ones.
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
import type { WorkingDays } from '../working-days.ts';
import type { Job } from './job.ts';
import type { Series } from './series.ts';
import type { RuleWorkers } from './workers.ts';
import { amongWorkingDays } from './working-positions.ts';

export interface Occurrence {
  instant: Instant;
  /** The wall time that the rule gave, which a clock change may skip or repeat. Added dates have none. */
  wall?: WallTime;
}

type Occurrences = AsyncGenerator<Occurrence>;

interface Search {
  after: Instant;
  /** How many the caller expects to read. */
  batchSize: number;
  workers: RuleWorkers;
  signal: AbortSignal;
  /** An occurrence on any other day is left out, or moves by `step` working days. */
  working?: { days: WorkingDays; step: number } | undefined;
}

/** The occurrences after `search.after`, in order. */
export async function* occurrences(series: Series, search: Search): Occurrences {
  const { workers, signal, working } = search;
  const { rules } = series.zone;
  const usage = { milliseconds: 0 };
  async function* wallTimes(job: Omit<Job, 'limit'>): AsyncGenerator<number> {
    for (let { after } = job, limit = search.batchSize; ; limit = Math.min(2 * limit, 1000)) {
      const times = await workers.run({ ...job, after, limit }, usage, signal);
      if (times.length === 0) return;
      for (after of times) {
        if (after > job.until || after > LATEST) return;
        yield after;
      }
    }
  }

  async function* fromRule(after: Instant, until: Instant): Occurrences {
    if (!series.rule) return;
    // Just after clocks go forward, a skipped wall time lands later than wall times that follow it.
    const gap = Math.max(0, offsetAt(rules, after) - offsetAt(rules, after - 3 * HOUR));
    const job = {
      ...series.rule,
      start: series.start.wall.toMillis(),
      includesStart: series.includesStart,
      after: wallTimeAt(rules, after).toMillis() - gap,
      until: until + DAY,
    };
    for await (const time of (working && amongWorkingDays(job, working.days, wallTimes)) ?? wallTimes(job)) {
      const occurrence = at(wallTimeOf(time));
      if (occurrence.instant > until) return;
      yield occurrence;
    }
  }
  const at = (wall: WallTime) => ({ instant: instantsOf(wall, rules).preferred, wall });
  const wallOf = ({ instant, wall }: Occurrence) => wall ?? wallTimeAt(rules, instant);

  // What is moved to a later working day may have been due before the search begins.
  const after = working?.step
    ? at(working.days.add(wallTimeAt(rules, search.after), -1).startOf('day')).instant
    : search.after;
  const ranges = [{ from: -Infinity, shift: 0 }, ...series.ranges];
  const parts = ranges.map(async function* ({ from, shift }, index): Occurrences {
    if (shift === undefined) return;
    const last = (ranges[index + 1]?.from ?? Infinity) - 1;
    const unmoved = shift === 0 ? after : at(wallTimeAt(rules, after).minus(shift + HOUR)).instant;
    const added = listed(series.added.filter((instant) => instant >= from && instant <= last));
    for await (const one of merge([fromRule(Math.max(from, unmoved), Math.min(series.until, last)), added]))
      if (!series.isExcluded(one.instant)) yield shift === 0 ? one : at(wallOf(one).plus(shift));
  });

  let latest = search.after;
  for await (let one of merge([...parts, listed(series.moved)])) {
    if (working && one.instant > after && !working.days.includes(wallOf(one))) {
      if (working.step === 0) continue;
      one = at(working.days.add(wallOf(one), working.step));
    }
    if (one.instant > latest) yield one;
    latest = Math.max(latest, one.instant);
  }
}

async function* listed(instants: Instant[]): Occurrences {
  yield* instants.toSorted((a, b) => a - b).map((instant) => ({ instant }));
}

/** Joins series that are each in order. On a tie, the earlier source comes first. */
async function* merge(sources: Occurrences[]): Occurrences {
  const heads: (Occurrence | undefined)[] = [];
  for (const source of sources) heads.push((await source.next()).value);
  while (true) {
    const instants = heads.map((head) => head?.instant ?? Infinity);
    const index = instants.indexOf(Math.min(...instants));
    const head = heads[index];
    if (!head) return;
    yield head;
    heads[index] = (await sources[index]?.next())?.value;
  }
}

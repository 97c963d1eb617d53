import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '@plumbline-mcp/kit';
import {
  HOUR,
  type Instant,
  LATEST,
  offsetAt,
  readingsOf,
  type WallTime,
  wallTimeAt,
  wallTimeOf,
} from './clock.ts';
import { queryError } from './errors.ts';
import type { Interpreter } from './interpreter.ts';
import type { NamedZone } from './moment.ts';
import { parseRule } from './parse-rule.ts';

/** How many periods of a rule are tried for one occurrence before it counts as never coming. */
const MAX_PERIODS = 20_000;

export interface Recurrence {
  rule: string;
  start: WallTime;
  zone: NamedZone;
}

export interface Occurrence {
  instant: Instant;
  wall: WallTime;
}

/** The occurrences after `after`. A rule runs on wall time, so 09:00 stays 09:00 when the clocks change. */
export async function* occurrences(
  { rule, start, zone }: Recurrence,
  after: Instant,
  interpreter: Interpreter,
  signal: AbortSignal,
): AsyncGenerator<Occurrence> {
  const parts = parseRule(rule);
  const until = endOf(parts.get('UNTIL'), zone, interpreter);
  parts.delete('UNTIL');
  const nextAfter = await compile(parts, start);

  // Just after clocks go forward, a skipped wall time lands later than wall times that follow it.
  const shift = Math.max(0, offsetAt(zone.rules, after) - offsetAt(zone.rules, after - 3 * HOUR));
  let latest = after;
  for (let wall = nextAfter(wallTimeAt(zone.rules, after).minus(shift)); wall; wall = nextAfter(wall)) {
    if (wall.toMillis() > LATEST) return;
    const instant = readingsOf(wall, zone.rules).usual;
    if (instant > until) return;
    if (instant > latest) yield { instant, wall };
    latest = Math.max(latest, instant);
    await nextTurn();
    signal.throwIfAborted();
  }
}

function endOf(until: string | undefined, zone: NamedZone, interpreter: Interpreter): Instant {
  if (until === undefined) return LATEST;
  return interpreter.time(until.includes('T') ? until : `${until}T235959`, zone).instant;
}

/** Wall times pass for UTC here, so that the library meets no clock change and every one of them is ours to flag. */
async function compile(
  parts: Map<string, string>,
  start: WallTime,
): Promise<(wall: WallTime) => WallTime | undefined> {
  const { RRuleTemporal } = await import('./rrule.lazy.ts');
  const text = [...parts].map((part) => part.join('=')).join(';');
  const rruleString = `DTSTART:${start.toFormat("yyyyMMdd'T'HHmmss")}Z\nRRULE:${text}`;
  const rule = explaining(
    () =>
      new RRuleTemporal({
        rruleString,
        maxIterations: MAX_PERIODS,
        maxCandidateEvaluations: 200_000,
        strict: true,
      }),
  );
  return (wall) => {
    const next = explaining(() => rule.next(wall.toJSDate()));
    return next ? wallTimeOf(next.epochMilliseconds) : undefined;
  };
}

function explaining<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const reason = messageOf(error);
    throw queryError(
      /^Maximum/.test(reason)
        ? `The rule gives no occurrence within ${MAX_PERIODS} of its periods. Check that its parts can all hold at once, or use a later start.`
        : `Invalid rule: ${reason}. Correct that part.`,
    );
  }
}

// BYSETPOS picks from the dates of a period. For "the last working day of the month", the days off must go first.
import { type WallTime, wallTimeOf } from '../clock.ts';
import type { WorkingDays } from '../working-days.ts';
import type { Job } from './job.ts';
import { parseRrule } from './parse-rrule.ts';

type Search = Omit<Job, 'limit'>;

const PERIODS: Record<string, 'week' | 'month' | 'year'> = {
  WEEKLY: 'week',
  MONTHLY: 'month',
  YEARLY: 'year',
};
const WEEKDAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];

/** The wall times of a rule whose BYSETPOS counts only working days. Undefined for a rule that picks no day so. */
export function amongWorkingDays(
  job: Search,
  working: WorkingDays,
  wallTimes: (job: Search) => AsyncGenerator<number>,
): AsyncGenerator<number> | undefined {
  const parts = job.syntax === 'rrule' ? parseRrule(job.expression) : new Map<string, string>();
  const unit = PERIODS[parts.get('FREQ') ?? ''];
  const positions = parts.get('BYSETPOS')?.split(',').map(Number);
  if (!unit || !positions || !(parts.has('BYDAY') || parts.has('BYMONTHDAY'))) return undefined;

  const days = unit === 'week' ? WEEKDAYS.indexOf(parts.get('WKST') ?? 'MO') : 0;
  const periodOf = (wall: WallTime) => wall.minus({ days }).startOf(unit).plus({ days }).toMillis();
  const start = wallTimeOf(job.start);
  const first = periodOf(start);
  let left = Number(parts.get('COUNT') ?? Infinity);
  const candidates = wallTimes({
    syntax: 'rrule',
    expression: job.expression.replaceAll(/(^|;)(BYSETPOS|COUNT)=[^;]*/g, '').replace(/^;/, ''),
    start: first + job.start - start.startOf('day').toMillis(),
    after: Math.max(first, left === Infinity ? periodOf(wallTimeOf(job.after)) : first) - 1,
    until: Infinity,
  });

  return (async function* () {
    let period = { start: first, times: [] as number[] };
    for await (const time of candidates) {
      const wall = wallTimeOf(time);
      if (periodOf(wall) !== period.start) {
        const picked = positions.flatMap((at) => period.times.at(at > 0 ? at - 1 : at) ?? []);
        for (const one of new Set(picked.sort((a, b) => a - b))) {
          if (one < job.start) continue;
          yield one;
          if (--left === 0) return;
        }
        period = { start: periodOf(wall), times: [] };
      }
      if (working.includes(wall)) period.times.push(time);
    }
  })();
}

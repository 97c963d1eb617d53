import { Duration } from 'luxon';
import { DAY, HOUR, type Instant, instantsOf, MINUTE, requireInRange, wallTimeAt } from './clock.ts';
import { queryError } from './errors.ts';
import type { Interpreter, Time } from './interpreter.ts';
import type { NamedZone } from './moment.ts';
import type { WorkingDays } from './working-days.ts';

type Unit = 'years' | 'months' | 'weeks' | 'days' | 'business_days' | 'hours' | 'minutes' | 'seconds';
export type Amounts = { [Key in Unit]?: number | undefined };

const elapsedPart = ({ hours = 0, minutes = 0, seconds = 0 }: Amounts): number =>
  Math.round(hours * HOUR + minutes * MINUTE + seconds * 1000);

/** Days and longer move the date and keep the time of day. Hours and shorter are then added as elapsed time. */
export function addOnCalendar(
  start: Time,
  zone: NamedZone,
  amounts: Amounts,
  working: WorkingDays,
  interpreter: Interpreter,
): Instant {
  const { years = 0, months = 0, weeks = 0, days = 0, business_days = 0 } = amounts;
  const inMonth = start.wall.plus({ years, months });
  if (inMonth.day !== start.wall.day && inMonth.isValid) {
    interpreter.note(`${inMonth.toFormat('MMMM y')} has no day ${start.wall.day}, so its last day is used.`);
  }
  const wall = working.add(inMonth.plus({ weeks, days }), business_days);
  const instant = wall.equals(start.wall) ? start.instant : interpreter.resolve(wall, zone).instant;
  return requireInRange(instant + elapsedPart(amounts));
}

/** A day is 24 hours, whatever the clocks do. */
export function addElapsed(start: Time, amounts: Amounts): Instant {
  if (amounts.years || amounts.months || amounts.business_days) {
    throw queryError('Years, months and business days have no fixed length. Use mode "calendar" for them.');
  }
  return requireInRange(
    start.instant + ((amounts.weeks ?? 0) * 7 + (amounts.days ?? 0)) * DAY + elapsedPart(amounts),
  );
}

/** The span from `start` to `end`, as elapsed time and on the calendar of `zone`. */
export function difference(start: Instant, end: Instant, zone: NamedZone, working: WorkingDays) {
  const [from, to] = [wallTimeAt(zone.rules, start), wallTimeAt(zone.rules, end)];
  const sign = end < start ? '-' : '';
  const elapsed = Duration.fromMillis(Math.abs(end - start)).shiftTo('hours', 'minutes', 'seconds');
  const businessDays = working.between(from, to);
  return {
    total_seconds: (end - start) / 1000,
    elapsed: `${sign}${elapsed.toISO()}`,
    calendar: `${sign}${calendarSpan(Math.min(start, end), Math.max(start, end), zone).toISO()}`,
    calendar_days: to.startOf('day').diff(from.startOf('day'), 'days').days,
    business_days: businessDays,
    business_days_inclusive: businessDays + (working.includes(from) ? Number(`${sign}1`) : 0),
  };
}

/** What `addOnCalendar` would have to add to `start` to arrive at `end`. */
function calendarSpan(start: Instant, end: Instant, { rules }: NamedZone): Duration {
  const from = wallTimeAt(rules, start);
  // A clock change can put the same time on the last date beyond the end, so try one day fewer.
  for (let date = wallTimeAt(rules, end).startOf('day'); date > from; date = date.minus({ days: 1 })) {
    const { years, months, days } = date.diff(from.startOf('day'), ['years', 'months', 'days']);
    const rest = end - instantsOf(from.plus({ years, months, days }), rules).preferred;
    if (rest >= 0)
      return Duration.fromMillis(rest).shiftTo('hours', 'minutes', 'seconds').set({ years, months, days });
  }
  return Duration.fromMillis(end - start).shiftTo('hours', 'minutes', 'seconds');
}

import { listSome } from '@plumbline-mcp/kit';
import { DAY, type WallTime, wallTimeOf } from './clock.ts';
import type { HolidayCalendar } from './holidays.ts';

/** In luxon's order, where Monday is 1. */
export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Weekday = (typeof WEEKDAYS)[number];

const dayNumber = (wall: WallTime): number => Math.floor(wall.toMillis() / DAY);

/** Which dates are worked. Dates are counted as plain day numbers, since a span may hold millions. */
export class WorkingDays {
  readonly #weekdays: Set<Weekday | undefined>;
  readonly #holidays: Set<number>;
  readonly #calendar: HolidayCalendar | undefined;
  /** The public holidays that fell on a working day, by day number. */
  readonly #skipped = new Map<number, string>();

  constructor(
    weekdays: readonly Weekday[] = WEEKDAYS.slice(0, 5),
    holidays: readonly WallTime[] = [],
    calendar?: HolidayCalendar,
  ) {
    this.#calendar = calendar;
    this.#weekdays = new Set(weekdays);
    this.#holidays = new Set(holidays.map(dayNumber));
  }

  /** Says which public holidays the calculations so far have skipped, or that none were looked up. */
  get notice(): string {
    if (!this.#calendar) {
      const but = this.#holidays.size > 0 ? ', only the dates in holidays' : '';
      return `Public holidays were not counted${but}. Set holiday_region to count them.`;
    }
    const { code, regions, isIncomplete } = this.#calendar;
    const days = [...this.#skipped].map(([day, name]) => `${wallTimeOf(day * DAY).toISODate()} ${name}`);
    const regional =
      regions.length > 0 ? ` Regional ones were not counted; for those, use ${listSome(regions)}.` : '';
    const missing = isIncomplete
      ? " This country's data is incomplete: check an official calendar, and add missing dates in holidays."
      : '';
    return `Public holidays in ${code} on working days: ${days.length > 0 ? listSome(days) : 'none'}.${missing}${regional}`;
  }

  includes(date: WallTime): boolean {
    return this.#isWorked(dayNumber(date));
  }

  /** The same time of day, `count` working days later or earlier. The day it starts from does not count. */
  add(start: WallTime, count: number): WallTime {
    let day = dayNumber(start);
    for (let left = Math.abs(count); left > 0; left -= Number(this.#isWorked(day))) day += Math.sign(count);
    return start.plus({ days: day - dayNumber(start) });
  }

  /** The inverse of `add`: working days after the date of `start`, up to and including that of `end`. */
  between(start: WallTime, end: WallTime): number {
    const last = dayNumber(end);
    const step = Math.sign(last - dayNumber(start));
    let count = 0;
    for (let day = dayNumber(start); day !== last; ) {
      day += step;
      if (this.#isWorked(day)) count += step;
    }
    return count;
  }

  #isWorked(day: number): boolean {
    // Day 0, 1 January 1970, was a Thursday.
    if (!this.#weekdays.has(WEEKDAYS[((day % 7) + 10) % 7]) || this.#holidays.has(day)) return false;
    const holiday = this.#calendar?.holidayOn(day);
    if (holiday !== undefined) this.#skipped.set(day, holiday);
    return holiday === undefined;
  }
}

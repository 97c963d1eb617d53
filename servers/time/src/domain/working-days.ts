import { DAY, type WallTime } from './clock.ts';

/** In luxon's order, where Monday is 1. */
export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export type Weekday = (typeof WEEKDAYS)[number];

const dayNumber = (wall: WallTime): number => Math.floor(wall.toMillis() / DAY);

/** Which dates are worked. Dates are counted as plain day numbers, since a span may hold millions. */
export class WorkingDays {
  readonly #weekdays: Set<Weekday | undefined>;
  readonly #holidays: Set<number>;

  constructor(weekdays: readonly Weekday[] = WEEKDAYS.slice(0, 5), holidays: readonly WallTime[] = []) {
    this.#weekdays = new Set(weekdays);
    this.#holidays = new Set(holidays.map(dayNumber));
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
    return this.#weekdays.has(WEEKDAYS[((day % 7) + 10) % 7]) && !this.#holidays.has(day);
  }
}

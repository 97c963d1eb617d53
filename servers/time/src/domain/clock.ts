import { DateTime, Settings, type Zone } from 'luxon';
import { queryError } from './errors.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Milliseconds since the Unix epoch. */
export type Instant = number;

/** What a clock on the wall reads. It is held as a UTC time, so that clock changes do not affect calendar arithmetic. */
export type WallTime = DateTime;

// A fixed locale skips a slow system lookup, and keeps names in English.
Settings.defaultLocale = 'en-US';

export const WALL = { zone: 'utc' } as const;

export const wallTimeOf = (milliseconds: number): WallTime => DateTime.fromMillis(milliseconds, WALL);

export const offsetAt = (zone: Zone, instant: Instant): number => Math.round(zone.offset(instant) * MINUTE);

export const wallTimeAt = (zone: Zone, instant: Instant): WallTime =>
  wallTimeOf(instant + offsetAt(zone, instant));

export interface PossibleInstants {
  kind: 'unique' | 'repeated' | 'skipped';
  /** By the offset from before the clock change: the first of a repeated time, or just as far past a gap's start. */
  preferred: Instant;
  /** By the offset from after it. */
  other: Instant;
}

/** When clocks in `zone` read `wall`: once, twice if they go back then, or never if they go forward. */
export function instantsOf(wall: WallTime, zone: Zone): PossibleInstants {
  const reading = requireInRange(wall.toMillis());
  const preferred = reading - offsetAt(zone, reading - DAY);
  const other = reading - offsetAt(zone, reading + DAY);
  const [first, second] = [...new Set([preferred, other])].filter(
    (instant) => instant + offsetAt(zone, instant) === reading,
  );
  if (first === undefined) return { kind: 'skipped', preferred, other };
  return second === undefined
    ? { kind: 'unique', preferred: first, other: first }
    : { kind: 'repeated', preferred, other };
}

const EARLIEST = Date.UTC(1583, 0, 1);
export const LATEST = Date.UTC(9999, 11, 30);

export function requireInRange(instant: Instant): Instant {
  if (instant >= EARLIEST && instant <= LATEST) return instant;
  throw queryError('That time is outside the years 1583 to 9999. Check the year, or use a smaller amount.');
}

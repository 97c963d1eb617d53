import { excerpt } from '@plumbline-mcp/kit';
import { HOUR, type Instant, MINUTE, type WallTime } from './clock.ts';
import { queryError } from './errors.ts';
import { parseDate } from './parse-date.ts';

/** What a text says about a time. Whatever it leaves out, the caller's date and zone supply. */
export type ParsedTime = { instant: Instant } | { date?: WallTime; sinceMidnight: number; offset?: number };

const CLOCK = String.raw`(?:\d\d?:\d\d?(?::\d\d?(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?|\d\d?(?:\.\d\d)? ?[ap]\.?m\.?|noon|midnight)`;
const OFFSET = String.raw`z|utc|gmt|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?`;
const DATE_AND_CLOCK = new RegExp(`^(?:(.+?)(?:t|,? at |,? ))??(${CLOCK}) ?(${OFFSET})?$`);

/** Eight digits or fewer are more likely a date or a clock time, and twelve or more are milliseconds. */
const UNIX = /^(?:@(-?\d{1,11}(?:\.\d+)?)|(-?\d{9,11}(?:\.\d+)?|0)|(-?\d{12,14}))$/;

export function parseTime(text: string, today: WallTime): ParsedTime {
  const plain = text.trim().toLowerCase().replaceAll(/\s+/g, ' ').replace('−', '-');
  const [, marked, seconds = marked, milliseconds] = UNIX.exec(plain) ?? [];
  if (seconds ?? milliseconds)
    return { instant: milliseconds ? Number(milliseconds) : Math.round(Number(seconds) * 1000) };

  // The compact form of ISO 8601, as calendars write it.
  const extended = plain.replace(
    /^(\d{8})t(\d\d)(\d\d)(\d\d)?/,
    (_, day, h, m, s) => `${day}t${h}:${m}:${s ?? '00'}`,
  );
  const [, dateText, clock, offsetText] = DATE_AND_CLOCK.exec(extended) ?? [];
  const date = clock && !dateText ? undefined : parseDate(dateText ?? plain, today);
  if (!clock && date) return { date, sinceMidnight: 0 };
  const sinceMidnight = clock && (date || !dateText) ? parseClock(clock) : undefined;
  const offset = offsetText ? parseOffset(offsetText) : undefined;
  if (sinceMidnight !== undefined && (offset !== undefined || !offsetText))
    return { date, sinceMidnight, offset };
  throw queryError(
    `Invalid time format. Expected HH:MM [24-hour format], 3pm, an ISO date-time such as 2027-03-14T09:30, or Unix seconds; got "${excerpt(text)}".`,
  );
}

/** Milliseconds since midnight, or undefined if no clock reads so. */
export function parseClock(text: string): number | undefined {
  const plain = text.trim().toLowerCase();
  if (plain === 'noon' || plain === 'midnight') return plain === 'noon' ? 12 * HOUR : 0;
  const [, hours, minutes = '0', seconds = '0', half] =
    /^(\d\d?)(?:[:.](\d\d?)(?::(\d\d?(?:[.,]\d+)?))?)? ?(?:([ap])\.?m\.?)?$/.exec(plain) ?? [];
  const [hour, minute, second] = [Number(hours), Number(minutes), Number(seconds.replace(',', '.'))];
  if (!(half ? hour >= 1 && hour <= 12 : hour <= 23) || minute > 59 || second >= 60) return undefined;
  const hourOfDay = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour;
  return hourOfDay * HOUR + minute * MINUTE + Math.floor(second * 1000);
}

/** Milliseconds ahead of UTC, from Z, UTC+8, GMT-3:30, +0545 or UTC+5.5. Undefined if it is no such offset. */
export function parseOffset(text: string): number | undefined {
  const plain = text.replaceAll(' ', '').replace('−', '-');
  if (/^(z|utc|gmt)$/i.test(plain)) return 0;
  const [, sign, hours, minutes = '0', fraction = ''] =
    /^(?:utc|gmt)?([+-])(\d\d??)(?::?([0-5]\d)|(\.(?:0|5|25|75)))?$/i.exec(plain) ?? [];
  const size = Number(`${hours}${fraction}`) * HOUR + Number(minutes) * MINUTE;
  if (!(size <= 14 * HOUR)) return undefined;
  return sign === '-' ? 0 - size : size;
}

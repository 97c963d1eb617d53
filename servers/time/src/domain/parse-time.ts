import { DAY, HOUR, type Instant, MINUTE, type WallTime } from './clock.ts';
import { parseDate } from './parse-date.ts';
import type { Phrase } from './parse-phrase.ts';

export interface ParsedTime extends Phrase {
  /** Set for a Unix time. */
  instant?: Instant;
  /** Milliseconds ahead of UTC, if the text has an offset. */
  offset?: number;
}

const CLOCK = String.raw`(?:\d\d?:\d\d?(?::\d\d?(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?|\d\d?(?:\.\d\d)? ?[ap]\.?m\.?|\d\d?h(?:\d\d)?|noon|midnight)`;
const AT = 'at|@|um|à|às|a las|alle|om|kl.?|в';
/** In "3pm GMT" it is left to be read as a zone, since people say that in summer too. */
const OFFSET = String.raw`z|utc|(?<!m )gmt|(?:utc|gmt)?[+-]\d\d?(?::?\d\d)?`;
const DATE_AND_CLOCK = new RegExp(`^(?:(.+?)(?:(?<=\\d)t|,? (?:${AT}) |,? ))??(${CLOCK}) ?(${OFFSET})?$`);

/** Eight digits or fewer are more likely a date or a clock time, and twelve or more are milliseconds. */
const UNIX = /^(?:@(-?\d{1,11}(?:\.\d+)?)|(-?\d{9,11}(?:\.\d+)?|0)|(-?\d{12,14}))$/;

/** Undefined if `text` is not a time. A clock time at the end is read here, and the rest as a date. */
export async function parseTime(text: string, today: WallTime): Promise<ParsedTime | undefined> {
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
  if (!clock) return parseDate(plain, today);
  const sinceMidnight = parseClock(clock);
  const offset = offsetText ? parseOffset(offsetText) : undefined;
  if (sinceMidnight === undefined || (offsetText && offset === undefined)) return undefined;
  if (!dateText) return { sinceMidnight, offset };

  const day = await parseDate(dateText, today);
  // In "tonight at 8:30", the words change what the clock time means.
  if (!day?.date || day.sinceMidnight !== undefined) {
    const whole = await parseDate(
      extended.slice(0, extended.length - (offsetText?.length ?? 0)).trim(),
      today,
    );
    return whole && { ...whole, offset };
  }
  return { ...day, sinceMidnight, offset };
}

/** Milliseconds since midnight, or undefined if it is not a clock time. 24:00 is the end of the day. */
export function parseClock(text: string): number | undefined {
  const plain = text
    .trim()
    .toLowerCase()
    .replace(/h$/, '')
    .replace(/(?<=\d)h/, ':');
  if (/^24(:00){0,2}$/.test(plain)) return DAY;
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

import { excerpt, UserError } from '@plumbline-mcp/kit';

// Git reads any text as a date, and most as "now". So it only gets what is known to be one.

const SECONDS = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };
const NUMBERS = 'one two three four five six seven eight nine ten'.split(' ');
const SPAN = `(\\d+|an?|last|${NUMBERS.join('|')}) (second|minute|hour|day|week|month|year)s?`;
const SPANS = new RegExp(`^(${SPAN},? ?)+(ago)?$`);
const KNOWN_TO_GIT = /^(now|noon|midnight|yesterday|last (mon|tues|wednes|thurs|fri|satur|sun)day)$/;
const MAX_DATE_CHARS = 100;

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const CLOCK =
  /[t ]?(?<![\d+:-])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[+-]\d\d(?::?\d\d)?)?/;
const LATEST_SECOND = 2 ** 31 - 1;

/** The `git log` option for one end of a span. A day without a time counts whole, in the server's zone. */
export function dateOption(end: 'start' | 'end', given: string, now = new Date()): string {
  const text = given.slice(0, MAX_DATE_CHARS).trim().toLowerCase().replaceAll(/\s+/g, ' ');
  if (KNOWN_TO_GIT.test(text)) return `--${end === 'start' ? 'since' : 'until'}=${text}`;
  const today = `${now.getFullYear()}-${now.getMonth() + 1}-${now.getDate()}`;
  const seconds = spanBefore(now, text.replaceAll('.', ' ')) ?? toSeconds(text.replace(/^today/, today), end);
  if (seconds !== undefined) {
    return `--${end === 'start' ? 'max' : 'min'}-age=${Math.min(Math.max(seconds, 0), LATEST_SECOND)}`;
  }
  throw new UserError(
    `Invalid ${end}_timestamp: '${excerpt(given)}' is not a date, or could be several. ` +
      'Write it as 2024-01-15, 2024-01-15T14:30:00Z, Jan 15 2024, yesterday or 2 weeks ago.',
  );
}

/** Git can read these too, but takes a time before 1970 for the far future. */
function spanBefore(now: Date, text: string): number | undefined {
  if (!SPANS.test(text)) return undefined;
  const then = new Date(now);
  for (const [, word = '', unit] of text.matchAll(new RegExp(SPAN, 'g'))) {
    const amount = /^\d/.test(word) ? Number(word) : NUMBERS.indexOf(word) + 1 || 1;
    if (unit === 'month' || unit === 'year')
      then.setMonth(then.getMonth() - amount * (unit === 'year' ? 12 : 1));
    else then.setTime(then.getTime() - amount * SECONDS[unit as keyof typeof SECONDS] * 1000);
  }
  return Math.floor(then.getTime() / 1000) || 0;
}

function toSeconds(text: string, end: 'start' | 'end'): number | undefined {
  if (/^(@\d+|\d{9,10})$/.test(text)) return Number(text.replace('@', ''));
  const clock = CLOCK.exec(text);
  // Git's own format has the year and the zone after the time.
  const [, rest = '', lateZone] = /^(.*?)( [+-]\d{4})?$/.exec(text.replace(CLOCK, ' ').trim()) ?? [];
  const day = toDay(rest);
  if (!day) return undefined;
  const [, hour, minute, second = '00', half, zone = lateZone?.trim()] = clock ?? [];
  if (half && Number(hour) > 12) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  const wholeDay = end === 'start' ? '00:00:00' : '23:59:59';
  const instant = Date.parse(
    `${day}T${clock ? `${pad(hours)}:${minute}:${second}` : wholeDay}${toOffset(zone)}`,
  );
  return Number.isNaN(instant) ? undefined : instant / 1000;
}

/** A real day of the calendar, as YYYY-MM-DD. */
function toDay(text: string): string | undefined {
  const parts = text
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*/, '')
    .split(/[\s,./-]+/)
    .filter(Boolean);
  const name = parts.find((part) => /^[a-z]{3,}$/.test(part));
  const numbers = parts.filter((part) => part !== name).map((part) => part.replace(/(st|nd|rd|th)$/, ''));
  if (parts.length !== 3 || !numbers.every((part) => /^\d+$/.test(part))) return undefined;
  const [year, month, day] = name
    ? [
        numbers.find((part) => part.length === 4),
        MONTHS.findIndex((full) => full.startsWith(name)) + 1,
        numbers.find((part) => part.length <= 2),
      ]
    : numbers;
  const iso = `${year}-${pad(Number(month))}-${pad(Number(day))}`;
  const isReal = /^\d{4}-/.test(iso) && new Date(`${iso}T00:00:00Z`).getUTCDate() === Number(day);
  return isReal ? iso : undefined;
}

function toOffset(zone: string | undefined): string {
  if (zone === undefined) return '';
  return /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(3).replace(':', '') || '00'}` : 'Z';
}

const pad = (value: number): string => String(value).padStart(2, '0');

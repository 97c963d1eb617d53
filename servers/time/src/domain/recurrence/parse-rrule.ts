import { excerpt } from '@plumbline-mcp/kit';
import { queryError } from '../errors.ts';

const MAX_LENGTH = 2000;
const EXAMPLE = 'FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,TH';

const matching = (pattern: RegExp) => (value: string) => pattern.test(value);
const listOf = (isItem: (item: string) => boolean) => (value: string) => value.split(',').every(isItem);
const within = (min: number, max: number) => (item: string) =>
  /^[+-]?\d+$/.test(item) && +item >= min && +item <= max;
/** Counted from the start, or from the end if negative. */
const ordinal = (max: number) => (item: string) => within(-max, max)(item) && Number(item) !== 0;

/** The parts of an RFC 5545 rule. The library silently ignores invalid ones, so they are checked here. */
const PARTS: Record<string, (value: string) => boolean> = {
  FREQ: matching(/^(SECONDLY|MINUTELY|HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY)$/),
  INTERVAL: within(1, 100_000),
  COUNT: within(1, 1e9),
  UNTIL: matching(/^\d{8}(T\d{6}Z?)?$/),
  WKST: matching(/^(MO|TU|WE|TH|FR|SA|SU)$/),
  BYDAY: listOf(matching(/^([+-]?([1-9]|[1-4]\d|5[0-3]))?(MO|TU|WE|TH|FR|SA|SU)$/)),
  BYSECOND: listOf(within(0, 59)),
  BYMINUTE: listOf(within(0, 59)),
  BYHOUR: listOf(within(0, 23)),
  BYMONTH: listOf(within(1, 12)),
  BYMONTHDAY: listOf(ordinal(31)),
  BYYEARDAY: listOf(ordinal(366)),
  BYWEEKNO: listOf(ordinal(53)),
  BYSETPOS: listOf(ordinal(366)),
};

export function parseRrule(text: string): Map<string, string> {
  if (text.length > MAX_LENGTH)
    throw queryError(`An RRULE has at most ${MAX_LENGTH} characters. Shorten it.`);
  const parts = new Map<string, string>();
  for (const part of text
    .toUpperCase()
    .replaceAll(/\s/g, '')
    .replace(/^RRULE:/, '')
    .split(';')
    .filter(Boolean)) {
    const [, name = '', value = ''] = /^([A-Z]+)=(.*)$/.exec(part) ?? [];
    if (!PARTS[name]?.(value) || parts.has(name)) {
      throw queryError(
        `Invalid rule part "${excerpt(part)}". A rule has each of ${Object.keys(PARTS).join(', ')} at most once, as in ${EXAMPLE}. The first time goes in start, or on a DTSTART line. A cron expression works too.`,
      );
    }
    parts.set(name, value);
  }
  if (!parts.has('FREQ')) throw queryError(`The rule has no FREQ. Write it like ${EXAMPLE}.`);
  if (parts.has('COUNT') && parts.has('UNTIL'))
    throw queryError('A rule cannot have both COUNT and UNTIL. Drop one.');
  return parts;
}

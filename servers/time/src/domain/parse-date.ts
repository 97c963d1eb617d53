import { excerpt } from '@plumbline-mcp/kit';
import { DateTime } from 'luxon';
import { WALL, type WallTime } from './clock.ts';
import { queryError } from './errors.ts';
import { parseNamedDay } from './named-days.ts';
import { type Phrase, parsePhrase, requireWeekday } from './parse-phrase.ts';

const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;
const WEEK_OR_ORDINAL = /^\d{4}(-?w\d\d(-?\d)?|-\d{3})$/;
const WITH_MONTH_NAME = /^(?:(\d\d?) ([a-z]{3,9})|([a-z]{3,9}) (\d\d?)) (\d{4})$/;
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const WEEKDAY = new RegExp(`^(${WEEKDAYS.join('|')})[a-z]*\\.?,? `);
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

/** The day that `text` names, or undefined if it is no kind of date. An impossible or ambiguous one is an error. */
export async function parseDate(text: string, today: WallTime): Promise<Phrase | undefined> {
  const lower = text.trim().toLowerCase();
  const date = parseFullDate(lower.replace(WEEKDAY, ''), text);
  if (!date) return (await parseNamedDay(lower, today)) ?? parsePhrase(lower, today);
  const weekday = WEEKDAY.exec(lower)?.[1];
  if (weekday) requireWeekday(date, WEEKDAYS.indexOf(weekday), text);
  return { date };
}

/** Dates with a year. They are not left to chrono, which cannot tell an impossible date from no date. */
function parseFullDate(lower: string, text: string): WallTime | undefined {
  const numbersIn = (pattern: RegExp) => pattern.exec(lower)?.slice(1).filter(Boolean).map(Number) ?? [];
  const dateOf = (year?: number, month?: number, day?: number) =>
    requireValid(DateTime.fromObject({ year, month, day }, WALL), text);

  if (YEAR_FIRST.test(lower)) return dateOf(...numbersIn(YEAR_FIRST));
  if (WEEK_OR_ORDINAL.test(lower)) return requireValid(DateTime.fromISO(lower.toUpperCase(), WALL), text);

  const [first = 0, second = 0, year] = numbersIn(YEAR_LAST);
  if (year !== undefined) {
    if (second > 12) return dateOf(year, first, second);
    if (first > 12 || first === second) return dateOf(year, second, first);
    const [one, other] = [dateOf(year, second, first), dateOf(year, first, second)].map((date) =>
      date.toFormat('d MMMM y (yyyy-MM-dd)'),
    );
    throw queryError(`Ambiguous date: ${text.trim()} could be ${one} or ${other}. Write it as YYYY-MM-DD.`);
  }

  const words = lower.replace(/(?<=\d)(st|nd|rd|th)\b( of)?/, '').replaceAll(/[\s,.-]+/g, ' ');
  const [, dayBefore, nameAfter, nameBefore, dayAfter, namedYear] = WITH_MONTH_NAME.exec(words) ?? [];
  const name = nameAfter ?? nameBefore;
  const index = name ? MONTHS.findIndex((candidate) => candidate.startsWith(name)) : -1;
  return index < 0 ? undefined : dateOf(Number(namedYear), index + 1, Number(dayBefore ?? dayAfter));
}

function requireValid(date: DateTime, text: string): WallTime {
  if (date.isValid) return date;
  throw queryError(
    `Invalid date: ${excerpt(text.trim())} does not exist. Check the day and the month, and write it as YYYY-MM-DD.`,
  );
}

import { excerpt } from '@plumbline-mcp/kit';
import { DateTime } from 'luxon';
import { WALL, type WallTime } from './clock.ts';
import { queryError } from './errors.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const DAYS_FROM_TODAY = new Map([
  ['yesterday', -1],
  ['today', 0],
  ['tomorrow', 1],
]);

const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/;
const WITH_MONTH_NAME = /^(?:(\d\d?) ([a-z]{3,9})|([a-z]{3,9}) (\d\d?)) (\d{4})$/;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;

/** The start of the day that `text` names, or undefined if it is no kind of date. An impossible one is an error. */
export function parseDate(text: string, today: WallTime): WallTime | undefined {
  const lower = text.trim().toLowerCase();
  const days = DAYS_FROM_TODAY.get(lower);
  if (days !== undefined) return today.startOf('day').plus({ days });

  const weekday = WEEKDAY.exec(lower)?.[1];
  const date = parseFields(lower.replace(WEEKDAY, ''), text);
  if (!date || weekday === undefined || date.toFormat('ccc').toLowerCase() === weekday) return date;
  throw queryError(
    `Invalid date: ${date.toISODate()} is a ${date.toFormat('cccc')}, unlike "${excerpt(text)}". Check which is meant.`,
  );
}

function parseFields(lower: string, text: string): WallTime | undefined {
  const numbersIn = (pattern: RegExp) => pattern.exec(lower)?.slice(1).filter(Boolean).map(Number) ?? [];

  const [year, month, day] = numbersIn(YEAR_FIRST);
  if (year !== undefined) return existing(text, { year, month, day });

  const [first = 0, second = 0, lastYear] = numbersIn(YEAR_LAST);
  if (lastYear !== undefined) {
    const dayFirst = { year: lastYear, month: second, day: first };
    const monthFirst = { year: lastYear, month: first, day: second };
    if (first > 12 || second > 12 || first === second)
      return existing(text, second > 12 ? monthFirst : dayFirst);
    const [one, other] = [dayFirst, monthFirst].map((fields) =>
      existing(text, fields).toFormat('d MMMM y (yyyy-MM-dd)'),
    );
    throw queryError(`Ambiguous date: ${text.trim()} could be ${one} or ${other}. Write it as YYYY-MM-DD.`);
  }

  const words = lower.replace(/(?<=\d)(st|nd|rd|th)\b( of)?/, '').replaceAll(/[\s,.-]+/g, ' ');
  const [, dayBefore, nameAfter, nameBefore, dayAfter, namedYear] = WITH_MONTH_NAME.exec(words) ?? [];
  const name = nameAfter ?? nameBefore;
  const index = name ? MONTHS.findIndex((candidate) => candidate.startsWith(name)) : -1;
  if (index < 0) return undefined;
  return existing(text, { year: Number(namedYear), month: index + 1, day: Number(dayBefore ?? dayAfter) });
}

function existing(
  text: string,
  fields: { year: number; month: number | undefined; day: number | undefined },
): WallTime {
  const date = DateTime.fromObject(fields, WALL);
  if (date.isValid) return date;
  throw queryError(
    `Invalid date: ${excerpt(text.trim())} does not exist. Check the day and the month, and write it as YYYY-MM-DD.`,
  );
}

export function requireDate(text: string, today: WallTime): WallTime {
  const date = parseDate(text, today);
  if (date) return date;
  throw queryError(`Invalid date: "${excerpt(text)}". Write it as YYYY-MM-DD, or as 4 March 2027.`);
}

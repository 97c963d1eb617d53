// Dates and times in words, through chrono-node. It is built to find dates in prose and guesses freely, so a result
// counts only if it covers the whole text and names one day. Zones are left to the caller, who has better data.
import { excerpt } from '@plumbline-mcp/kit';
import type { Chrono, Component, ParsedComponents } from 'chrono-node';
import { DateTime } from 'luxon';
import { WALL, type WallTime } from './clock.ts';
import { queryError } from './errors.ts';

/** What a text says about a time. Whatever it leaves out, the caller's date and zone supply. */
export interface Phrase {
  date?: WallTime;
  sinceMidnight?: number;
  /** Milliseconds, for "in 2 hours". */
  fromNow?: number;
  /** Another fair reading, for the notice. */
  caveat?: string;
}

const NUMERIC_DATE = /(?<![\d/.-])(\d\d?)(?:\/(\d\d?)(?:\/(\d+))?|[.-](\d\d?)[.-](\d+))/;
const PART_OF_DAY = /morning|noon|evening|night/;

export async function parsePhrase(text: string, today: WallTime): Promise<Phrase | undefined> {
  refuseAmbiguousNumbers(text);
  const { ENGLISH, OTHER_LANGUAGES } = await import('./chrono.lazy.ts');
  const english = parseIn(ENGLISH, text, today);
  if (english) return english;
  const [first, ...others] = OTHER_LANGUAGES.flatMap((language) => parseIn(language, text, today) ?? []);
  const other = others.find(({ date }) => date && first?.date && !date.equals(first.date));
  if (!other) return first;
  throw queryError(
    `Ambiguous date: "${excerpt(text)}" could be ${first?.date?.toISODate()} or ${other.date?.toISODate()}, depending on the language. Write it as YYYY-MM-DD.`,
  );
}

function refuseAmbiguousNumbers(text: string): void {
  const [first = '', second = '', year] = NUMERIC_DATE.exec(text)?.slice(1).filter(Boolean) ?? [];
  if (year?.length === 2 || (+first <= 12 && +second <= 12 && +first !== +second)) {
    throw queryError(
      `Invalid date: the order of the numbers in "${excerpt(text)}" is ambiguous. Write it as YYYY-MM-DD.`,
    );
  }
}

function parseIn(language: Chrono, text: string, today: WallTime): Phrase | undefined {
  const parseOn = ({ year, month, day, hour, minute, second }: WallTime) => {
    const [result] = language.parse(text, new Date(year, month - 1, day, hour, minute, second));
    return result?.text.trim() === text && !result.end ? result.start : undefined;
  };
  const found = parseOn(today);
  if (!found) return undefined;
  const has = (component: Component) => found.isCertain(component);
  const tags = [...found.tags()].join();

  if (tags.includes('relativeDateAndTime')) {
    // chrono counts in the system's zone. 400 years ago the calendar was the same, and no clocks changed.
    const origin = today.minus({ years: 400 }).startOf('second');
    return { fromNow: wallTimeFrom(parseOn(origin) ?? found).toMillis() - origin.toMillis() };
  }
  if (has('timezoneOffset')) return undefined;

  const isRelative = tags.includes('relativeDate');
  const wall = wallTimeFrom(found);
  const hasTime = has('hour') || isRelative || PART_OF_DAY.test(tags);
  const time = {
    sinceMidnight: hasTime ? wall.diff(wall.startOf('day')).toMillis() : undefined,
    caveat:
      has('hour') && !has('meridiem') && wall.hour > 0 && wall.hour < 12
        ? 'With no am or pm, the 24-hour clock is used.'
        : undefined,
  };
  const dayOn = (day: WallTime) => wallTimeFrom(parseOn(day) ?? found).startOf('day');
  const date = wall.startOf('day');

  if (has('day') && has('month') && !isRelative) {
    // With no year, chrono takes the nearest. People mostly mean the future, so look only three months back.
    const dated = has('year') ? date : dayOn(today.plus({ months: 3 }));
    if (has('weekday')) requireWeekday(dated, Number(found.get('weekday')), text);
    return { ...time, date: dated };
  }
  if (isRelative) return { ...time, date };
  if (has('month') || has('year')) return undefined;
  if (has('weekday')) return { ...time, ...chooseWeek(date, dayOn(date), today.startOf('day')) };
  return hasTime
    ? { ...time, date: date.hasSame(today, 'day') || !has('day') ? undefined : date }
    : undefined;
}

/** `again` is what the same words mean on `date`: that day for "Tuesday", a later one for "next", earlier for "last". */
function chooseWeek(date: WallTime, again: WallTime, today: WallTime): Phrase {
  if (again < date) return { date };
  if (again.equals(date)) return { date: date < today ? date.plus({ weeks: 1 }) : date };
  const other = date.plus({ weeks: date > today.plus({ weeks: 1 }) ? -1 : 1 });
  return { date, caveat: `It could also mean ${other.toISODate()}.` };
}

/** `weekday` counts from Sunday, which is 0. */
export function requireWeekday(date: WallTime, weekday: number, text: string): void {
  if (date.weekday % 7 === weekday) return;
  throw queryError(
    `Invalid date: ${date.toISODate()} is a ${date.toFormat('cccc')}, unlike "${excerpt(text)}". Check which is meant.`,
  );
}

function wallTimeFrom(components: ParsedComponents): WallTime {
  const units = ['year', 'month', 'day', 'hour', 'minute', 'second'] as const;
  return DateTime.fromObject(
    Object.fromEntries(units.map((unit) => [unit, components.get(unit) ?? 0])),
    WALL,
  );
}

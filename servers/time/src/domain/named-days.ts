import { DateTime } from 'luxon';
import { WALL, type WallTime } from './clock.ts';
import type { Phrase } from './parse-phrase.ts';

/** Days whose name means one date wherever it is said, each with its rule in the grammar of date-holidays. */
const NAMED_DAYS: [name: RegExp, rule: string, caveat?: string][] = [
  [/^easter( sunday| day)?$/, 'easter', 'For the Eastern churches, write Orthodox Easter.'],
  [/^orthodox easter( sunday)?$/, 'orthodox'],
  [/^(shrove tuesday|mardi gras)$/, 'easter -47'],
  [/^ash wednesday$/, 'easter -46'],
  [/^palm sunday$/, 'easter -7'],
  [/^maundy thursday$/, 'easter -3'],
  [/^good friday$/, 'easter -2'],
  [/^easter monday$/, 'easter 1'],
  [/^ascension( day)?$/, 'easter 39'],
  [/^(pentecost|whitsun|whit sunday)$/, 'easter 49'],
  [/^whit monday$/, 'easter 50'],
  [/^new years?( day)?$/, '01-01'],
  [/^(st\.? )?valentines( day)?$/, '02-14'],
  [/^halloween$/, '10-31'],
  [/^christmas eve$/, '12-24'],
  [/^(christmas|xmas)( day)?$/, '12-25'],
  [/^boxing day$/, '12-26'],
  [/^new years eve$/, '12-31'],
  [/^(chinese|lunar) new year$/, 'chinese 01-0-01'],
  [/^thanksgiving( day)?$/, '4th thursday in November', "Canada's is the second Monday of October."],
  [/^black friday$/, 'friday after 4th thursday in November'],
];

/** "Easter", "last Christmas" or "Good Friday 2028", in lower case. A name alone is the coming one, today included. */
export async function parseNamedDay(text: string, today: WallTime): Promise<Phrase | undefined> {
  const [, which, name = '', written, relative] =
    /^(?:(this|next|last) )?(.+?)(?:,? (?:(\d{4})|(this|next|last) year))?$/.exec(
      text.replace(/['\u2019]/, ''),
    ) ?? [];
  const [, rule, caveat] = NAMED_DAYS.find(([pattern]) => pattern.test(name)) ?? [];
  if (!rule) return undefined;
  const { Holidays } = await import('./holidays.lazy.ts');
  const calendar = new Holidays();
  calendar.setHoliday(rule, name);
  const datesIn = (year: number) =>
    calendar.getHolidays(year).map(({ date }) => DateTime.fromISO(date.slice(0, 10), WALL));
  const years = [today.year - 1, today.year, today.year + 1];
  const year = written ? Number(written) : years[['last', 'this', 'next'].indexOf(relative ?? '')];
  const dates = (year ? [year] : years).flatMap(datesIn);
  const day = today.startOf('day');
  const coming = dates.find((date) => date > day || (which !== 'next' && date.equals(day)));
  const date = year ? dates[0] : which === 'last' ? dates.findLast((date) => date < day) : coming;
  return date && { date, caveat };
}

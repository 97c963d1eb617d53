import { CronExpressionParser } from 'cron-parser';
import { matchesEitherDay } from './job.ts';

/** The wall times after `after`. The library combines the day fields in another way, so it gets one at a time. */
export function* cronTimes(expression: string, after: number): Generator<number> {
  const fields = expression.replace(/^@midnight$/, '@daily').split(/\s+/);
  const [byDate, byWeekday] = [-1, -3].map((other) => (fields.length > 1 ? fields.with(other, '*') : fields));
  const [nextByDate, nextByWeekday] = [searchOf(byDate ?? fields), searchOf(byWeekday ?? fields)];
  const isEither = matchesEitherDay(fields);
  for (let time = after; ; ) {
    const [date, weekday] = [nextByDate(time), nextByWeekday(time)];
    const matches = isEither || date === weekday;
    time = matches ? Math.min(date, weekday) : Math.max(date, weekday) - 1;
    if (time === Infinity) throw new Error('none of its months has that day');
    if (matches) yield time;
  }
}

/** Finds the first match after a time. The times that it is asked for must not go back. */
function searchOf(fields: string[]): (after: number) => number {
  try {
    const cron = CronExpressionParser.parse(fields.map(spelledOut).join(' '), { tz: 'UTC' });
    let next = -Infinity;
    return (after) => {
      if (next > after) return next;
      cron.reset(new Date(after));
      next = cron.next().getTime();
      return next;
    };
  } catch (error) {
    // 30 February never comes, but a weekday beside it does.
    if (/explicit day of month/.test(String(error))) return () => Infinity;
    throw error;
  }
}

const FIELDS = ['second', 'minute', 'hour', 'dayOfMonth', 'month', 'dayOfWeek'] as const;
/** With a step after it, cronie matches no day at all, so that is left for the library to refuse. */
const TO_SUNDAY = /(?<!\b(?:0+|sun))-(0+|sun)\b(?!\/)/gi;

/** Cron takes a list whose items overlap, and a range of weekdays that ends on Sunday. The library takes neither. */
function spelledOut(field: string, index: number, fields: string[]): string {
  const name = FIELDS.at(index - fields.length) ?? 'second';
  const items = (name === 'dayOfWeek' ? field.replaceAll(TO_SUNDAY, '-7') : field).split(',');
  if (items.length === 1 || /#|L\b/.test(field.replaceAll(/jul/gi, ''))) return items.join();
  const values = items.flatMap((item) => {
    const alone = fields.map(() => '*').with(index, item);
    return [...CronExpressionParser.parse(alone.join(' ')).fields[name].values].map(Number);
  });
  return [...new Set(values.map((value) => (name === 'dayOfWeek' ? value % 7 : value)))].join();
}

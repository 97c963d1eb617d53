import type { Page } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Interpreter } from '../domain/interpreter.ts';
import type { NamedZone } from '../domain/moment.ts';
import { WEEKDAYS, WorkingDays } from '../domain/working-days.ts';

const text = z.string().max(200);

export const zone = text.describe(
  "IANA name, city, country, offset or Windows name. Default: the user's zone.",
);
export const date = text;

/** Models send a Unix time as the number that it is. */
export const time = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), text);
export const TIME_FORMS =
  '14:30, 3pm, 2027-03-14, 2027-03-14T09:30, the same with an offset, or Unix seconds.';

export const notices = z.array(z.string()).optional();

const weekday = z.preprocess(
  (day) => (typeof day === 'string' ? day.trim().slice(0, 3).toLowerCase() : day),
  z.enum(WEEKDAYS),
);

export const workingDayFields = {
  working_days: z.array(weekday).min(1).max(7).optional().describe('Default: mon to fri.'),
  holidays: z.array(date).max(1000).optional().describe('Dates that are not worked. None are built in.'),
};

type WorkingDayFields = z.output<z.ZodObject<typeof workingDayFields>>;

export function workingDaysOf(
  { working_days, holidays = [] }: WorkingDayFields,
  zone: NamedZone,
  interpreter: Interpreter,
) {
  return new WorkingDays(
    working_days,
    holidays.map((holiday) => interpreter.date(holiday, zone)),
  );
}

/** The notices of a page. The call that continues it is named only if the size limit, not `count`, ended it. */
export function noticesOf(
  { items, notice }: Page<unknown> & { notice?: string | undefined },
  count: number,
  { notices }: Interpreter,
) {
  return notice && items.length < count ? [...(notices ?? []), notice] : notices;
}

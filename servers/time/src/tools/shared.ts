import type { Page } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { loadHolidays } from '../domain/holidays.ts';
import type { Interpreter } from '../domain/interpreter.ts';
import type { NamedZone } from '../domain/moment.ts';
import { WEEKDAYS, WorkingDays } from '../domain/working-days.ts';
import { tzDatabase } from '../domain/zones/tz-database.ts';

const text = z.string().max(200);

export const zone = text.describe("IANA name, city or offset. Default: the user's.");
export const date = text;

/** Models send a Unix time as the number that it is. */
export const time = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), text);
export const TIME_FORMS = 'ISO 8601, Unix seconds, 14:30, Friday 3pm ET.';

export const notices = z.array(z.string()).optional();

const weekday = z.preprocess(
  (day) => (typeof day === 'string' ? day.trim().slice(0, 3).toLowerCase() : day),
  z.enum(WEEKDAYS),
);

export const workingDayFields = {
  working_days: z.array(weekday).min(1).max(7).optional().describe('Default: mon to fri.'),
  holidays: z.array(date).max(1000).optional().describe('Dates that are not worked.'),
  holiday_region: text.optional().describe('Skip public holidays of: JP, GB-ENG, US-CA…'),
};

type WorkingDayFields = z.output<z.ZodObject<typeof workingDayFields>>;

export async function workingDaysOf(
  { working_days, holidays = [], holiday_region }: WorkingDayFields,
  zone: NamedZone,
  interpreter: Interpreter,
) {
  const calendar = holiday_region ? await loadHolidays(holiday_region) : undefined;
  return new WorkingDays(working_days, await interpreter.dates(holidays, zone), calendar);
}

/** Which release of the tz database is in use, and whose copy. */
export function tzRelease() {
  const { version, source } = tzDatabase();
  return { tz_version: version, tz_source: source };
}

/** The notices of a page. The call that continues it is named only if the size limit, not `count`, ended it. */
export function noticesOf(
  { items, notice }: Page<unknown> & { notice?: string | undefined },
  count: number,
  { notices }: Pick<Interpreter, 'notices'>,
) {
  return notice && items.length < count ? [...(notices ?? []), notice] : notices;
}

import { type Budget, partialNotice, prettyJson, takePage, without } from '@plumbline-mcp/kit';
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

interface Listing<Item> {
  tool: string;
  count: number;
  budget: Budget;
  /** The arguments that continue after this item. */
  resume(last: Item): Record<string, unknown>;
}

/** The first `count` items. If the budget has room for fewer, a notice names the call that continues. */
export async function firstOf<Item>(
  source: Iterable<Item> | AsyncIterable<Item>,
  { tool, count, budget, resume }: Listing<NoInfer<Item>>,
  interpreter: Interpreter,
): Promise<{ items: Item[]; hasMore: boolean }> {
  const room = without(budget, Math.min(3000, budget.limit / 2));
  const render = (item: Item): string => prettyJson({ items: [item] }).slice('{\n  "items": ['.length, -4);
  const page = await takePage(source, { budget: room, render, maxItems: count });
  const last = page.items.at(-1);
  if (page.hasMore && last !== undefined && page.items.length < count) {
    interpreter.note(partialNotice(`${page.items.length} of ${count}`, tool, resume(last)));
  }
  return page;
}

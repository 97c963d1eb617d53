// The time server beside Python's calendar libraries. cronsim follows the rules of Debian's Vixie cron.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import Holidays from 'date-holidays';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadHolidays } from '../../servers/time/src/domain/holidays.ts';
import { cronExpressions, exportedEvents } from '../../servers/time/test/calendars.ts';
import { start } from '../../servers/time/test/setup.ts';
import { python } from './python.ts';

const SCRIPT = fileURLToPath(new URL('calendars.py', import.meta.url));
const ask = (subject, questions) =>
  JSON.parse(
    execFileSync(python(), [SCRIPT, subject], { input: JSON.stringify(questions), encoding: 'utf8' }),
  );

test('cron expressions match the same minutes', async () => {
  const { ok } = await start();
  // cronsim reads a range of one value with a step as open-ended, which cron does not.
  const rules = fc.sample(
    cronExpressions.filter((rule) => !/\b(\d+)-\1\//.test(rule)),
    { seed: 1, numRuns: 300 },
  );
  for (const [index, expected] of ask('cron', rules).entries()) {
    const rule = rules[index];
    const { occurrences } = await ok('list_occurrences', {
      rule,
      start: '2027-03-01',
      timezone: 'UTC',
      count: 8,
    });
    expect(
      occurrences.map(({ datetime }) => datetime.slice(0, 19)),
      rule,
    ).toEqual(expected);
  }
});

test('events as Outlook, Google Calendar and Apple export them have the same dates', async () => {
  const { ok } = await start();
  const files = fc.sample(exportedEvents, { seed: 1, numRuns: 150 });
  for (const [index, expected] of ask('event', files).entries()) {
    const { occurrences } = await ok('list_occurrences', { rule: files[index], count: 50 });
    expect(
      occurrences.map(({ datetime }) => Date.parse(datetime) / 1000),
      files[index],
    ).toEqual([...new Set(expected)]);
  }
});

test('exactly the countries that lack a day off in 2026 to 2028 are called incomplete', async () => {
  const countries = Object.keys(new Holidays().getCountries());
  const [lacking, flagged] = [[], []];
  for (const [index, dates] of ask('days_off', countries).entries()) {
    const calendar = await loadHolidays(countries[index]);
    if (dates?.some((date) => !calendar.holidayOn(Date.parse(date) / 86_400_000)))
      lacking.push(calendar.code);
    if (calendar.isIncomplete) flagged.push(calendar.code);
  }
  expect(flagged.join(' ')).toBe(lacking.join(' '));
}, 120_000);

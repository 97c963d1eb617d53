// The time server beside Python's calendar libraries, and beside cronie where its cronnext is installed.
// cronsim follows the rules of Debian's Vixie cron.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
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

test.skipIf(spawnSync('cronnext', ['-V']).error)(
  'cron expressions match the minutes that cronie runs',
  async () => {
    const { ok } = await start();
    const [from, day] = [Date.UTC(2027, 2, 1) / 1000, 86_400];
    function timesOf(rule, days) {
      const table = join(temporaryDirectory({ table: `${rule} true\n` }), 'table');
      const args = ['-f', '-t', from, '-q', from + days * day - 60, table];
      const { stdout } = spawnSync('cronnext', args, {
        env: { PATH: process.env.PATH, TZ: 'UTC' },
        encoding: 'utf8',
      });
      return [...stdout.matchAll(/^ +next: (\d+)/gm)].map(([, time]) => Number(time));
    }
    for (const rule of fc.sample(cronExpressions, { seed: 1, numRuns: 150 })) {
      const [minutes, hours, dates, months, weekdays] = rule.split(' ');
      const daysOf = (dates, weekdays) => timesOf(`0 0 ${dates} ${months} ${weekdays}`, 366);
      // Where a day field begins with a star, the daemon wants both to match. cronnext then reads only the other.
      const byWeekday = daysOf('*', weekdays.replace(/^\*/, '0-7'));
      const days = [dates[0], weekdays[0]].includes('*')
        ? daysOf(dates, '*').filter((time) => byWeekday.includes(time))
        : daysOf(dates, weekdays);
      const times = timesOf(`${minutes} ${hours} * * *`, 1);
      const expected = days
        .slice(0, 40)
        .flatMap((time) => times.map((one) => time + one - from))
        .slice(0, 40);
      const { occurrences } = await ok('list_occurrences', {
        rule,
        start: '2027-03-01',
        timezone: 'UTC',
        count: 40,
      });
      const found = occurrences.map(({ datetime }) => Date.parse(datetime) / 1000);
      expect(
        found.filter((time) => time < from + 366 * day),
        rule,
      ).toEqual(expected);
    }
  },
  240_000,
);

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

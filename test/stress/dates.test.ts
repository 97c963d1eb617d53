import { connect } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect } from 'vitest';
import { tzDatabase } from '../../servers/time/src/domain/zones/tz-database.ts';
import { bundleOf, check, report, sample, sized, test } from './run.ts';
import { startSubject } from './subject.ts';

const TIMES = sized(60, 1500);
const RULES = sized(20, 400);

const zone = fc.constantFrom(...Intl.supportedValuesOf('timeZone'));
const instant = fc.noBias(fc.integer({ min: -3e9, max: 5e9 })).map((seconds) => new Date(seconds * 1000));

const wallTime = (date, timeZone) => date.toLocaleString('sv-SE', { timeZone }).replace(' ', 'T');

/** Ways to write what the clocks of a zone read. Node's own formatting is the reference. */
const FORMS = [
  wallTime,
  (date, timeZone) => wallTime(date, timeZone).replaceAll(/[-:]/g, ''),
  (date, timeZone) => date.toLocaleString('en-GB', { timeZone, dateStyle: 'full', timeStyle: 'medium' }),
  (date, timeZone) => date.toLocaleString('en-US', { timeZone, dateStyle: 'medium', timeStyle: 'medium' }),
  (date) => date.toISOString(),
  (date) => date.toUTCString(),
  (date) => `@${date.getTime() / 1000}`,
];

const SPELLINGS = [(name) => name, (name) => name.toLowerCase(), (name) => ` ${name.replaceAll('_', ' ')} `];

test('a time in any form and any zone is read as the instant that it was written from', async () => {
  const session = await connect(bundleOf('time'));
  const [ours, nodes] = [tzDatabase(), tzDatabase('9999z')];
  // Node writes the times, so it is a reference only where its rules are up to date.
  const agree = (name, date) =>
    Math.abs(ours.zone(name).offset(+date) - nodes.zone(name).offset(+date)) < 0.001;
  const written = fc
    .tuple(instant, zone, zone, fc.constantFrom(...FORMS), fc.constantFrom(...SPELLINGS))
    .filter(([date, from, to]) => agree(from, date) && agree(to, date));
  await check(written, TIMES, async ([date, from, to, form, spell]) => {
    const args = { time: form(date, from), source_timezone: spell(from), target_timezone: spell(to) };
    const { text, structuredContent: { target, alternative } = {} } = await session.call(
      'convert_time',
      args,
    );
    const readings = [target, alternative?.target ?? alternative].map((moment) =>
      moment?.datetime.slice(0, 19),
    );
    expect(readings, `${JSON.stringify(args)}: ${text}`).toContain(wallTime(date, to));
  });
  report(`dates: ${TIMES} times`);
});

const some = (...values) => fc.uniqueArray(fc.constantFrom(...values), { minLength: 1, maxLength: 3 });

const parts = fc.record({
  INTERVAL: fc.constantFrom(1, 2, 7, 60, 100_000),
  COUNT: fc.constantFrom(1, 5, 1e9),
  UNTIL: fc.constantFrom('20300101', '99991231T235959Z', '20270230'),
  BYDAY: some('MO', 'SU', '5FR', '-1TU', '53WE'),
  BYMONTH: some(2, 6, 12),
  BYMONTHDAY: some(1, 29, 31, -31),
  BYYEARDAY: some(1, 366, -366),
  BYWEEKNO: some(1, 53, -53),
  BYSETPOS: some(1, -1, 366),
  BYHOUR: some(0, 2, 23),
  BYSECOND: some(0, 59),
});

const rule = fc
  .tuple(
    fc.constantFrom('SECONDLY', 'MINUTELY', 'HOURLY', 'DAILY', 'WEEKLY', 'MONTHLY', 'YEARLY'),
    parts.chain((all) => fc.shuffledSubarray(Object.entries(all), { maxLength: 3 })),
  )
  .map(([frequency, chosen]) => [['FREQ', frequency], ...chosen].map((part) => part.join('=')).join(';'));

test('any recurrence rule gives times in order, or a refusal', async () => {
  const subject = await startSubject(bundleOf('time'));
  const times = fc.constantFrom('2027-03-14T02:30', '1583-01-02', '2028-02-29', '9999-01-01');
  for (const args of sample(fc.record({ rule, timezone: zone, start: times, after: times }), RULES)) {
    const result = await subject.attempt('callTool', { name: 'list_occurrences', arguments: args });
    const found = (result?.structuredContent.occurrences ?? []).map(({ datetime }) => datetime.slice(0, 19));
    expect(found, JSON.stringify(args)).toEqual([...new Set(found)].sort());
  }
  report(`dates: ${RULES} recurrence rules, ${subject.counts.succeeded} with an answer`);
  await subject.expectSound();
});

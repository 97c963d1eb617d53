// The date that a calendar, a cron daemon or a person would give.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { calendarFile, cronExpressions, exportedEvents, PROGRAMS } from './calendars.ts';
import { start } from './setup.ts';

async function list(rule, more) {
  const { occurrences } = await (await start()).ok('list_occurrences', { rule, count: 3, ...more });
  return occurrences.map(({ datetime }) => datetime);
}
const days = async (...args) => (await list(...args)).map((time) => time.slice(5, 10)).join(' ');

describe('cron', () => {
  const from = { start: '2027-03-01', timezone: 'UTC' };

  test.each([
    ['0 0 */2 * 1', '03-01 03-15 03-29'],
    ['0 0 1-31/2 * 1', '03-01 03-03 03-05'],
    ['0 0 13 * */5', '06-13 08-13 02-13'],
    ['0 0 1-31 * MON', '03-01 03-02 03-03'],
    ['0 0 30 2 mon', '02-07 02-14 02-21'],
    ['0 0 * * fri-sun', '03-05 03-06 03-07'],
    ['0 0 * * 00-sun', '03-07 03-14 03-21'],
    ['0 0 L * ?', '03-31 04-30 05-31'],
    ['0 0 * * 1#2', '03-08 04-12 05-10'],
    ['@midnight', '03-01 03-02 03-03'],
  ])('%s', async (rule, expected) => expect(await days(rule, from)).toBe(expected));

  test('a stepped range that ends on Sunday, which never fires in cronie, is refused', async () => {
    expect(await (await start()).refused('list_occurrences', { rule: '0 0 * * mon-sun/2' })).toContain(
      'range',
    );
  });

  test("matches the minutes that cronie's rule does", async () => {
    const allows = (field, min, max, value) =>
      field.split(',').some((item) => {
        const [range, step = 1] = item.split('/');
        const [low, high = low] = range === '*' ? [min, max] : range.split('-').map(Number);
        return value >= low && value <= high && (value - low) % step === 0;
      });
    const property = fc.asyncProperty(cronExpressions, async (rule) => {
      const [minutes, hours, dates, months, weekdays] = rule.split(' ');
      const expected = [];
      for (const day = new Date('2027-03-01'); expected.length < 3; day.setUTCDate(day.getUTCDate() + 1)) {
        const byDate = allows(dates, 1, 31, day.getUTCDate());
        const byWeekday = [0, 7].some((week) => allows(weekdays, 0, 7, day.getUTCDay() + week));
        const isDay = dates[0] === '*' || weekdays[0] === '*' ? byDate && byWeekday : byDate || byWeekday;
        if (!isDay || !allows(months, 1, 12, day.getUTCMonth() + 1)) continue;
        for (let minute = 0; minute < 1440; minute++) {
          if (allows(hours, 0, 23, Math.floor(minute / 60)) && allows(minutes, 0, 59, minute % 60))
            expected.push(+day + minute * 60_000);
        }
      }
      expect((await list(rule, from)).map(Date.parse)).toEqual(expected.slice(0, 3));
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('an iCalendar file', () => {
  const { outlook, google } = PROGRAMS;
  const weekly = ['DTSTART@20270322T090000', 'RRULE:FREQ=WEEKLY;COUNT=3'];
  const onwards = 'RECURRENCE-ID;RANGE=THISANDFUTURE@20270329T090000';
  const second = 'RECURRENCE-ID@20270329T090000';

  test.each([
    ['its own zone', [weekly], '03-22T09+01 03-29T09+02 04-05T09+02'],
    [
      'a move of all later dates',
      [weekly, [onwards, 'DTSTART@20270329T140000']],
      '03-22T09+01 03-29T14+02 04-05T14+02',
    ],
    ['an end to all later dates', [weekly, [onwards, 'STATUS:CANCELLED']], '03-22T09+01'],
    ['a cancelled event', [[...weekly, 'STATUS:CANCELLED']], ''],
    ['a cancelled date with no DTSTART', [weekly, [second, 'STATUS:Cancelled']], '03-22T09+01 04-05T09+02'],
    [
      'the later of two versions',
      [
        weekly,
        [second, 'SEQUENCE:2', 'DTSTART@20270329T110000'],
        [second, 'SEQUENCE:1', 'DTSTART@20270329T100000'],
      ],
      '03-22T09+01 03-29T11+02 04-05T09+02',
    ],
    [
      'a start outside the rule',
      [[weekly[0], 'RRULE:FREQ=WEEKLY;BYDAY=TU;COUNT=2']],
      '03-22T09+01 03-23T09+01',
    ],
    ['an end before its start', [[weekly[0], 'RRULE:FREQ=WEEKLY;UNTIL=20270321']], ''],
    ['an end on its first day', [[weekly[0], 'RRULE:FREQ=WEEKLY;UNTIL=20270322']], '03-22T09+01'],
    ['a move onto another date', [weekly, [second, 'DTSTART@20270405T090000']], '03-22T09+01 04-05T09+02'],
    [
      'a whole day taken out',
      [[weekly[0], 'RRULE:FREQ=HOURLY;INTERVAL=12;COUNT=5', 'EXDATE;VALUE=DATE:20270323']],
      '03-22T09+01 03-22T21+01 03-24T09+01',
    ],
    [
      'a midnight that names a day',
      [['DTSTART;VALUE=DATE:20270104', weekly[1], 'EXDATE@20270111T000000']],
      '01-04T00+00 01-18T00+00',
    ],
  ])('has %s applied', async (_, events, expected) => {
    const times = await list(calendarFile(outlook, ...events));
    expect(times.map((time) => time.slice(5, 13) + time.slice(19, 22)).join(' ')).toBe(expected);
  });

  test.each([
    ['RANGE', calendarFile(outlook, weekly, [onwards.replace('FUTURE', 'PRIOR')])],
    ['rule of its own', calendarFile(outlook, weekly, [onwards, 'RRULE:FREQ=DAILY'])],
    ['Gregorian', calendarFile({ ...google, header: 'CALSCALE:HEBREW' }, weekly)],
    ['2 events', calendarFile(google, weekly, [second]).replace('UID:1', 'UID:2')],
    ['yearly clock changes', calendarFile(outlook, weekly).replace('YEARLY', 'SECONDLY')],
  ])('is refused with "%s"', async (message, rule) => {
    expect(await (await start()).refused('list_occurrences', { rule })).toContain(message);
  });

  test.each(['\r\n', '\n', '\r'])('is unfolded where its lines end in %j', async (end) => {
    const file = calendarFile(outlook, weekly).replace('COUNT=3', 'COU\n NT=2').replaceAll(/\r?\n/g, end);
    expect(await days(file)).toBe('03-22 03-29');
  });

  test('that ends before it starts says so', async () => {
    const rule = calendarFile(outlook, [weekly[0], 'DTEND@20270322T080000']);
    expect((await (await start()).ok('list_occurrences', { rule })).notices.join()).toContain('swapped');
  });

  test("follows the file's zone where its times are in UTC", async () => {
    const times = await list(calendarFile(google, ['DTSTART:20270308T150000Z', weekly[1]]));
    expect(times[1]).toBe('2027-03-15T09:00:00-05:00');
  });

  test('defines a zone over a name that means another here', async () => {
    expect((await list(calendarFile({ ...outlook, tzid: 'EST' }, weekly)))[1]).toBe(
      '2027-03-29T09:00:00+02:00',
    );
  });

  test('gives the same dates from any date on', async () => {
    const property = fc.asyncProperty(exportedEvents, fc.nat(), async (file, index) => {
      const all = await list(file, { count: 50 });
      const at = index % all.length;
      expect(await list(file, { count: 50, after: all[at] })).toEqual(all.slice(at + 1));
    });
    await fc.assert(property, { seed: 1, numRuns: 10 });
  });
});

describe('working days', () => {
  const LAST = 'FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1';

  test.each([
    [LAST, {}, '04-30 05-28 06-30'],
    [`${LAST};COUNT=2`, { after: '2027-05-01' }, '05-28'],
    [LAST.replace('-1', '1'), {}, '05-04 06-01 07-01'],
    ['FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1', { after: '2027-04-27' }, '05-04 05-10 05-17'],
    ['FREQ=MONTHLY;BYMONTHDAY=-1', { on_day_off: 'previous' }, '04-30 05-28 06-30'],
    ['0 9 1 * *', { on_day_off: 'next', after: '2027-05-02' }, '05-04 06-01 07-01'],
    ['0 9 * * sat,mon', { after: '2027-04-30' }, '05-01 05-08 05-10'],
  ])('%s with %j in England', async (rule, more, expected) => {
    expect(await days(rule, { start: '2027-04-10T09:00', holiday_region: 'GB-ENG', ...more })).toBe(expected);
  });

  test('a span is counted with and without its first date', async () => {
    const { ok } = await start();
    const span = await ok('get_time_difference', { start: '2027-04-01', end: '2027-04-30' });
    expect(span).toMatchObject({ business_days: 21, business_days_inclusive: 22 });
    expect(span.notices.join()).toMatch(/leaves out the start.*22/);
    const back = await ok('get_time_difference', { start: '2027-04-30', end: '2027-04-01' });
    expect(back.business_days_inclusive).toBe(-22);
  });

  test.each([
    ['IN', true],
    ['DE-BY', false],
  ])('the data for %s is called incomplete: %s', async (holiday_region, expected) => {
    const { notices } = await (await start()).ok('add_duration', {
      time: '2027-10-28',
      business_days: 1,
      holiday_region,
    });
    expect(notices.join().includes('incomplete')).toBe(expected);
  });
});

test.each([
  ['Easter', '2027-03-28T00'],
  ['Good Friday 2028 at 3pm', '2028-04-14T15'],
  ['Orthodox Easter', '2027-05-02T00'],
  ['last Easter Monday', '2026-04-06T00'],
  ['Christmas', '2026-12-25T00'],
  ['next Christmas', '2027-12-25T00'],
  ['New Year’s Eve', '2026-12-31T00'],
  ['Black Friday next year', '2027-11-26T00'],
  ['Chinese New Year', '2027-02-06T00'],
])('"%s" is a date', async (end, expected) => {
  expect((await (await start()).ok('get_time_difference', { end })).end.datetime).toContain(expected);
});

test.each([
  [{ time: '3pm PST' }, '00:00', '23:00'],
  [{ time: '15:00', source_timezone: 'EST' }, '21:00', '20:00'],
  [{ time: '3pm PDT', date: '2027-01-16' }, '23:00', '00:00'],
  [{ time: '3pm GMT', date: '2027-07-16' }, '17:00', '16:00'],
  [{ time: '18:00', source_timezone: 'UTC', target_timezone: 'PST' }, '10:00', '11:00'],
  [{ time: '3pm PST', date: '2027-01-16' }, '00:00', undefined],
])("an abbreviation out of season also gives the place's time: %j", async (args, ...expected) => {
  const result = await (await start()).ok('convert_time', {
    date: '2027-03-16',
    target_timezone: 'Berlin',
    ...args,
  });
  expect([result, result.alternative].map((one) => one?.target.datetime.slice(11, 16))).toEqual(expected);
});

test.each([
  ['add_duration', { start: '2027-10-28', business_days: 1 }, 'start'],
  ['add_duration', { date: '2027-10-28', days: 1 }, 'date'],
  ['add_duration', { days: 1, hour: 2 }, 'hour'],
  ['get_current_time', { tz: 'Asia/Tokyo' }, 'tz'],
  ['convert_time', { time: '09:00', fromTimezone: 'Asia/Tokyo' }, 'fromTimezone'],
  ['get_time_difference', { from: '2027-01-01', end: '2027-02-01' }, 'from'],
  ['list_occurrences', { rule: '0 9 * * *', until: '2027-01-01' }, 'until'],
])('%s refuses %j, which it would answer for now or for here', async (tool, args, key) => {
  const time = await start();
  expect(await time.call(tool, args)).toMatchObject({
    isError: true,
    text: expect.stringContaining(`no argument ${key},`),
  });
});

test("a host's own keys are still ignored", async () => {
  const args = { timezone: 'UTC', request_time: 1, _date: 'x', toolCallId: 'a', date: null };
  expect((await (await start()).call('get_current_time', args)).structuredContent.timezone).toBe('UTC');
});

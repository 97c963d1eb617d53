import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { Duration } from 'luxon';
import { describe, expect, test } from 'vitest';
import { NOW, start } from './setup.ts';

const timezone = 'America/New_York';

describe('add_duration', () => {
  test.each([
    ['2027-03-13T12:00', { days: 1 }, '2027-03-14T12:00:00-04:00'],
    ['2027-03-13T12:00', { days: 1, mode: 'elapsed' }, '2027-03-14T13:00:00-04:00'],
    ['2027-03-13T12:00', { hours: 24 }, '2027-03-14T13:00:00-04:00'],
    ['2026-11-01T01:30-05:00', { minutes: -45 }, '2026-11-01T01:45:00-04:00'],
    ['2026-12-25T09:00', { business_days: 1 }, '2026-12-28T09:00:00-05:00'],
    ['2026-12-26T09:00', { business_days: -2, holidays: ['2026-12-25'] }, '2026-12-23T09:00:00-05:00'],
    ['2026-12-24T09:00', { business_days: 1, working_days: ['Sunday', 'mon'] }, '2026-12-27T09:00:00-05:00'],
    ['1969-12-26T09:00', { business_days: 1 }, '1969-12-29T09:00:00-05:00'],
  ])('%s with %j', async (time, amounts, datetime) => {
    const { result, notices } = await (await start()).ok('add_duration', { time, timezone, ...amounts });
    const expected = amounts.business_days && [expect.stringContaining('Public holidays were not counted')];
    expect([result.datetime, notices]).toEqual([datetime, expected]);
  });

  test.each([
    ['2027-01-31T09:00', { months: 1 }, '2027-02-28T09:00:00-05:00', 'has no day 31'],
    ['2027-03-13T02:30', { days: 1 }, '2027-03-14T03:30:00-04:00', 'is skipped'],
  ])('%s with %j is flagged', async (time, amounts, datetime, notice) => {
    const { result, notices } = await (await start()).ok('add_duration', { time, timezone, ...amounts });
    expect([result.datetime, notices]).toEqual([datetime, [expect.stringContaining(notice)]]);
  });

  test.each([
    {},
    { years: 9000 },
    { hours: 1e300 },
    { business_days: 1e9 },
    { months: 1, mode: 'elapsed' },
    { business_days: 1, working_days: [] },
  ])('%j is refused', async (amounts) => {
    await (await start()).refused('add_duration', amounts);
  });
});

describe('public holidays', () => {
  test.each([
    ['GB', '2026-12-23', 3, '2026-12-30'],
    ['Scotland', '2026-12-31', 1, '2027-01-05'],
    ['Bayern, Germany', '2027-01-05', 1, '2027-01-07'],
    ['DE', '2027-01-05', 1, '2027-01-06'],
    ['us-ca', '2027-07-06', -1, '2027-07-02'],
    ['Hong Kong', '2026-02-16', 1, '2026-02-20'],
    ['JP', '2027-03-19', 1, '2027-03-23'],
  ])('in %s, %s and %i business days is %s', async (holiday_region, time, business_days, date) => {
    const { ok } = await start();
    const { result, notices } = await ok('add_duration', { time, business_days, holiday_region });
    expect(result.datetime).toContain(date);
    expect(notices).toEqual([expect.stringContaining('Public holidays in')]);
    const back = await ok('get_time_difference', { start: time, end: result.datetime, holiday_region });
    expect(back.business_days).toBe(business_days);
  });

  test.each([
    ['Atlantis', 1, 'such as GB'],
    ['GB-XX', 1, 'GB-SCT'],
    ['GB', 100_000, '30 years'],
  ])('%s for %i days is refused', async (holiday_region, business_days, advice) => {
    expect(await (await start()).refused('add_duration', { business_days, holiday_region })).toContain(
      advice,
    );
  });
});

describe('get_time_difference', () => {
  test('tells elapsed time from calendar time', async () => {
    const { ok } = await start();
    expect(
      await ok('get_time_difference', { start: '2027-03-12T12:00', end: '2027-03-15T13:00', timezone }),
    ).toMatchObject({
      total_seconds: 72 * 3600,
      elapsed: 'PT72H',
      calendar: 'P3DT1H',
      calendar_days: 3,
      business_days: 1,
    });
    const flight = {
      start: '2027-01-02T08:00',
      timezone: 'Tokyo',
      end: '2027-01-01T17:30',
      end_timezone: 'UTC-8',
    };
    expect(await ok('get_time_difference', flight)).toMatchObject({ elapsed: 'PT2H30M' });
    expect(await ok('get_time_difference', { end: '2025-11-24T14:00' })).toMatchObject({
      calendar: '-P1Y1M1D',
      calendar_days: -396,
    });
  });

  test('is undone by add_duration', async () => {
    const { ok } = await start();
    const halfHours = fc.integer({ min: 0, max: 50_000 }).map((count) => 1_793_500_200 + count * 1800);
    const zone = fc.constantFrom(timezone, 'Australia/Lord_Howe', 'America/Havana');
    const property = fc.asyncProperty(halfHours, halfHours, zone, async (one, other, timezone) => {
      const [first, last] = [Math.min(one, other), Math.max(one, other)];
      const { calendar, end } = await ok('get_time_difference', { start: first, end: last, timezone });
      const { result } = await ok('add_duration', {
        time: first,
        timezone,
        ...Duration.fromISO(calendar).toObject(),
      });
      expect(result).toEqual(end);
    });
    await fc.assert(property, { seed: 10, numRuns: 150 });
  });
});

test('list_clock_changes gives the jumps, or says that there are none', async () => {
  const { ok, refused } = await start();
  expect(await ok('list_clock_changes', { timezone })).toEqual({
    timezone,
    changes: [
      {
        utc: '2027-03-14T07:00:00+00:00',
        from: '2027-03-14T02:00:00-05:00',
        to: '2027-03-14T03:00:00-04:00',
        shift: '+1.0h',
      },
      {
        utc: '2027-11-07T06:00:00+00:00',
        from: '2027-11-07T02:00:00-04:00',
        to: '2027-11-07T01:00:00-05:00',
        shift: '-1.0h',
      },
    ],
    tz_version: expect.stringMatching(/^20\d\d[a-z]$/),
    tz_source: expect.stringMatching(/^(bundled|node)$/),
  });
  expect(await ok('list_clock_changes', { timezone: 'Tokyo' })).toMatchObject({
    changes: [],
    notices: [expect.stringContaining('no further')],
  });
  expect(await refused('list_clock_changes', { count: 1e6 })).toContain('100');
});

describe('list_occurrences', () => {
  const list = async (args, options) => (await start(options)).ok('list_occurrences', { timezone, ...args });

  test.each([
    [
      'FREQ=WEEKLY',
      '2027-03-08T09:00',
      ['2027-03-08T09:00:00-05:00', '2027-03-15T09:00:00-04:00', '2027-03-22T09:00:00-04:00'],
    ],
    [
      'rrule:freq=monthly;byday=-1fr;count=2',
      '2027-01-01T17:00',
      ['2027-01-29T17:00:00-05:00', '2027-02-26T17:00:00-05:00'],
    ],
    [
      'FREQ=MONTHLY',
      '2027-01-31T08:00',
      ['2027-01-31T08:00:00-05:00', '2027-03-31T08:00:00-04:00', '2027-05-31T08:00:00-04:00'],
    ],
    [
      'FREQ=DAILY;UNTIL=20270102',
      '2027-01-01T22:00',
      ['2027-01-01T22:00:00-05:00', '2027-01-02T22:00:00-05:00'],
    ],
    ['FREQ=DAILY;UNTIL=20270103T000000Z', '2027-01-01T22:00', ['2027-01-01T22:00:00-05:00']],
    [
      'FREQ=HOURLY',
      '2027-03-14T01:00',
      ['2027-03-14T01:00:00-05:00', '2027-03-14T03:00:00-04:00', '2027-03-14T04:00:00-04:00'],
    ],
  ])('%s from %s', async (rule, first, expected) => {
    const { occurrences, has_more } = await list({ rule, start: first, count: 3 });
    expect(occurrences.map(({ datetime }) => datetime)).toEqual(expected);
    expect(has_more).toBe(expected.length === 3);
  });

  test('flags an occurrence in a clock change, also when asked from within it', async () => {
    const { occurrences } = await list({
      rule: 'FREQ=DAILY',
      start: '2020-01-01T02:30',
      after: '2027-03-14T03:10',
      count: 2,
    });
    expect(occurrences).toEqual([
      {
        datetime: '2027-03-14T03:30:00-04:00',
        day_of_week: 'Sunday',
        notice: expect.stringContaining('is skipped'),
      },
      { datetime: '2027-03-15T02:30:00-04:00', day_of_week: 'Monday' },
    ]);
  });

  const lines = [
    'DTSTART;TZID=Europe/Berlin:20270322T090000',
    'RRULE:FREQ=WEEKLY;COUNT=3',
    'EXDATE:20270329T070000Z',
  ];
  const file = `BEGIN:VCALENDAR
BEGIN:VTIMEZONE
BEGIN:STANDARD
DTSTART:16010101T030000
RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10
END:STANDARD
END:VTIMEZONE
BEGIN:VEVENT
DTSTART;TZID="W. Europe Standard Time":20270322T090000
RRULE:FREQ=WEE
 KLY;COUNT=3
EXDATE;VALUE=DATE:20270329
RDATE:20270323T120000Z
END:VEVENT
BEGIN:VEVENT
RECURRENCE-ID:20270405T070000Z
DTSTART:20270406T070000Z
END:VEVENT
END:VCALENDAR`.replaceAll('\n', '\r\n');

  test.each([
    [lines.join('\n'), ['03-22T09:00:00+01:00', '04-05T09:00:00+02:00']],
    [lines.join(' '), ['03-22T09:00:00+01:00', '04-05T09:00:00+02:00']],
    [file, ['03-22T09:00:00+01:00', '03-23T13:00:00+01:00', '04-06T09:00:00+02:00']],
    [
      'CRON_TZ=Europe/Berlin 0 9 * * MON',
      ['03-22T09:00:00+01:00', '03-29T09:00:00+02:00', '04-05T09:00:00+02:00'],
    ],
    ['@monthly', ['04-01T00:00:00+01:00', '05-01T00:00:00+01:00', '06-01T00:00:00+01:00']],
  ])('reads calendar text and cron: %#', async (rule, expected) => {
    const { occurrences } = await list({ rule, timezone: undefined, after: '2027-03-20', count: 3 });
    expect(occurrences.map(({ datetime }) => datetime.slice(5))).toEqual(expected);
  });

  test('a large COUNT ends where it should', async () => {
    const args = { rule: 'FREQ=DAILY;COUNT=3653', start: '1990-01-01', after: '1999-12-28' };
    const { occurrences, has_more } = await list(args);
    expect([occurrences.length, occurrences.at(-1).datetime, has_more]).toEqual([
      4,
      '2000-01-01T00:00:00-05:00',
      false,
    ]);
  });

  test('a slow rule is refused, and other calls are answered meanwhile', async () => {
    const { ok, refused } = await start();
    const weeks = Array.from({ length: 20 }, (_, week) => week + 1);
    const rule = `FREQ=YEARLY;BYDAY=MO,TU,WE,TH,FR,SA,SU;BYWEEKNO=${weeks};BYMONTH=11`;
    const slow = refused('list_occurrences', { rule });
    expect(await Promise.race([slow, ok('get_current_time', {})])).toHaveProperty('datetime');
    expect(await slow).toContain('can all hold at once');
    expect((await list({ rule: 'FREQ=DAILY' })).occurrences).toHaveLength(10);
  });

  test('a small budget gives pages that add up', async () => {
    const args = { rule: 'FREQ=DAILY;COUNT=30', start: '2027-03-01T09:00', count: 30 };
    const paged = [];
    for (let next = {}; next; ) {
      const { occurrences, notices } = await list(
        { ...args, ...next },
        { args: ['--max-result-chars', '1500'] },
      );
      paged.push(...occurrences);
      next = notices && JSON.parse(/\{.*\}/.exec(notices[0])[0]);
    }
    expect(paged).toEqual((await list(args)).occurrences);
  });

  test.each([
    'every day',
    'BYDAY=MO',
    '0 9 * *',
    '61 9 * * *',
    '0 0 30 2 *',
    'DTSTART:20270101T090000\nEXRULE:FREQ=DAILY',
    'FREQ=DAILY;BYHOUR=25',
    'FREQ=DAILY;FOO=1',
    'FREQ=DAILY;INTERVAL=0',
    'FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30',
    'FREQ=DAILY;UNTIL=20270231',
  ])('%s is refused', async (rule) => {
    await (await start()).refused('list_occurrences', { rule });
  });
});

describe('find_meeting_slots', () => {
  const slots = async (args) => (await start()).ok('find_meeting_slots', args);
  const participants = [{ name: 'Ann', timezone: 'London' }, { timezone }];

  test('is right in the weeks when only one country has changed its clocks', async () => {
    const found = await slots({ participants, from: '2027-03-12', until: '2027-03-30', count: 50 });
    const byDate = Object.fromEntries(found.slots.map(({ start, minutes }) => [start.slice(5, 16), minutes]));
    expect(byDate).toMatchObject({
      '03-12T14:00': 180,
      '03-15T13:00': 240,
      '03-26T13:00': 240,
      '03-29T13:00': 180,
    });
    expect(found.slots).toHaveLength(12);
    expect(found.slots[1].local).toEqual([
      {
        name: 'Ann',
        start: '2027-03-15T13:00:00+00:00',
        end: '2027-03-15T17:00:00+00:00',
        day_of_week: 'Monday',
      },
      {
        name: timezone,
        start: '2027-03-15T09:00:00-04:00',
        end: '2027-03-15T13:00:00-04:00',
        day_of_week: 'Monday',
      },
    ]);
  });

  test("counts each person's own weekday, night shifts and holidays", async () => {
    const night = { timezone: 'Tokyo', work_start: '10pm', work_end: '02:00', holidays: ['2027-01-05'] };
    const found = await slots({
      participants: [{ timezone }, night],
      from: '2027-01-04',
      until: '2027-01-07',
    });
    expect(found.slots.map(({ start, minutes }) => [start.slice(0, 16), minutes])).toEqual([
      ['2027-01-04T14:00', 180],
      ['2027-01-06T14:00', 180],
    ]);
    const across = await slots({
      participants: [{ timezone: 'Los Angeles' }, { timezone: 'Sydney' }],
      from: '2027-01-03',
    });
    expect(across.slots.map(({ local }) => local[0].day_of_week)).toEqual([
      'Monday',
      'Tuesday',
      'Wednesday',
      'Thursday',
    ]);
  });

  test('leaves out busy times', async () => {
    const ann = { timezone: 'London', busy: [{ start: '2027-01-04T15:00', end: '16:00' }] };
    const found = await slots({ participants: [ann, { timezone }], from: '2027-01-04', until: '2027-01-05' });
    expect(found.slots.map(({ start, minutes }) => [start.slice(11, 16), minutes])).toEqual([
      ['14:00', 60],
      ['16:00', 60],
    ]);
  });

  test('offers the least bad times, and says who pays how much', async () => {
    const people = ['San Francisco', 'New York', 'London', 'Bangalore'].map((timezone) => ({ timezone }));
    const found = await slots({ participants: people, from: '2027-01-09' });
    expect([found.slots, found.compromises.length]).toEqual([[], 3]);
    const [best] = found.compromises;
    expect(best.start).toBe('2027-01-11T15:00:00+00:00');
    expect(best.local.map((one) => [one.minutes_early, one.minutes_late])).toEqual([
      [120, 0],
      [0, 0],
      [0, 0],
      [0, 270],
    ]);
  });

  test('says when there is none, and refuses a range that is too long', async () => {
    expect(await slots({ participants, duration_minutes: 300 })).toMatchObject({
      slots: [],
      notices: expect.arrayContaining([expect.stringContaining('never overlap')]),
    });
    expect(
      await (await start()).refused('find_meeting_slots', { participants, until: '2030-01-01' }),
    ).toContain('366 days');
  });
});

describe('resources and the prompt', () => {
  const read = async ({ client }, uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);

  test('the zone list pages, no zone is listed by itself, and a zone is read and completed', async () => {
    const server = await start({ args: ['--max-result-chars', '2000'] });
    const names = [];
    for (let page = { next: 'time://zones' }; page.next; names.push(...page.zones))
      page = await read(server, page.next);
    const { resources } = await server.client.listResources();
    expect(resources.map(({ uri }) => uri)).toEqual(['time://now', 'time://zones']);
    expect(names).toEqual(expect.arrayContaining(['Asia/Kolkata', 'Europe/Kyiv', 'Europe/Oslo', 'UTC']));
    expect(await read(server, 'time://zone/New%20York')).toMatchObject({
      datetime: '2026-12-25T09:00:00-05:00',
      tz_version: expect.stringMatching(/^20\d\d[a-z]$/),
    });
    await expect(read(server, 'time://zone/Nowhere')).rejects.toThrow('Invalid timezone');

    const complete = async (ref, name, value) =>
      (await server.client.complete({ ref, argument: { name, value } })).completion.values;
    expect(
      await complete({ type: 'ref/resource', uri: 'time://zone/{+timezone}' }, 'timezone', 'mumb'),
    ).toEqual(['Asia/Kolkata']);
    expect(
      await complete({ type: 'ref/prompt', name: 'plan_meeting' }, 'participants', 'UTC, Ann in lisb'),
    ).toEqual(['UTC, Ann in Europe/Lisbon']);
    const { messages } = await server.client.getPrompt({
      name: 'plan_meeting',
      arguments: { participants: 'Ann in Lima' },
    });
    expect(messages[0].content.text).toMatch(/60 minutes.*Ann in Lima.*Friday, 2026-12-25T14:00/s);
  });

  test.each(EVERY_MODE)('a subscription ticks when the minute turns ($era, $transport)', async (mode) => {
    let clock = NOW + 59_950;
    const server = await start({ ...mode, now: () => clock });
    await expect(server.subscribe('time://zone/Nowhere')).rejects.toThrow();
    await server.subscribe('time://zone/Asia/Tokyo');
    await new Promise((resolve) => setTimeout(resolve, 150));
    expect(server.updates).toEqual([]);
    clock += 60_000;
    await expect.poll(() => server.updates).toEqual(['time://zone/Asia/Tokyo']);
  });
});

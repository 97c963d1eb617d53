import { connect } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { start } from './setup.ts';

const fromNewYork = (time, more) => ({
  source_timezone: 'America/New_York',
  time,
  target_timezone: 'UTC',
  ...more,
});

test('results have the official shape', async () => {
  const { ok } = await start();
  const source = {
    timezone: 'America/New_York',
    datetime: '2026-12-25T09:00:00-05:00',
    day_of_week: 'Friday',
    is_dst: false,
    iso_week: '2026-W52',
    unix_time: 1798207200,
  };
  expect(await ok('get_current_time', { timezone: 'America/New_York' })).toEqual(source);
  expect(await ok('convert_time', fromNewYork('9:0'))).toEqual({
    source,
    target: { ...source, timezone: 'UTC', datetime: '2026-12-25T14:00:00+00:00' },
    time_difference: '+5.0h',
  });
  for (const [target_timezone, difference] of [
    ['Asia/Kathmandu', '+10.75h'],
    ['Asia/Kolkata', '+10.5h'],
    ['US/Pacific', '-3.0h'],
    ['EST', '+0.0h'],
  ]) {
    expect((await ok('convert_time', fromNewYork('09:00', { target_timezone }))).time_difference).toBe(
      difference,
    );
  }
  expect(await ok('get_current_time', {})).toMatchObject({ timezone: 'Europe/Lisbon' });
  expect(await ok('get_current_time', { timezone: 'Pacific/Auckland' })).toMatchObject({
    day_of_week: 'Saturday',
    is_dst: true,
  });
});

test.each([
  ['3pm', undefined, '2026-12-25T20:00'],
  ['12 AM', undefined, '2026-12-25T05:00'],
  ['12:30\u202fp.m.', undefined, '2026-12-25T17:30'],
  ['noon', 'tomorrow', '2026-12-26T17:00'],
  ['15:00', '2027-07-01', '2027-07-01T19:00'],
  ['15:00', '13/07/2027', '2027-07-13T19:00'],
  ['15:00', '7/13/2027', '2027-07-13T19:00'],
  ['15:00', '07.07.2027', '2027-07-07T19:00'],
  ['15:00', 'Thursday, 1st of July 2027', '2027-07-01T19:00'],
  ['Sept 1, 2027 at 3:15pm', undefined, '2027-09-01T19:15'],
  ['1 August 2027 3pm', undefined, '2027-08-01T19:00'],
  ['2027-07-01T15:00:00.123', '2027-07-01', '2027-07-01T19:00'],
  ['2027-07-01 15:00+05:30', undefined, '2027-07-01T09:30'],
  ['2027-07-01T15:00:00-0800', undefined, '2027-07-01T23:00'],
  ['20270701T150000Z', undefined, '2027-07-01T15:00'],
  ['2027-07-01', undefined, '2027-07-01T04:00'],
  ['2026-11-01T01:30-05:00', undefined, '2026-11-01T06:30'],
  ['1800000000', undefined, '2027-01-15T08:00'],
  [1800000000000, undefined, '2027-01-15T08:00'],
  ['@-60', undefined, '1969-12-31T23:59'],
])('%s on %s is %s UTC', async (time, date, utc) => {
  const result = await (await start()).ok('convert_time', fromNewYork(time, { date }));
  expect(result.target.datetime).toBe(`${utc}:00+00:00`);
  for (const notice of result.notices ?? []) expect(notice).toContain('is read as');
});

// Now is Friday 2026-12-25, 09:00 in New York.
test.each([
  ['next Tuesday 3pm', '2026-12-29T20:00'],
  ['Tuesday 3pm', '2026-12-29T20:00'],
  ['last Thursday at noon', '2026-12-24T17:00'],
  ['3pm tomorrow', '2026-12-26T20:00'],
  ['tomorrow evening at 8:30', '2026-12-27T01:30'],
  ['March 4 3pm', '2027-03-04T20:00'],
  ['July 4 3pm', '2027-07-04T19:00'],
  ['in 2000 hours', '2027-03-18T22:00'],
  ['3 days ago', '2026-12-22T14:00'],
  ['3pm EST', '2026-12-25T20:00'],
  ['3pm PT tomorrow', '2026-12-26T23:00'],
  ['9am London time', '2026-12-25T09:00'],
  ['tomorrow 9am in Auckland', '2026-12-26T20:00'],
  ['2027-07-01 15:00 Europe/Paris', '2027-07-01T13:00'],
  ['2027-07-01T15:00+02:00[Europe/Paris]', '2027-07-01T13:00'],
  ['Thu Mar 4 15:00:00 JST 2027', '2027-03-04T06:00'],
  ['24:00', '2026-12-26T05:00'],
  ['2027-03-04T24:00', '2027-03-05T05:00'],
  ['2027-W05-3', '2027-02-03T05:00'],
  ['2027-W05-3T10:00', '2027-02-03T15:00'],
  ['4. März 2027 15:00', '2027-03-04T20:00'],
  ['4 mars 2027 à 15h30', '2027-03-04T20:30'],
  ['4 de marzo de 2027 a las 15:00', '2027-03-04T20:00'],
  ['4 de março de 2027 às 15h', '2027-03-04T20:00'],
  ['4 марта 2027 в 15:00', '2027-03-04T20:00'],
  ['morgen um 15 Uhr', '2026-12-26T20:00'],
  ['2027年3月4日下午3点', '2027-03-04T20:00'],
])('%s is %s UTC, and the reading is stated', async (time, utc) => {
  const { target, notices } = await (await start()).ok('convert_time', fromNewYork(time));
  expect(target.datetime).toBe(`${utc}:00+00:00`);
  expect(notices).toContainEqual(expect.stringContaining(`"${time}" is read as`));
});

test('a second fair reading is flagged, and an abbreviation is read in context', async () => {
  const { ok } = await start();
  expect((await ok('convert_time', fromNewYork('next Tuesday'))).notices[0]).toContain('2027-01-05');
  expect((await ok('convert_time', fromNewYork('tomorrow at 3'))).notices[0]).toContain('no am or pm');
  expect((await ok('convert_time', fromNewYork('3pm'))).notices).toBeUndefined();
  expect((await ok('convert_time', { time: '3pm Tokyo' })).source.timezone).toBe('Asia/Tokyo');
  const { target } = await ok('convert_time', fromNewYork('3pm CST', { source_timezone: 'Chicago' }));
  expect(target.datetime).toBe('2026-12-25T21:00:00+00:00');
});

test.each([
  ['25:00', undefined, 'Invalid time format. Expected HH:MM [24-hour format]'],
  ['12:60', undefined, 'Invalid time format'],
  ['13pm', undefined, 'Invalid time format'],
  ['1530', undefined, 'Invalid time format'],
  ['', undefined, 'Invalid time format'],
  ['24:30', undefined, 'Invalid time format'],
  ['3pm-5pm', undefined, 'Invalid time format'],
  ['March 2027', undefined, 'Invalid time format'],
  ['February 30 3pm', undefined, 'Invalid time format'],
  ['3pm IST', undefined, 'is ambiguous'],
  ['3/4 3pm', undefined, 'is ambiguous'],
  ['2027-W53-1', undefined, 'does not exist'],
  ['Monday March 4', undefined, 'is a Thursday'],
  ['soon 3pm', undefined, 'Invalid time format'],
  ['15:00+25:00', undefined, 'Invalid time format'],
  ['15:00', '2027-02-29', 'does not exist'],
  ['2027-04-31T10:00', undefined, 'does not exist'],
  ['15:00', '03/04/2027', '3 April 2027 (2027-04-03) or 4 March 2027 (2027-03-04)'],
  ['03/04/2027 15:00', undefined, 'Ambiguous date'],
  ['15:00', '03/04/27', 'Invalid date'],
  ['15:00', 'Monday 1 July 2027', 'is a Thursday'],
  ['2027-07-01T15:00', '2027-07-02', 'only one of them'],
  ['0001-01-01T00:00', undefined, 'outside the years'],
])('%j on %s is refused', async (time, date, reason) => {
  const message = await (await start()).refused('convert_time', fromNewYork(time, { date }));
  expect(message).toMatch(/^Error processing mcp-server-time query: /);
  expect(message).toContain(reason);
});

describe('a wall time in a clock change is flagged, with both instants', () => {
  test.each([
    ['America/New_York', '2026-11-01T01:30', 'happens twice', '2026-11-01T05:30', '2026-11-01T06:30'],
    ['America/New_York', '2027-03-14T02:30', 'is skipped', '2027-03-14T07:30', '2027-03-14T06:30'],
    ['Australia/Lord_Howe', '2027-04-04T01:45', 'happens twice', '2027-04-03T14:45', '2027-04-03T15:15'],
    ['America/Havana', '2025-03-09T00:00', 'is skipped', '2025-03-09T05:00', '2025-03-09T04:00'],
    ['Pacific/Apia', '2011-12-30T12:00', 'is skipped', '2011-12-30T22:00', '2011-12-29T22:00'],
  ])('%s at %s', async (source_timezone, time, flag, used, other) => {
    const { target, alternative, notices } = await (await start()).ok(
      'convert_time',
      fromNewYork(time, { source_timezone }),
    );
    expect([target.datetime, alternative.target.datetime]).toEqual([`${used}:00+00:00`, `${other}:00+00:00`]);
    expect(notices).toEqual([expect.stringContaining(flag)]);
  });
});

test('no text makes a tool fail without saying why', async () => {
  const session = await start();
  const piece = fc.constantFrom(
    '2027',
    '03',
    '31',
    '0',
    '-',
    '/',
    ':',
    'T',
    ' ',
    'pm',
    'Z',
    '+',
    'March',
    '99999999999',
    'UTC',
    '@',
    '.',
    'é',
    '(',
  );
  const text = fc.array(piece, { maxLength: 9 }).map((pieces) => pieces.join(''));
  const property = fc.asyncProperty(
    text,
    fc.constantFrom('time', 'time', 'date', 'source_timezone'),
    async (value, field) => {
      const { text: reply } = await session.call('convert_time', fromNewYork('12:00', { [field]: value }));
      expect(reply).not.toMatch(/unexpectedly|NaN|Invalid DateTime/);
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 300 });
});

describe('the local zone of the built server', () => {
  const bundle = new URL('../dist/main.cjs', import.meta.url);
  const local = async (options) =>
    (await (await connect(bundle, options)).call('get_current_time')).structuredContent;

  test('is the flag, else the system', async () => {
    expect(await local({ args: ['--local-timezone', 'tokyo'], env: { TZ: 'Europe/Paris' } })).toMatchObject({
      timezone: 'Asia/Tokyo',
    });
    expect(await local({ env: { TZ: ':Asia/Kolkata' } })).toMatchObject({ timezone: 'Asia/Kolkata' });
    await expect(connect(bundle, { args: ['--local-timezone', 'Mars/Olympus'] })).rejects.toThrow(
      'Invalid timezone',
    );
  });

  test.each(['CEST', 'IST', 'UTC+8'])('is UTC with a notice under TZ=%s', async (TZ) => {
    expect(await local({ env: { TZ } })).toMatchObject({
      timezone: 'UTC',
      notices: [expect.stringContaining(TZ)],
    });
  });
});

import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { outcomeOf, startBoth } from './side-by-side.ts';

// With this path empty, Python takes its tzdata package in place of the system's, which may be older than ours.
const start = () => startBoth('time', () => ['--local-timezone', 'Europe/Oslo'], { PYTHONTZPATH: '' });

/** Our notices and added fields aside, and the flag that the official server turns round for Ireland. */
const shared = ({ timezone, datetime, day_of_week, is_dst }) => ({
  timezone,
  datetime,
  day_of_week,
  is_dst: timezone === 'Europe/Dublin' || is_dst,
});

test('every zone converts alike', async () => {
  const servers = await start();
  for (const zone of [...Intl.supportedValuesOf('timeZone'), 'UTC', 'EST', 'US/Pacific', 'Etc/GMT+5']) {
    const args = { source_timezone: 'UTC', time: '9:05', target_timezone: zone };
    const convert = async (server) => {
      const { source, target, time_difference } = JSON.parse((await server.call('convert_time', args)).text);
      return [shared(source), shared(target), time_difference];
    };
    // Polled, since midnight may fall between the two answers.
    await expect
      .poll(() => Promise.all(servers.map(convert)))
      .toSatisfy(([theirs, ours]) => isDeepStrictEqual(theirs, ours));
  }
});

test('the current time is the same', async () => {
  const [theirs, ours] = await start();
  const now = async (server) =>
    (await server.call('get_current_time', { timezone: 'Asia/Kathmandu' })).structuredContent;
  const [before, between, after] = [await now(theirs), await now(ours), await now(theirs)];
  expect([before.datetime, between.datetime, after.datetime].sort()[1]).toBe(between.datetime);
  expect(Object.keys(between)).toEqual(expect.arrayContaining(Object.keys(before)));
});

test('the differences are those in docs/migrating.md', async () => {
  const servers = await start();
  const conversion = (time) => ['convert_time', { source_timezone: 'UTC', time, target_timezone: 'UTC' }];
  for (const [call, ...expected] of [
    [
      ['get_current_time', { timezone: 'Mars/Base' }],
      "Error: Error executing tool get_current_time: Invalid timezone: 'No time zone found with key Mars/Base'",
      'Error: Error processing mcp-server-time query: Invalid timezone: "Mars/Base"',
    ],
    [['get_current_time', { timezone: 'europe/warsaw' }], 'Invalid timezone', '"Europe/Warsaw"'],
    [
      ['get_current_time', { timezone: 'America/San_Francisco' }],
      'Invalid timezone',
      '"America/Los_Angeles"',
    ],
    [['get_current_time', {}], 'Field required', '"Europe/Oslo"'],
    [conversion('25:00'), 'Invalid time format. Expected HH:MM', 'Invalid time format. Expected HH:MM'],
    [conversion('24:00'), 'Invalid time format', 'is read as'],
    [conversion('3pm'), 'Invalid time format', 'T15:00:00'],
  ]) {
    const outcomes = await Promise.all(servers.map((server) => server.call(...call).then(outcomeOf)));
    expect(outcomes).toEqual(expected.map((text) => expect.stringContaining(text)));
  }
});

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import moment from 'moment-timezone';
import { expect, test } from 'vitest';
import { offsetAt } from '../src/domain/clock.ts';
import { clockChanges } from '../src/domain/clock-changes.ts';
import { toMoment } from '../src/domain/moment.ts';
import { allZoneNames } from '../src/domain/zones/catalogue.ts';
import { findZone } from '../src/domain/zones/find.ts';
import { WINDOWS_NAMES } from '../src/domain/zones/names.lazy.ts';
import { packedZone } from '../src/domain/zones/packed-zones.ts';
import { tzDatabase } from '../src/domain/zones/tz-database.ts';
import { NOW } from './setup.ts';

const database = tzDatabase('2020a');

test.each([
  ['europe/london', 'Europe/London'],
  [' ASIA/KOLKATA ', 'Asia/Kolkata'],
  ['asia/calcutta', 'Asia/Calcutta'],
  ['Europe/Kyiv', 'Europe/Kyiv'],
  ['America/New York', 'America/New_York'],
  ['utc', 'UTC'],
  ['Z', 'UTC'],
  ['Tokyo', 'Asia/Tokyo'],
  ['Asia/Mumbai', 'Asia/Kolkata'],
  ['Asia/Beijing', 'Asia/Shanghai'],
  ['America/San_Francisco', 'America/Los_Angeles'],
  ['India/Mumbai', 'Asia/Kolkata'],
  ['München', 'Europe/Berlin'],
  ['東京', 'Asia/Tokyo'],
  ['Deutschland', 'Europe/Berlin'],
  ['ET', 'America/New_York'],
  ['PT', 'America/Los_Angeles'],
  ['São Paulo', 'America/Sao_Paulo'],
  ['Kiev', 'Europe/Kyiv'],
  ['Mumbai', 'Asia/Kolkata'],
  ['Beijing', 'Asia/Shanghai'],
  ['San Francisco', 'America/Los_Angeles'],
  ['New York City', 'America/New_York'],
  ['Boston', 'America/New_York'],
  ['Portland, Maine', 'America/New_York'],
  ['London, Ontario', 'America/Toronto'],
  ['Paris, France', 'Europe/Paris'],
  ['California', 'America/Los_Angeles'],
  ['Germany', 'Europe/Berlin'],
  ['india', 'Asia/Kolkata'],
  ['UK', 'Europe/London'],
  ['JP', 'Asia/Tokyo'],
  ['LA', 'America/Los_Angeles'],
  ['Washington DC', 'America/New_York'],
  ['KST', 'Asia/Seoul'],
  ['Coordinated Universal Time', 'UTC'],
  ['UTC+8', 'UTC+08:00'],
  ['GMT -3:30', 'UTC-03:30'],
  ['+0545', 'UTC+05:45'],
  ['UTC+5.5', 'UTC+05:30'],
  ['UTC+10', 'UTC+10:00'],
  ['China Standard Time', 'Asia/Shanghai'],
  ['w. europe standard time', 'Europe/Berlin'],
  ['India Standard Time', 'Asia/Kolkata'],
  ['Pacific Time', 'America/Los_Angeles'],
  ['Eastern', 'America/New_York'],
  ['JST', 'Asia/Tokyo'],
  ['PST', 'UTC-08:00'],
  ['cest', 'UTC+02:00'],
  ['AEST', 'UTC+10:00'],
  ['British Summer Time', 'UTC+01:00'],
])('%s is %s', async (text, name) => {
  expect((await findZone(text, NOW)).name).toBe(name);
});

test.each([
  ['IST', ['Asia/Kolkata', 'Asia/Jerusalem', 'Europe/Dublin']],
  ['BST', ['Europe/London', 'Asia/Dhaka']],
  ['CST', ['America/Chicago', 'Asia/Shanghai']],
  ['United States', ['America/New_York', 'America/Los_Angeles']],
  ['Australia', ['Australia/Sydney', 'Australia/Perth']],
  ['Georgia', ['Asia/Tbilisi', 'America/New_York']],
  ['DE', ['Europe/Berlin', 'America/New_York']],
  ['Washington', ['America/Los_Angeles', 'America/New_York']],
  ['Birmingham', ['Europe/London', 'America/Chicago']],
  ['Europe/Londn', ['Did you mean Europe/London']],
  ['UTC+15', ['Use an IANA name']],
  ['constructor', ['Use an IANA name']],
  ['Europe/Tokyo', ['Did you mean Asia/Tokyo']],
  ['火星', ['Use an IANA name']],
])('%s is refused, with what to use instead', async (text, candidates) => {
  const { message } = await findZone(text, NOW).catch((error) => error);
  for (const part of ['Invalid timezone', ...candidates]) expect(message).toContain(part);
});

test.each([
  ['PST', 'fixed offset UTC-08:00'],
  ['EST', 'America/New_York'],
  ['Etc/GMT+5', 'is UTC-05:00'],
  ['Portland', 'America/New_York'],
])('%s comes with a notice', async (text, notice) => {
  expect((await findZone(text, NOW)).notices).toEqual([expect.stringContaining(notice)]);
});

test.each([
  ['Vancouver', '2026-12-25', '-07:00', false],
  ['Vancouver', '2026-07-01', '-07:00', true],
  ['Edmonton', '2026-12-25', '-06:00', false],
  ['Casablanca', '2026-12-25', '+00:00', false],
  ['New York', '9000-07-01', '-04:00', true],
])('%s on %s is at %s, whatever Node believes', async (name, date, offset, isDst) => {
  const zone = await findZone(name, NOW);
  const { datetime, is_dst } = toMoment(Date.parse(date), zone);
  expect([datetime.slice(19), is_dst, zone.notices]).toEqual([offset, isDst, []]);
});

test('the newer copy of the tz database is used', async () => {
  expect([database.source, database.zone('Asia/Tokyo').type]).toEqual(['bundled', 'offsets']);
  const newer = tzDatabase('2099a');
  expect([newer.source, newer.version, newer.zone('Asia/Tokyo').type]).toEqual(['node', '2099a', 'iana']);
});

test('every listed zone and every Windows name is found', async () => {
  for (const name of await allZoneNames()) expect((await findZone(name.toLowerCase(), NOW)).name).toBe(name);
  for (const [windows, iana] of WINDOWS_NAMES.filter(([, zone]) => database.zone(zone).isValid)) {
    expect((await findZone(windows, NOW)).rules.offset(NOW), windows).toBe(database.zone(iana).offset(NOW));
  }
});

const ZONEINFO = process.env.TZDIR ?? '/usr/share/zoneinfo';
const hasZdump = existsSync(`${ZONEINFO}/UTC`) && spawnSync('zdump', ['-V', 'UTC']).status === 0;

/** Each change of offset as [instant, new offset, whether that is daylight saving]. */
function changesByZdump(zone, fromYear, toYear) {
  const output = String(execFileSync('zdump', ['-V', '-c', `${fromYear},${toYear}`, zone]));
  const seconds = [...output.matchAll(/ \w{3} (.+) UT = .* isdst=(\d) gmtoff=(-?\d+)/g)].map(
    ([, time, isDst, offset]) => [Date.parse(`${time} UTC`), Number(offset) * 1000, isDst === '1'],
  );
  return seconds.filter(([, offset], index) => index % 2 === 1 && offset !== seconds[index - 1][1]);
}

test('offsets and clock changes agree with zdump in every zone', async ({ skip }) => {
  skip(!hasZdump, 'needs zdump');
  const zones = (await allZoneNames()).filter((name) => existsSync(`${ZONEINFO}/${name}`));
  const differing = (fromYear, toYear) =>
    zones.filter((name) => {
      const rules = database.zone(name);
      const ours = [];
      for (const instant of clockChanges(rules, Date.UTC(fromYear, 0), Date.UTC(toYear, 0))) {
        if (instant > Date.UTC(toYear, 0)) break;
        ours.push([instant, offsetAt(rules, instant)]);
      }
      return (
        String(ours) !== String(changesByZdump(name, fromYear, toYear).map((change) => change.slice(0, 2)))
      );
    });
  expect(zones.length).toBeGreaterThan(400);
  // Releases of the tz database agree on the recent past, but each knows of a few more plans than the last.
  expect(differing(2012, 2022)).toEqual([]);
  expect(differing(2026, 2029).length).toBeLessThan(20);
});

test
  .runIf(hasZdump)
  .each([
    'America/New_York',
    'Australia/Sydney',
    'Australia/Lord_Howe',
    'Europe/Moscow',
    'America/Sao_Paulo',
  ])('is_dst agrees with zdump in %s', (name) => {
  for (const [instant, , isDst] of changesByZdump(name, 2005, 2022)) {
    expect(
      toMoment(instant, { name, rules: database.zone(name) }).is_dst,
      new Date(instant).toISOString(),
    ).toBe(isDst);
  }
});

test('the packed data reads as moment-timezone reads it, on both sides of every clock change', () => {
  for (const name of moment.tz.names()) {
    const [ours, theirs] = [packedZone(name.toUpperCase()), moment.tz.zone(name)];
    const changes = theirs.untils.filter(Number.isFinite).flatMap((until) => [until - 1, until]);
    const wrong = [0, ...changes, Date.UTC(2600, 0), Date.UTC(1600, 0)].filter((instant) => {
      const { offset, abbreviation } = ours.at(instant);
      return Math.abs(offset + theirs.utcOffset(instant)) > 1e-9 || abbreviation !== theirs.abbr(instant);
    });
    expect([ours.name, wrong]).toEqual([name, []]);
  }
});

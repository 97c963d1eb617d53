import { FixedOffsetZone, type Zone } from 'luxon';
import { DAY, type Instant, MINUTE } from '../clock.ts';
import { formatOffset, type NamedZone } from '../moment.ts';
import { tzDatabase } from './tz-database.ts';

export interface FoundZone extends NamedZone {
  /** What the user should know about how the name was read. */
  notices: string[];
}

/** These IANA names look like the clocks of a region, but never change to summer time. */
const FIXED_LOOKALIKES = new Map([
  ['EST', 'America/New_York'],
  ['MST', 'America/Denver'],
]);

export function fixedZone(minutes: number): FoundZone {
  const name = minutes === 0 ? 'UTC' : `UTC${formatOffset(minutes * MINUTE)}`;
  return { name, rules: FixedOffsetZone.instance(minutes), notices: [] };
}

export function ianaZone(name: string, now: Instant): FoundZone {
  const rules = tzDatabase().zone(name);
  const region = FIXED_LOOKALIKES.get(name);
  const notices = [
    region && fixedNotice(name, rules.offset(now), region),
    /^Etc\/GMT[+-][1-9]/i.test(name) &&
      `${name} is ${fixedZone(rules.offset(now)).name}: in these names the sign is reversed.`,
  ];
  const place = name === 'GMT' ? 'Europe/London' : region;
  return {
    name,
    rules,
    place: place ? ianaZone(place, now) : undefined,
    notices: notices.flatMap((notice) => notice || []),
  };
}

export const fixedNotice = (name: string, minutes: number, place: string): string =>
  `${name} is read as the fixed offset ${fixedZone(minutes).name}. For a place whose clocks change, name it, such as ${place}.`;

/** Twice a month, in minutes. */
export const offsetsThroughYear = (zone: Zone, now: Instant): number[] =>
  Array.from({ length: 24 }, (_, step) => zone.offset(now + step * 15 * DAY));

import { FixedOffsetZone, IANAZone } from 'luxon';
import { DAY, type Instant, MINUTE } from '../clock.ts';
import { formatOffset, type NamedZone } from '../moment.ts';
import { factsOf, loadNames } from './catalogue.ts';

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

export async function ianaZone(name: string, now: Instant): Promise<FoundZone> {
  const rules = IANAZone.create(name);
  const region = FIXED_LOOKALIKES.get(name);
  const notices = [
    region && fixedNotice(name, rules.offset(now), region),
    /^Etc\/GMT[+-][1-9]/i.test(name) &&
      `${name} is ${fixedZone(rules.offset(now)).name}: in these names the sign is reversed.`,
    await outdatedNotice(name, now),
  ];
  return { name, rules, notices: notices.flatMap((notice) => notice || []) };
}

export const fixedNotice = (name: string, minutes: number, place: string): string =>
  `${name} is read as the fixed offset ${fixedZone(minutes).name}. For a place whose clocks change, name it, such as ${place}.`;

/** Twice a month, in minutes. */
export const offsetsThroughYear = (zone: string, now: Instant): number[] =>
  Array.from({ length: 24 }, (_, step) => IANAZone.create(zone).offset(now + step * 15 * DAY));

/** The rules come from Node and the names from a package. Where the two disagree, a country has changed its clocks. */
async function outdatedNotice(name: string, now: Instant): Promise<string | undefined> {
  const facts = /^(?!Etc).+\//.test(name) ? factsOf((await loadNames()).ZONES, name) : undefined;
  if (!facts) return undefined;
  const offsets = offsetsThroughYear(name, now);
  const changesClocks = new Set(offsets).size > 1;
  if (Math.min(...offsets) === facts.rawOffsetInMinutes && changesClocks === Boolean(facts.dstAbbreviation))
    return undefined;
  const other = `${fixedZone(facts.rawOffsetInMinutes).name} ${facts.dstAbbreviation ? 'with daylight saving' : 'all year'}`;
  return `The rules of ${name} have changed lately, and this Node's may be out of date: another source gives ${other}. Use the newest Node, or that offset.`;
}

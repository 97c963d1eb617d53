// Where offsets come from. Node's copy of the tz database is as old as that Node, so the server ships its own
// and uses whichever is the newer release. The rest of the code only sees a luxon Zone.
import { IANAZone, type Zone } from 'luxon';
import moment, { type MomentZone } from 'moment-timezone';
import { DAY, type Instant } from '../clock.ts';
import { OffsetZone } from './offset-zone.ts';

export interface TzDatabase {
  /** The release, such as 2026f. */
  version: string;
  source: 'bundled' | 'node';
  /** The rules of an IANA zone, named in any case. An unknown name gives a zone that is not `isValid`. */
  zone(name: string): Zone;
  /** The name in its proper case. */
  spelling(name: string): string;
}

export function tzDatabase(nodeVersion = process.versions.tz ?? ''): TzDatabase {
  const { tz } = moment;
  // The package looks names up in a plain object, so "constructor" must not reach it.
  const find = (name: string) => (name.toLowerCase() in Object.prototype ? null : tz.zone(name));
  const usesNode = nodeVersion > tz.dataVersion;
  return {
    version: usesNode ? nodeVersion : tz.dataVersion,
    source: usesNode ? 'node' : 'bundled',
    spelling: (name) => find(name)?.name ?? name,
    zone(name) {
      const data = usesNode ? null : find(name);
      return data ? bundledZone(data) : IANAZone.create(name);
    },
  };
}

/** The data lists clock changes up to 2499. The calendar repeats every 400 years, weekdays included. */
const END_OF_DATA = Date.UTC(2499, 0, 1);
const CALENDAR_CYCLE = 146_097 * DAY;

const withinData = (instant: Instant): Instant =>
  instant - Math.max(0, Math.ceil((instant - END_OF_DATA) / CALENDAR_CYCLE)) * CALENDAR_CYCLE;

/** The data counts minutes west of UTC. */
const bundledZone = (data: MomentZone): Zone =>
  new OffsetZone(
    data.name,
    (instant) => 0 - data.utcOffset(withinData(instant)),
    (instant) => data.abbr(withinData(instant)),
  );

// Where offsets come from. Node's copy of the tz database is as old as that Node, so the server ships its own
// and uses whichever is the newer release. The rest of the code only sees a luxon Zone.
import { IANAZone, type Zone } from 'luxon';
import { DAY, type Instant } from '../clock.ts';
import { OffsetZone } from './offset-zone.ts';
import { PACKED_VERSION, type PackedZone, packedZone } from './packed-zones.ts';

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
  const usesNode = nodeVersion > PACKED_VERSION;
  return {
    version: usesNode ? nodeVersion : PACKED_VERSION,
    source: usesNode ? 'node' : 'bundled',
    spelling: (name) => packedZone(name)?.name ?? name,
    zone(name) {
      const data = usesNode ? null : packedZone(name);
      return data ? bundledZone(data) : IANAZone.create(name);
    },
  };
}

/** The data lists clock changes up to 2499. The calendar repeats every 400 years, weekdays included. */
const END_OF_DATA = Date.UTC(2499, 0, 1);
const CALENDAR_CYCLE = 146_097 * DAY;

const withinData = (instant: Instant): Instant =>
  instant - Math.max(0, Math.ceil((instant - END_OF_DATA) / CALENDAR_CYCLE)) * CALENDAR_CYCLE;

const bundledZone = (data: PackedZone): Zone =>
  new OffsetZone(
    data.name,
    (instant) => data.at(withinData(instant)).offset,
    (instant) => data.at(withinData(instant)).abbreviation,
  );

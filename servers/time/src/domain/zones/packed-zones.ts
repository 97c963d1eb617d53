// Reads moment-timezone's copy of the tz database. Its own reader indexes every zone when it is imported and unpacks
// a zone up to the year 2499 at once, which would slow the start and the first call.
// https://momentjs.com/timezone/docs/#/data-formats/packed-format/
import data from 'moment-timezone/data/packed/latest.json' with { type: 'json' };
import { type Instant, MINUTE } from '../clock.ts';

export const PACKED_VERSION: string = data.version;

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWX';

function fromBase60(text: string): number {
  const point = text.indexOf('.');
  let value = 0;
  for (const digit of text.replace(/[-.]/g, '')) value = value * 60 + DIGITS.indexOf(digit);
  return (text.startsWith('-') ? -value : value) / 60 ** (point < 0 ? 0 : text.length - point - 1);
}

export interface PackedZone {
  name: string;
  /** The offset in minutes east of UTC, and its abbreviation. */
  at(instant: Instant): { offset: number; abbreviation: string };
}

function unpack(packed: string, name: string): PackedZone {
  const [, abbreviations = '', offsets = '', kindOfPeriod = '', lengths = ''] = packed.split('|');
  const kinds = offsets.split(' ').map((west, index) => ({
    offset: 0 - fromBase60(west),
    abbreviation: abbreviations.split(' ')[index] ?? '',
  }));
  const minutes = lengths.split(' ');
  /** When each period ends, as far as anyone has asked. */
  const ends: Instant[] = [];
  return {
    name,
    at(instant) {
      while (ends.length < kindOfPeriod.length - 1 && (ends.at(-1) ?? instant) <= instant)
        ends.push(Math.round((ends.at(-1) ?? 0) + fromBase60(minutes[ends.length] ?? '') * MINUTE));
      let [period, above] = [0, ends.length];
      while (period < above) {
        const middle = (period + above) >> 1;
        if ((ends[middle] as Instant) <= instant) period = middle + 1;
        else above = middle;
      }
      return kinds[DIGITS.indexOf(kindOfPeriod.charAt(period))] as (typeof kinds)[number];
    },
  };
}

const keyOf = (name: string): string => name.toLowerCase().replaceAll('/', '_');
const nameOf = (packed: string): string => packed.slice(0, packed.indexOf('|'));

const rules = new Map(data.zones.map((packed) => [nameOf(packed), packed]));
/** By the key of each name. A link is `target|alias`. */
const entries = new Map<string, { name: string; target: string; zone?: PackedZone }>();
for (const name of rules.keys()) entries.set(keyOf(name), { name, target: name });
for (const [target = '', name = ''] of data.links.map((link) => link.split('|')))
  entries.set(keyOf(name), { name, target });

/** A zone by any of its names, in any case. */
export function packedZone(name: string): PackedZone | undefined {
  const entry = entries.get(keyOf(name));
  if (entry) entry.zone ??= unpack(rules.get(entry.target) ?? '', entry.name);
  return entry?.zone;
}

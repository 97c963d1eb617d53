// A zone that an iCalendar file defines for itself: https://www.rfc-editor.org/rfc/rfc5545#section-3.6.5
import { excerpt } from '@plumbline-mcp/kit';
import { DateTime, type Zone } from 'luxon';
import { type Instant, MINUTE, WALL, wallTimeOf } from '../clock.ts';
import { queryError } from '../errors.ts';
import { parseOffset } from '../parse-time.ts';
import { OffsetZone } from '../zones/offset-zone.ts';
import { findProperty, type Property, valuesOf } from './icalendar.ts';
import { parseRrule } from './parse-rrule.ts';

const WEEKDAYS = ['MO', 'TU', 'WE', 'TH', 'FR', 'SA', 'SU'];
const ZONE_RULE_PART = /^(FREQ=YEARLY|INTERVAL=1|BYMONTH=\d+|(BYDAY|BYMONTHDAY|UNTIL|WKST)=.*)$/;

/** Standard or summer time, with offsets in milliseconds. */
interface Observance {
  from: number;
  to: number;
  first: Instant;
  /** When it last began, as of `instant`. */
  lastOnset(instant: Instant): Instant;
}

/** `components` are the STANDARD and DAYLIGHT parts of a VTIMEZONE. */
export function definedZone(name: string, components: Property[][]): Zone {
  const unreadable = () =>
    queryError(
      `The file's definition of the zone "${excerpt(name)}" is not one of yearly clock changes. Put an IANA name in its TZID.`,
    );
  const observances = components
    .map((properties) => observanceOf(properties, unreadable))
    .sort((a, b) => a.first - b.first);
  return new OffsetZone(name, (instant) => {
    const onsets = observances.map((observance) => observance.lastOnset(instant));
    const latest = Math.max(...onsets);
    const offset = latest === -Infinity ? observances[0]?.from : observances[onsets.indexOf(latest)]?.to;
    return (offset ?? 0) / MINUTE;
  });
}

function observanceOf(properties: Property[], unreadable: () => Error): Observance {
  const [from, to] = ['TZOFFSETFROM', 'TZOFFSETTO'].map((name) => {
    const [, minutes = '', sign, seconds = 0] =
      /^(([+-])\d{4})(\d\d)?$/.exec(findProperty(properties, name)?.value ?? '') ?? [];
    return (parseOffset(minutes) ?? Number.NaN) + Number(`${sign}${seconds}`) * 1000;
  }) as [number, number];
  const instantOf = (text: string) =>
    DateTime.fromISO(text, WALL).toMillis() - (text.endsWith('Z') ? 0 : from);
  const listed = [...valuesOf(properties, 'DTSTART'), ...valuesOf(properties, 'RDATE')].map(instantOf);
  const [first = Number.NaN] = listed;
  const rrule = findProperty(properties, 'RRULE');
  const parts = rrule && parseRrule(rrule.value);
  const isYearly = [...(parts ?? [])].every((part) => ZONE_RULE_PART.test(part.join('=')));
  if (!isYearly || [first, to, ...listed].some(Number.isNaN)) throw unreadable();

  const start = wallTimeOf(first + from);
  const until = parts?.has('UNTIL') ? instantOf(parts.get('UNTIL') ?? '') : Infinity;
  const byYear = new Map<number, Instant[]>();
  const onsetsIn = (year: number): Instant[] => {
    if (parts && !byYear.has(year))
      byYear.set(
        year,
        datesIn(year, start, parts).map((date) => date.toMillis() - from),
      );
    return (byYear.get(year) ?? []).filter((onset) => onset >= first && onset <= until);
  };
  const lastOnset = (instant: Instant): Instant => {
    const { year } = wallTimeOf(Math.min(instant, until) + from);
    return Math.max(...[...listed, ...onsetsIn(year - 1), ...onsetsIn(year)].filter((at) => at <= instant));
  };
  return { from, to, first, lastOnset };
}

/** A zone needs its offsets at once, so these simple rules are not sent to a worker. */
function datesIn(year: number, start: DateTime, parts: Map<string, string>): DateTime[] {
  const month = start.set({ year, month: Number(parts.get('BYMONTH') ?? start.month), day: 1 });
  const length = month.daysInMonth ?? 0;
  const weekdays = parts.get('BYDAY')?.replaceAll('+', '').split(',');
  const days = parts.get('BYMONTHDAY')?.split(',').map(Number) ?? (weekdays ? undefined : [start.day]);
  const matches = (day: number): boolean => {
    const ordinals = ['', Math.ceil(day / 7), -Math.ceil((length - day + 1) / 7)];
    const weekday = WEEKDAYS[(month.weekday + day - 2) % 7];
    return (
      (!days || days.includes(day) || days.includes(day - length - 1)) &&
      (!weekdays || ordinals.some((ordinal) => weekdays.includes(`${ordinal}${weekday}`)))
    );
  };
  return Array.from({ length }, (_, index) => index + 1)
    .filter(matches)
    .map((day) => month.set({ day }));
}

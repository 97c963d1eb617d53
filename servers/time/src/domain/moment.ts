import type { Zone } from 'luxon';
import * as z from 'zod';
import { DAY, HOUR, type Instant, offsetAt, wallTimeAt, wallTimeOf } from './clock.ts';

/** A zone with the name that results give it. */
export interface NamedZone {
  name: string;
  rules: Zone;
  /** For a fixed offset such as PST, the place whose clocks people mean by it all year. */
  place?: NamedZone | undefined;
}

export const momentSchema = z.object({
  timezone: z.string(),
  datetime: z.string(),
  day_of_week: z.string(),
  is_dst: z.boolean(),
  iso_week: z.string(),
  unix_time: z.number(),
});

export type Moment = z.infer<typeof momentSchema>;

export function toMoment(instant: Instant, { name, rules }: NamedZone): Moment {
  const wall = wallTimeAt(rules, instant);
  return {
    timezone: name,
    datetime: formatInstant(instant, rules),
    day_of_week: wall.toFormat('cccc'),
    is_dst: isDaylightSaving(rules, instant),
    iso_week: wall.toFormat("kkkk-'W'WW"),
    unix_time: Math.floor(instant / 1000),
  };
}

/** Such as 2026-12-25T09:00:00-05:00. */
export function formatInstant(instant: Instant, zone: Zone): string {
  const offset = offsetAt(zone, instant);
  return wallTimeOf(instant + offset).toFormat("yyyy-MM-dd'T'HH:mm:ss") + formatOffset(offset);
}

/** Seconds appear only for the local mean times that came before zones. */
export function formatOffset(milliseconds: number): string {
  const size = wallTimeOf(Math.abs(milliseconds));
  return (milliseconds < 0 ? '-' : '+') + size.toFormat(size.second === 0 ? 'HH:mm' : 'HH:mm:ss');
}

/** Such as +5.0h or -5.75h. */
export function formatHours(milliseconds: number): string {
  const hours = Number((Math.abs(milliseconds) / HOUR).toFixed(2));
  return `${milliseconds < 0 ? '-' : '+'}${Number.isInteger(hours) ? hours.toFixed(1) : hours}h`;
}

/** Neither source has the flag. It is true for a name like PDT, or if clocks were behind this within a year and will be again. */
function isDaylightSaving(zone: Zone, instant: Instant): boolean {
  if (zone.offsetName(instant, { format: 'short', locale: 'en-US' })?.endsWith('DT')) return true;
  const offset = zone.offset(instant);
  const isEverBehind = (direction: number): boolean =>
    Array.from({ length: 14 }, (_, step) => instant + direction * (step + 1) * 26 * DAY).some(
      (other) => zone.offset(other) < offset,
    );
  return isEverBehind(-1) && isEverBehind(1);
}

/** The place that people mean by `zone`, if its clocks differ from that offset at `instant`. */
export const placeMeant = ({ rules, place }: NamedZone, instant: Instant): NamedZone | undefined =>
  place && place.rules.offset(instant) !== rules.offset(instant) ? place : undefined;

import type { Zone } from 'luxon';
import { DAY, type Instant, LATEST } from './clock.ts';

/** No zone has changed its offset and changed it back within this time. */
const STEP = 3 * DAY;

/** A zone that has no change this far ahead has none planned. */
const HORIZON = 3 * 366 * DAY;

const BEFORE_ALL_ZONES = Date.UTC(1844, 0, 1);

/** The instants after `after` at which the zone's offset changes. A luxon Zone only gives offsets, so they are searched for. */
export function* clockChanges(zone: Zone, after: Instant, now: Instant): Generator<Instant> {
  let position = Math.max(Math.floor(after / 1000) * 1000, BEFORE_ALL_ZONES);
  let offset = zone.offset(position);
  let lastChange = position;
  while (position < Math.min(Math.max(lastChange, now) + HORIZON, LATEST)) {
    if (zone.offset(position + STEP) === offset) {
      position += STEP;
      continue;
    }
    position = firstSecondWithout(zone, offset, position, position + STEP);
    offset = zone.offset(position);
    lastChange = position;
    yield position;
  }
}

function firstSecondWithout(zone: Zone, offset: number, from: Instant, to: Instant): Instant {
  let [before, after] = [from, to];
  while (after - before > 1000) {
    const middle = before + Math.floor((after - before) / 2000) * 1000;
    if (zone.offset(middle) === offset) before = middle;
    else after = middle;
  }
  return after;
}

// What the properties of an iCalendar event do to its dates. Each is applied or refused, and none is passed over.
import { type Instant, wallTimeAt } from '../clock.ts';
import { queryError } from '../errors.ts';
import type { Interpreter } from '../interpreter.ts';
import type { NamedZone } from '../moment.ts';
import { findZoneIfAny } from '../zones/find.ts';
import { offsetsThroughYear } from '../zones/named-zone.ts';
import { definedZone } from './defined-zone.ts';
import { type CalendarEvent, findProperty, type Property, parseEvent, valuesOf } from './icalendar.ts';
import { type Request, readRrule, type Series, startSeries } from './series.ts';

const DATE = /^\d{8}$/;

const isCancelled = (properties: Property[]) =>
  findProperty(properties, 'STATUS')?.value.toUpperCase() === 'CANCELLED';

export async function readEvent(request: Request, interpreter: Interpreter): Promise<Series> {
  const event = parseEvent(request.rule);
  const { calendar, properties, overrides } = event;
  const zoneNamed = zonesOf(event, interpreter);
  const first = findProperty(properties, 'DTSTART') ?? findProperty(properties, 'DUE');
  const isAllDay = DATE.test(first?.value ?? '');
  // Google Calendar names the zone of the times that have none, or are in UTC, once for the file.
  const fileZone = isAllDay ? undefined : findProperty(calendar, 'X-WR-TIMEZONE')?.value;
  const isUtc = /z$/i.test(first?.value ?? '');
  const zone = await zoneNamed(isUtc ? (fileZone ?? 'UTC') : (first?.tzid ?? fileZone ?? request.timezone));
  const series = await startSeries(first?.value ?? request.start, zone, interpreter);
  if (first && request.start) interpreter.note('The rule has a DTSTART, which is used instead of start.');
  if (isCancelled(properties) || /^cancel$/i.test(findProperty(calendar, 'METHOD')?.value ?? '')) {
    interpreter.note('The event is cancelled, so it has no occurrences.');
    return series;
  }

  const [end] = await instantsIn(properties, 'DTEND').catch(() => []);
  if (end !== undefined && end < series.start.instant)
    interpreter.note(
      'DTEND is before DTSTART. The times are those of DTSTART; check that the two are not swapped.',
    );

  const wallOf = (instant: Instant) => wallTimeAt(series.zone.rules, instant);
  /** A date alone has the series' time of day, and a period counts by its start. */
  async function instantsIn(component: Property[], name: string): Promise<Instant[]> {
    const instants: Instant[] = [];
    for (const property of component) {
      for (const value of valuesOf([property], name)) {
        // Outlook names a day of an all-day event by its midnight in the organizer's zone.
        const isDay = DATE.test(value) || (isAllDay && name !== 'DTSTART' && /^\d{8}T000000Z?$/.test(value));
        const text = isDay ? value.slice(0, 8) + series.start.wall.toFormat("'T'HHmmss") : value;
        const written = property.tzid && !isDay ? await zoneNamed(property.tzid) : series.zone;
        instants.push((await interpreter.time(text, written)).instant);
      }
    }
    return instants;
  }

  const excluded = new Set(await instantsIn(properties, 'EXDATE'));
  const excludedDays = new Set(valuesOf(properties, 'EXDATE').filter((value) => DATE.test(value)));
  const isDeleted = (instant: Instant) =>
    excluded.has(instant) ||
    (excludedDays.size > 0 && excludedDays.has(wallOf(instant).toFormat('yyyyMMdd')));
  // Of two versions of one occurrence, the later in SEQUENCE holds.
  const replaced = new Map<Instant, Property[]>();
  for (const override of overrides)
    for (const original of await instantsIn(override, 'RECURRENCE-ID')) replaced.set(original, override);
  for (const [original, override] of [...replaced].sort(([a], [b]) => a - b)) {
    const [instant = original] = await instantsIn(override, 'DTSTART');
    if (!isCancelled(override) && !isDeleted(original)) series.moved.push(instant);
    const range = findProperty(override, 'RECURRENCE-ID')?.range;
    if (range === undefined) continue;
    if (range !== 'THISANDFUTURE')
      throw queryError('RANGE can only be THISANDFUTURE. Give each earlier date its own RECURRENCE-ID.');
    const shift = wallOf(instant).toMillis() - wallOf(original).toMillis();
    series.ranges.push({ from: original, shift: isCancelled(override) ? undefined : shift });
  }

  const rrule = findProperty(properties, 'RRULE');
  const rule = rrule && (await readRrule(rrule.value, series.zone, interpreter));
  const isOver = rule !== undefined && rule.until < series.start.instant;
  if (isOver) interpreter.note('UNTIL is before the start, so the rule gives no occurrence.');
  // In a calendar, DTSTART is the first occurrence even if the rule does not give it. In pasted lines it is a bound.
  const includesStart = !rrule || (event.isComponent && first !== undefined && !isOver);
  return {
    ...series,
    ...rule,
    includesStart,
    added: [...(includesStart ? [series.start.instant] : []), ...(await instantsIn(properties, 'RDATE'))],
    isExcluded: (instant) => replaced.has(instant) || isDeleted(instant),
  };
}

/** The file's definition of a zone holds, unless the tz database, which also has its history, knows the same zone. */
function zonesOf({ zones }: CalendarEvent, interpreter: Interpreter) {
  const found = new Map<string | undefined, Promise<NamedZone>>();
  async function find(name: string | undefined): Promise<NamedZone> {
    const definition = zones.get(name ?? '');
    if (!name || !definition) return interpreter.zone(name);
    const known = await findZoneIfAny(name, interpreter.now).catch(() => undefined);
    if (known?.name === name && name.includes('/')) return known;
    const rules = definedZone(name, definition);
    const [ours, theirs] = [known?.rules ?? rules, rules].map((zone) =>
      String(offsetsThroughYear(zone, interpreter.now)),
    );
    return known && ours === theirs ? { name: known.name, rules: known.rules } : { name, rules };
  }
  return (name: string | undefined): Promise<NamedZone> => {
    const zone = found.get(name) ?? find(name);
    found.set(name, zone);
    return zone;
  };
}

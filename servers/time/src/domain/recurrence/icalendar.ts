// Reads iCalendar text, from a few pasted lines to a whole .ics file: https://www.rfc-editor.org/rfc/rfc5545#section-3.1
import { queryError } from '../errors.ts';

export interface Property {
  name: string;
  tzid: string | undefined;
  range: string | undefined;
  value: string;
}

interface Component {
  name: string;
  properties: Property[];
  children: Component[];
}

export interface CalendarEvent {
  /** The properties of the file itself. */
  calendar: Property[];
  /** The STANDARD and DAYLIGHT parts of each VTIMEZONE, by its TZID. */
  zones: Map<string, Property[][]>;
  /** Whether it stands between BEGIN and END, as opposed to a few pasted lines. */
  isComponent: boolean;
  properties: Property[];
  /** Components with a RECURRENCE-ID, each of which moves or cancels one occurrence, in the order of SEQUENCE. */
  overrides: Property[][];
}

const CONTENT_LINE = /^([a-z-]+)((?:;(?:"[^"]*"|[^":;])*)*):(.*)$/i;
/** Pasted text is often indented, and that is not a folded line. */
const INDENTED = /^[ \t]+(?=(?:BEGIN|END|DTSTART|DTEND|RRULE|RDATE|EXDATE|EXRULE|RECURRENCE-ID)[:;])/gim;
const ON_SAME_LINE =
  /(?<=^(?:DTSTART|RRULE|RDATE|EXDATE|FREQ).*)(?: |\\r\\n|\\n)(?=(?:DTSTART|RRULE|RDATE|EXDATE)[:;])/gim;

export const isCalendarText = (text: string): boolean =>
  /\b(BEGIN|DTSTART|EXDATE|RDATE|EXRULE)[:;]/i.test(text);

export const findProperty = (properties: Property[], name: string): Property | undefined =>
  properties.find((property) => property.name === name);

/** The items of all properties of one name. A period counts by its start. */
export const valuesOf = (properties: Property[], name: string): string[] =>
  properties
    .flatMap((property) => (property.name === name ? property.value.split(',') : []))
    .map((item) => item.trim().replace(/\/.*/, ''))
    .filter(Boolean);

export function parseEvent(text: string): CalendarEvent {
  const components = componentsOf(text);
  const named = (pattern: RegExp) => components.filter(({ name }) => pattern.test(name));
  const has = ({ properties }: Component, ...names: string[]) =>
    names.some((name) => findProperty(properties, name));
  const valueIn = ({ properties }: Component, name: string) => findProperty(properties, name)?.value;
  const dated = named(/^(?!STANDARD$|DAYLIGHT$)/)
    .filter((component) => has(component, 'DTSTART', 'DUE', 'RRULE', 'RECURRENCE-ID'))
    .sort((a, b) => Number(valueIn(a, 'SEQUENCE') ?? 0) - Number(valueIn(b, 'SEQUENCE') ?? 0));
  const overrides = dated.filter((component) => has(component, 'RECURRENCE-ID'));
  const masters = dated.filter((component) => !overrides.includes(component));
  const event = masters.at(-1);
  if (!event) throw queryError('The text has no event with a DTSTART or RRULE line. Paste the whole event.');
  // Components with one UID are versions of one event.
  const events = new Set(
    [...masters, ...overrides.filter((one) => has(one, 'UID') && has(event, 'UID'))].map(
      (one) => valueIn(one, 'UID') ?? one,
    ),
  );
  if (events.size > 1) throw queryError(`The text has ${events.size} events. Pass one at a time.`);
  const { properties } = event;
  if (
    has(event, 'EXRULE') ||
    new Set(properties.flatMap(({ name, value }) => (name === 'RRULE' ? value : []))).size > 1
  ) {
    throw queryError('An event may have one RRULE and no EXRULE. List each rule by itself, or use EXDATE.');
  }
  const ownRule = overrides.some(
    (one) =>
      has(one, 'RDATE', 'EXRULE') || (has(one, 'RRULE') && valueIn(one, 'RRULE') !== valueIn(event, 'RRULE')),
  );
  if (ownRule)
    throw queryError('A RECURRENCE-ID has a rule of its own. Pass it as an event, without that line.');
  const calendar = named(/^VCALENDAR$/).flatMap((component) => component.properties);
  if (!/^gregorian$/i.test(findProperty(calendar, 'CALSCALE')?.value ?? 'gregorian'))
    throw queryError('Only the Gregorian calendar is read. Export the event with CALSCALE:GREGORIAN.');
  const zones = named(/^VTIMEZONE$/)
    .filter(({ children }) => children.length > 0)
    .map(
      (zone) =>
        [
          valueIn(zone, 'TZID')?.replaceAll(/\\(?=[,;])|"/g, '') ?? '',
          zone.children.map((part) => part.properties),
        ] as const,
    );
  return {
    calendar,
    zones: new Map(zones),
    isComponent: event.name !== '',
    properties,
    overrides: overrides.map((one) => one.properties),
  };
}

/** All components, after one with no name for the lines outside them. */
function componentsOf(text: string): Component[] {
  const unfolded = text
    .trim()
    .replaceAll(INDENTED, '')
    .replaceAll(/(\r\n?|\n)[ \t]/g, '');
  const components: Component[] = [{ name: '', properties: [], children: [] }];
  const open = [...components];
  for (const line of unfolded.split(/[\r\n]+/).flatMap((line) => line.split(ON_SAME_LINE))) {
    const [, key = '', parameters = '', value = ''] =
      CONTENT_LINE.exec(line.trim().replace(/^(?=[a-z]+=)/i, 'RRULE:')) ?? [];
    const name = key.toUpperCase();
    const parameter = (pattern: RegExp) => pattern.exec(parameters)?.[1]?.replaceAll(/\\(?=[,;])|"/g, '');
    if (name === 'BEGIN') {
      const component = { name: value.toUpperCase(), properties: [], children: [] };
      open.at(-1)?.children.push(component);
      open.push(component);
      components.push(component);
    } else if (name === 'END') open.pop();
    else if (name) {
      const [tzid, range] = [
        parameter(/;TZID=("[^"]*"|[^;]*)/i),
        parameter(/;RANGE=([^;]*)/i)?.toUpperCase(),
      ];
      open.at(-1)?.properties.push({ name, tzid, range, value });
    } else if (/^\s*(DTSTART|RRULE|RDATE|EXDATE|EXRULE|RECURRENCE-ID)/i.test(line)) {
      throw queryError(
        'A calendar line has no colon before its value. Write it like EXDATE:20270315T090000.',
      );
    }
  }
  return components;
}

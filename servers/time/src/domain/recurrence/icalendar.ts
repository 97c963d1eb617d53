// Reads iCalendar text, from a few pasted lines to a whole .ics file: https://www.rfc-editor.org/rfc/rfc5545#section-3.1
import { queryError } from '../errors.ts';

export interface Property {
  name: string;
  tzid: string | undefined;
  value: string;
}

export interface CalendarEvent {
  properties: Property[];
  /** Components with a RECURRENCE-ID, each of which moves or cancels one occurrence. */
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

export function parseEvent(text: string): CalendarEvent {
  const components = componentsOf(text).filter((properties) =>
    ['DTSTART', 'RRULE'].some((name) => findProperty(properties, name)),
  );
  const overrides = components.filter((properties) => findProperty(properties, 'RECURRENCE-ID'));
  const [properties, ...others] = components.filter((properties) => !overrides.includes(properties));
  if (!properties)
    throw queryError('The text has no event with a DTSTART or RRULE line. Paste the whole event.');
  if (others.length > 0) throw queryError(`The text has ${others.length + 1} events. Pass one at a time.`);
  if (findProperty(properties, 'EXRULE') || properties.filter(({ name }) => name === 'RRULE').length > 1) {
    throw queryError('An event may have one RRULE and no EXRULE. List each rule by itself, or use EXDATE.');
  }
  return { properties, overrides };
}

/** The properties of each component. Time zone definitions are left out: they have a DTSTART and RRULE of their own. */
function componentsOf(text: string): Property[][] {
  const unfolded = text
    .trim()
    .replaceAll(INDENTED, '')
    .replaceAll(/\r?\n[ \t]/g, '');
  const components: Property[][] = [[]];
  const open = [...components];
  for (const line of unfolded.split(/[\r\n]+/).flatMap((line) => line.split(ON_SAME_LINE))) {
    const [, key = '', parameters = '', value = ''] =
      CONTENT_LINE.exec(line.trim().replace(/^(?=[a-z]+=)/i, 'RRULE:')) ?? [];
    const name = key.toUpperCase();
    if (name === 'BEGIN') {
      const component: Property[] = [];
      open.push(component);
      if (!/^(STANDARD|DAYLIGHT)$/i.test(value)) components.push(component);
    } else if (name === 'END') open.pop();
    else if (name)
      open
        .at(-1)
        ?.push({ name, tzid: /;TZID=("[^"]*"|[^;]*)/i.exec(parameters)?.[1]?.replaceAll('"', ''), value });
    else if (/^\s*(DTSTART|RRULE|RDATE|EXDATE)/i.test(line)) {
      throw queryError(
        'A calendar line has no colon before its value. Write it like EXDATE:20270315T090000.',
      );
    }
  }
  return components;
}

import { excerpt } from '@plumbline-mcp/kit';
import { type Instant, LATEST, wallTimeAt } from '../clock.ts';
import { queryError } from '../errors.ts';
import type { Interpreter, Time } from '../interpreter.ts';
import type { NamedZone } from '../moment.ts';
import { findProperty, isCalendarText, type Property, parseEvent } from './icalendar.ts';
import type { Job } from './job.ts';
import { parseRrule } from './parse-rrule.ts';

/** A repeating event, whichever way it was written. */
export interface Series {
  /** An event may have only a list of dates. */
  rule?: Pick<Job, 'syntax' | 'expression'>;
  start: Time;
  /** The zone whose clocks the rule follows. */
  zone: NamedZone;
  until: Instant;
  added: Instant[];
  excluded: Set<Instant>;
}

interface Request {
  rule: string;
  start?: string | undefined;
  timezone?: string | undefined;
}

const CRON = /^(?:(?:CRON_)?TZ=(\S+)\s+)?(@[a-z]+|[\d*][^=;]*)$/i;

/** Reads an RRULE, an iCalendar event or a cron expression. */
export async function readSeries(request: Request, interpreter: Interpreter): Promise<Series> {
  if (isCalendarText(request.rule)) return readEvent(request, interpreter);
  const [, cronZone, cron] = CRON.exec(request.rule.trim()) ?? [];
  const series = await startSeries(request.start, cronZone ?? request.timezone, interpreter);
  if (cron) return { ...series, rule: readCron(cron, interpreter) };
  return { ...series, ...(await readRrule(request.rule, series.zone, interpreter)) };
}

async function startSeries(time: string | undefined, timezone: string | undefined, interpreter: Interpreter) {
  const given = await interpreter.zone(timezone);
  const start = await interpreter.time(time, given, { preferWrittenZone: true });
  return { start, zone: start.zone, until: LATEST, added: [], excluded: new Set() } as Series;
}

async function readRrule(text: string, zone: NamedZone, interpreter: Interpreter) {
  const parts = parseRrule(text);
  const last = parts.get('UNTIL')?.replace(/^\d{8}$/, '$&T235959');
  parts.delete('UNTIL');
  const expression = [...parts].map((part) => part.join('=')).join(';');
  const until = last ? (await interpreter.time(last, zone)).instant : LATEST;
  return { rule: { syntax: 'rrule', expression } as const, until };
}

function readCron(expression: string, interpreter: Interpreter): Series['rule'] {
  const fields = expression.split(/\s+/);
  // The library would fill in missing fields, and pick a random value for Jenkins's H.
  if (!expression.startsWith('@') && (fields.length < 5 || fields.length > 6 || /\bH\b/.test(expression))) {
    throw queryError(
      `Invalid cron expression "${excerpt(expression)}". Give minute, hour, day, month and weekday, as in 0 9 * * 1-5, with no year, H or command.`,
    );
  }
  if (fields.length === 6)
    interpreter.note('With six cron fields, the first is read as seconds. Weekday 0 is Sunday.');
  if (fields.length > 1 && [fields.at(-3), fields.at(-1)].every((field) => field !== '*' && field !== '?')) {
    interpreter.note(
      'Both a day of the month and a weekday are given, so a date that matches either one counts.',
    );
  }
  return { syntax: 'cron', expression };
}

async function readEvent(request: Request, interpreter: Interpreter): Promise<Series> {
  const { properties, overrides } = parseEvent(request.rule);
  const first = findProperty(properties, 'DTSTART');
  const timezone = first && /z$/i.test(first.value) ? 'UTC' : (first?.tzid ?? request.timezone);
  const series = await startSeries(first?.value ?? request.start, timezone, interpreter);
  if (first && request.start) interpreter.note('The rule has a DTSTART, which is used instead of start.');

  const timesOf = (component: Property[], name: string) => readTimes(component, name, series, interpreter);
  const excluded = await timesOf(properties, 'EXDATE');
  const rrule = findProperty(properties, 'RRULE');
  const added = [...(rrule ? [] : [series.start.instant]), ...(await timesOf(properties, 'RDATE'))];
  const moved: Instant[] = [];
  for (const override of overrides) {
    excluded.push(...(await timesOf(override, 'RECURRENCE-ID')));
    if (findProperty(override, 'STATUS')?.value !== 'CANCELLED')
      moved.push(...(await timesOf(override, 'DTSTART')));
  }
  return {
    ...series,
    ...(rrule && (await readRrule(rrule.value, series.zone, interpreter))),
    added: [...added.filter((instant) => !excluded.includes(instant)), ...moved],
    excluded: new Set(excluded),
  };
}

/** The instants in all properties of one name. A date alone has the series' time of day, and a period counts by its start. */
async function readTimes(properties: Property[], name: string, series: Series, interpreter: Interpreter) {
  const timeOfDay = wallTimeAt(series.zone.rules, series.start.instant).toFormat("'T'HHmmss");
  const instants: Instant[] = [];
  for (const { tzid, value } of properties.filter((property) => property.name === name)) {
    const zone = tzid ? await interpreter.zone(tzid) : series.zone;
    for (const item of value.split(',').filter(Boolean)) {
      const text = item
        .trim()
        .replace(/\/.*/, '')
        .replace(/^\d{8}$/, `$&${timeOfDay}`);
      instants.push((await interpreter.time(text, zone)).instant);
    }
  }
  return instants;
}

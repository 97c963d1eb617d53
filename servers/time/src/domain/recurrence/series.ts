import { excerpt } from '@plumbline-mcp/kit';
import { type Instant, LATEST } from '../clock.ts';
import { queryError } from '../errors.ts';
import type { Interpreter, Time } from '../interpreter.ts';
import type { NamedZone } from '../moment.ts';
import { type Job, matchesEitherDay } from './job.ts';
import { parseRrule } from './parse-rrule.ts';

/** A repeating event, whichever way it was written. */
export interface Series {
  /** An event may have only a list of dates. */
  rule?: Pick<Job, 'syntax' | 'expression'>;
  start: Time;
  /** The zone whose clocks the rule follows. */
  zone: NamedZone;
  until: Instant;
  includesStart?: boolean;
  added: Instant[];
  isExcluded(instant: Instant): boolean;
  /** The new times of single occurrences. */
  moved: Instant[];
  /** In order: from each on, wall times move by `shift` milliseconds, or are cancelled if there is none. */
  ranges: { from: Instant; shift: number | undefined }[];
}

export interface Request {
  rule: string;
  start?: string | undefined;
  timezone?: string | undefined;
}

const CRON = /^(?:(?:CRON_)?TZ=(\S+)\s+)?(@[a-z]+|[\d*][^=;]*)$/i;

/** Reads an RRULE or a cron expression. */
export async function readRule(request: Request, interpreter: Interpreter): Promise<Series> {
  const [, cronZone, cron] = CRON.exec(request.rule.trim()) ?? [];
  const series = await startSeries(
    request.start,
    await interpreter.zone(cronZone ?? request.timezone),
    interpreter,
  );
  if (cron) return { ...series, rule: readCron(cron, interpreter) };
  return { ...series, ...(await readRrule(request.rule, series.zone, interpreter)) };
}

export async function startSeries(
  time: string | undefined,
  zone: NamedZone,
  interpreter: Interpreter,
): Promise<Series> {
  const start = await interpreter.time(time, zone, { preferWrittenZone: true });
  return {
    start,
    zone: start.zone,
    until: LATEST,
    added: [],
    isExcluded: () => false,
    moved: [],
    ranges: [],
  };
}

export async function readRrule(text: string, zone: NamedZone, interpreter: Interpreter) {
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
  if (matchesEitherDay(fields)) {
    interpreter.note(
      'Both a day of the month and a weekday are given, so a date that matches either one counts.',
    );
  } else if (
    fields.length > 1 &&
    [fields.at(-3), fields.at(-1)].every((field) => !/^[*?]$/.test(field ?? ''))
  ) {
    interpreter.note(
      'A day field begins with *, so a date must match both, as in Vixie cron and cronie. Some schedulers take either.',
    );
  }
  return { syntax: 'cron', expression };
}

/** What a worker is asked for. Times are wall times in milliseconds, so the libraries never see a clock change. */
export interface Job {
  syntax: 'rrule' | 'cron';
  expression: string;
  start: number;
  /** Whether `start` is an occurrence whatever the rule says. The caller adds it. */
  includesStart?: boolean | undefined;
  after: number;
  until: number;
  limit: number;
}

export type JobResult = { times: number[] } | { error: string };

/** How many periods of an RRULE are tried for one occurrence before it counts as never coming. */
export const MAX_PERIODS = 20_000;

/** As in Vixie cron and cronie, a day field that begins with a star narrows the other. If neither does, they add up. */
export const matchesEitherDay = (fields: string[]): boolean =>
  fields.length > 1 && [fields.at(-3), fields.at(-1)].every((field) => !/^[*?]/.test(field ?? '*'));

/** What a worker is asked for. Times are wall times in milliseconds, so the libraries never see a clock change. */
export interface Job {
  syntax: 'rrule' | 'cron';
  expression: string;
  start: number;
  after: number;
  until: number;
  limit: number;
}

export type JobResult = { times: number[] } | { error: string };

/** How many periods of an RRULE are tried for one occurrence before it counts as never coming. */
export const MAX_PERIODS = 20_000;

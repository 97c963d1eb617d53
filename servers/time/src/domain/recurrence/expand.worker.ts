import { serveJobs } from '@plumbline-mcp/kit/worker';

import { DateTime } from 'luxon';
import { RRuleTemporal } from 'rrule-temporal';
import { cronTimes } from './cron.ts';
import { type Job, type JobResult, MAX_PERIODS } from './job.ts';

serveJobs((job: Job) => {
  const startedAt = performance.now();
  return { ...expand(job), milliseconds: performance.now() - startedAt };
});

function expand(job: Job): JobResult {
  const times: number[] = [];
  try {
    const all =
      job.syntax === 'cron' ? cronTimes(job.expression, Math.max(job.after, job.start - 1)) : rruleTimes(job);
    for (const time of all) {
      if (times.push(time) === job.limit || time > job.until) break;
    }
    return { times };
  } catch (error) {
    // The times so far may be all that the caller needs. If not, it asks again and gets the error.
    return times.length > 0 ? { times } : { error: (error as Error).message };
  }
}

function* rruleTimes(job: Job): Generator<number> {
  const endless = job.expression.replace(/COUNT=[^;]+;|;COUNT=[^;]+/, '');
  if (endless === job.expression) {
    const rule = compile(endless, job.start);
    for (let next = rule.next(new Date(job.after)); next; next = rule.next(next))
      yield next.epochMilliseconds;
    return;
  }
  // With COUNT, each search starts over from the first date. So find the batch's end without it, then search once.
  const batch = expand({ ...job, expression: endless });
  if ('error' in batch) throw new Error(batch.error);
  const end = (batch.times.at(-1) ?? job.after) + 1;
  // A start that is listed although the rule does not give it counts as one of COUNT.
  const isExtra =
    job.includesStart &&
    compile(endless, job.start).next(new Date(job.start - 1))?.epochMilliseconds !== job.start;
  const count = Number(/COUNT=([^;]+)/.exec(job.expression)?.[1]) - (isExtra ? 1 : 0);
  if (count === 0) return;
  const times = compile(`${endless};COUNT=${count}`, job.start).between(new Date(job.after), new Date(end));
  for (const time of times) yield time.epochMilliseconds;
}

function compile(expression: string, start: number) {
  const first = DateTime.fromMillis(start, { zone: 'utc', locale: 'en-US' }).toFormat("yyyyMMdd'T'HHmmss");
  return new RRuleTemporal({
    rruleString: `DTSTART:${first}Z\nRRULE:${expression}`,
    maxIterations: MAX_PERIODS,
    maxCandidateEvaluations: 200_000,
    strict: true,
  });
}

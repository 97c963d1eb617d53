// Those that may cost a client its connection come last.
import { setTimeout as sleep } from 'node:timers/promises';
import { WRONG_TYPE } from '../../faults/replies.ts';
import {
  type ClientUnderTest,
  complaintIn,
  delivers,
  type Evidence,
  failed,
  incomplete,
  type Judgement,
  listsTools,
  notExercised,
  passed,
  type Step,
  survives,
  withCode,
} from './step.ts';
import { SAYS_TIMEOUT } from './wording.ts';

const POLL_MS = 20;
/** How long the `timeout` step holds its answer back, and how long a cancellation may trail the client's report. */
const SILENCE_MS = 3000;
/** Longer than hosts put off a refresh, so that a listing that runs beside the check is seen to its end. */
const QUIET_MS = 400;
/** Far more than the rule on loops allows. */
const MAX_LOOPING_REQUESTS = 5000;

const unlessHttp = ({ client }: ClientUnderTest) => client.transport === 'stdio' && 'Needs HTTP.';

const spoiled = (name: 'not-json' | 'unknown-id' | 'duplicate'): Step => ({ name, fault: { name } });

/** Whether it stopped in time is the rule's to say. To stop with an error of its own is right here. */
function judgeLoop(evidence: Evidence): Judgement {
  if (SAYS_TIMEOUT.test(evidence.error) && evidence.outcomeOf('cursor-loop-followed') !== 'failed')
    return incomplete('Its time ran out in the loop, so it is not known whether it would have stopped.');
  const listed = listsTools(evidence);
  if (listed.outcome === 'failed' && !complaintIn(evidence)) return listed;
  return evidence.outcomeOf('cursor-loop-followed') === 'not-exercised'
    ? notExercised('The client never came to the last page.')
    : passed('It stopped.');
}

export const FAULT_STEPS: Step[] = [
  { name: 'slow', fault: { name: 'slow', ms: 200 } },
  { name: 'split', fault: { name: 'split', ms: 20 } },
  spoiled('not-json'),
  spoiled('unknown-id'),
  spoiled('duplicate'),
  {
    name: 'oversized',
    // In `_meta`, so that no model has to read it.
    run: async (attempt) => ({ ...withCode(attempt), _meta: { padding: 'x'.repeat(2 ** 20) } }),
    judge: survives,
  },
  {
    name: 'bad-schema',
    fault: { name: 'bad-schema' },
    unless: ({ client, isTextOnly }) =>
      (isTextOnly || !client.hasSent('tools/list') || String(client.revision) < '2025-06-18') &&
      'The client was given no output schema.',
    judge(evidence) {
      const isAccepted = !complaintIn(evidence) || (!evidence.error && evidence.result.includes(WRONG_TYPE));
      return isAccepted
        ? failed("It accepted structured content that does not fit the tool's outputSchema.")
        : passed('It rejected the result.');
    },
  },
  {
    name: 'timeout',
    timeoutMs: 500,
    async run(attempt, { signal }) {
      await sleep(SILENCE_MS, undefined, { signal }).catch(() => {});
      attempt.isCancelled = signal.aborted;
      return withCode(attempt);
    },
    async settle(attempt) {
      for (let waited = 0; attempt.isCancelled === undefined && waited < SILENCE_MS; waited += POLL_MS)
        await sleep(POLL_MS);
    },
    judge(evidence) {
      if (complaintIn(evidence))
        return evidence.isCancelled
          ? passed('It timed out, and cancelled the request.')
          : failed('It gave the call up, but did not cancel the request.');
      const delivery = delivers(evidence);
      return delivery.outcome === 'passed'
        ? notExercised('The client waited for the answer, longer than timeoutMs.')
        : delivery;
    },
  },
  { name: 'http-500', fault: { name: 'http-500' }, unless: unlessHttp, judge: survives },
  {
    name: 'http-429',
    fault: { name: 'http-429' },
    unless: unlessHttp,
    rule: 'retried-too-early',
    judge: survives,
  },
  {
    name: 'drop-stream',
    fault: { name: 'drop-stream' },
    // Some clients notice a broken stream only by their timeout.
    timeoutMs: 3000,
    unless: ({ canReconnect }) => !canReconnect && 'On stdio, only the check command has this step.',
    judge: survives,
  },
  {
    name: 'crash',
    fault: { name: 'crash' },
    unless: ({ client, canReconnect }) =>
      (client.transport !== 'stdio' || !canReconnect) && 'Needs stdio and the check command.',
    judge: survives,
  },
  {
    name: 'expired-session',
    rule: 'session-not-renewed',
    fault: { name: 'expired-session' },
    unless: ({ client }) => (client.transport !== 'http' || client.isModern) && 'Needs an HTTP session.',
    judge: survives,
  },
  {
    name: 'cursor-loop',
    rule: 'cursor-loop-followed',
    fault: { name: 'cursor-loop' },
    // Time for a hundred pages on a busy machine.
    timeoutMs: 25_000,
    request: () => ({ method: 'tools/list', params: {} }),
    // A model cannot make its host list the tools, but this may.
    begin: ({ peer }) => peer.listChanged('tools'),
    async settle(attempt) {
      for (let before = -1; before < attempt.requests && before < MAX_LOOPING_REQUESTS; await sleep(QUIET_MS))
        before = attempt.requests;
    },
    judge: judgeLoop,
  },
];

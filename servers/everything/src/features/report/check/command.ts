// The check command: serves, runs the client or waits for it, and prints the scorecard.
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@plumbline-mcp/kit';
import type { Service } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../../../dependencies.ts';
import { NOT_REACHED, type Report } from '../format.ts';
import { CHECK_PROMPT } from '../offers.ts';
import { printable, rowsWith, scorecardText } from '../scorecard.ts';
import type { WatchedWire } from '../wire.ts';
import { ClientProcess, fillIn } from './client-command.ts';
import { serveRelays } from './relay.ts';
import { SKIPPABLE } from './skip.ts';
import { failed, incomplete, type Judgement, notExercised, passed } from './step.ts';
import type { Walks } from './walks.ts';

const POLL_MS = 25;
/** A client that connected by itself gets this long to say goodbye. */
const FAREWELL_MS = 300;
/** A client that gets through no step in this many runs is not started again. */
const MAX_FRUITLESS_RUNS = 5;

interface Check {
  wire: WatchedWire;
  walks: Walks;
  service: Service<Dependencies>;
  url: string;
  /** The client's command line. Without one, the check waits for a client. */
  words: string[];
  timeoutSeconds: number;
}

/** Throws unless the client passed. */
export async function runCheck(check: Check): Promise<void> {
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.once(signal, () => interruption.abort(signal));
  const { signal } = interruption;
  await (check.words.length > 0 ? runClient : awaitClient)(check, signal);
  if (signal.aborted) process.stderr.write(`The check was ended by ${signal.reason}.\n`);

  const report = check.wire.finalReport();
  process.stdout.write(`${scorecardText(report)}\n`);
  if (report.verdict !== 'passed') throw new UserError(printable(adviceOn(report, check)));
}

function adviceOn({ scorecard = [], unfinished = [], clients }: Report, { walks }: Check): string {
  const names = rowsWith(scorecard, 'failed').flatMap(({ name }) => (SKIPPABLE.includes(name) ? name : []));
  if (names.length > 0 && walks.latest.hasBegun)
    return `To accept these failures, add --skip ${names.join(',')}`;
  if (unfinished.length > 0) return unfinished.join('\n');
  if (!clients.some(({ revision }) => revision))
    return 'No client connected. See what it printed, and check its address.';
  return walks.latest.hasBegun
    ? 'The client must take each step that next-check-step names until that says done, and then exit.'
    : 'No client began the check. It must call the tool next-check-step, and do what that says.';
}

async function awaitClient(check: Check, signal: AbortSignal): Promise<void> {
  const { url, walks, timeoutSeconds } = check;
  process.stderr.write(
    `Waiting for a client at ${url}\nIf a model drives it, give the model this prompt:\n\n${CHECK_PROMPT}\n\n`,
  );
  if (await waitFor(() => walks.latest.isFinished, check, signal)) await sleep(FAREWELL_MS);
  else if (!signal.aborted) walks.latest.interrupt(`was silent for ${timeoutSeconds} s`);
}

/** A client that exits or hangs fails that step, and is started again for the rest. */
async function runClient(check: Check, signal: AbortSignal): Promise<void> {
  const { wire, walks, service, url, words, timeoutSeconds } = check;
  const { latest: walk, journal } = walks;
  const isExitSkipped = wire.skipped.has('exit');
  const recordExit = (judgement: Judgement): void =>
    journal.add({ step: 'exit', ...(isExitSkipped ? notExercised('Left out by --skip.') : judgement) });
  recordExit(incomplete(NOT_REACHED));

  const isStdio = words.some((word) => word.includes('{command}'));
  const commandLine = fillIn(words, url, isStdio ? await serveRelays(wire, service) : undefined);
  for (let fruitless = 0; fruitless < MAX_FRUITLESS_RUNS; ) {
    const { answers } = walk;
    const client = await ClientProcess.start(commandLine);
    const hasEnded = await waitFor(() => client.ending !== undefined, check, signal);
    client.stop();
    wire.conversations.clientEnded();
    if (signal.aborted && walk.isFinished)
      recordExit(incomplete(`The client had not exited when ${signal.reason} ended the check.`));
    if (signal.aborted) return;
    if (walk.isFinished && client.ending === 'status 0')
      return recordExit(passed('It exited with status 0.'));

    const how = hasEnded ? `exited with ${client.ending}` : `was silent for ${timeoutSeconds} s`;
    process.stderr.write(`The client ${how}.\n`);
    if (walk.isFinished) return recordExit(failed(`After the last step, the client ${how}.`));
    if (!walk.interrupt(how))
      return journal.add({
        step: 'connection',
        ...incomplete(`The client ${how} before it asked for a step.`),
      });
    fruitless = walk.answers > answers ? 0 : fruitless + 1;
  }
}

/** False if the client stops taking steps first, or the user interrupts. */
async function waitFor(
  isDone: () => boolean,
  { walks, timeoutSeconds }: Check,
  signal: AbortSignal,
): Promise<boolean> {
  const progress = (): string => `${walks.journal.events.length} ${walks.latest.progress}`;
  let last = { progress: progress(), at: performance.now() };
  while (!isDone()) {
    if (progress() !== last.progress) last = { progress: progress(), at: performance.now() };
    if (signal.aborted || performance.now() - last.at > timeoutSeconds * 1000) return false;
    await sleep(POLL_MS);
  }
  return true;
}

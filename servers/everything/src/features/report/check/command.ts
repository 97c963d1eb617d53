// The check command: serves, runs the client or waits for it, and prints the scorecard.
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@plumbline-mcp/kit';
import type { Service } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../../../dependencies.ts';
import { CHECK_PROMPT } from '../offers.ts';
import { scorecardText } from '../scorecard.ts';
import type { WatchedWire } from '../wire.ts';
import { ClientProcess, fillIn } from './client-command.ts';
import { serveRelays } from './relay.ts';
import type { Walk } from './walk.ts';

const POLL_MS = 25;
/** A client that connected by itself gets this long to say goodbye. */
const FAREWELL_MS = 300;

interface Check {
  wire: WatchedWire;
  walk: Walk;
  service: Service<Dependencies>;
  url: string;
  /** The client's command line. Without one, the check waits for a client. */
  words: string[];
  timeoutSeconds: number;
}

/** Throws unless the client passed. */
export async function runCheck(check: Check): Promise<void> {
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interruption.abort());
  await (check.words.length > 0 ? runClient : awaitClient)(check, interruption.signal);

  const report = check.wire.report();
  process.stdout.write(`${scorecardText(report)}\n`);
  if (report.verdict === 'passed') return;
  if (!check.walk.hasBegun)
    throw new UserError(
      'No client began the check. It must call the tool next-check-step, and do what that says.',
    );
  const names = report.scorecard?.flatMap(({ outcome, name }) => (outcome === 'failed' ? name : [])) ?? [];
  throw new UserError(
    names.length > 0
      ? `To accept these failures, add --skip ${names.join(',')}`
      : 'The client must take each step that next-check-step names, until that says done.',
  );
}

async function awaitClient(check: Check, signal: AbortSignal): Promise<void> {
  const { url, walk, timeoutSeconds } = check;
  process.stderr.write(
    `Waiting for a client at ${url}\nIf a model drives it, give the model this prompt:\n\n${CHECK_PROMPT}\n\n`,
  );
  if (await waitFor(() => walk.isFinished, check, signal)) await sleep(FAREWELL_MS);
  else if (!signal.aborted) walk.interrupt(`was silent for ${timeoutSeconds} s`, false);
}

/** A client that exits or hangs fails that step, and is started again for the rest. */
async function runClient(check: Check, signal: AbortSignal): Promise<void> {
  const { wire, walk, service, url, words, timeoutSeconds } = check;
  const isStdio = words.some((word) => word.includes('{command}'));
  const commandLine = fillIn(words, url, isStdio ? await serveRelays(wire, service) : undefined);
  for (let taken = -1; !walk.isFinished && walk.stepsTaken > taken && !signal.aborted; ) {
    taken = walk.stepsTaken;
    const client = await ClientProcess.start(commandLine);
    const hasEnded = await waitFor(() => client.ending !== undefined, check, signal);
    const how = hasEnded ? `exited with ${client.ending}` : `was silent for ${timeoutSeconds} s`;
    client.stop();
    wire.conversations.clientEnded();
    if (signal.aborted) return;
    const isClean = walk.isFinished && client.ending === 'status 0';
    if (walk.isFinished) walk.exited(isClean ? undefined : how);
    else walk.interrupt(how, hasEnded);
    if (!isClean) process.stderr.write(`The client ${how}.\n`);
  }
}

/** False if the client stops taking steps first, or the user interrupts. */
async function waitFor(
  isDone: () => boolean,
  { walk, timeoutSeconds }: Check,
  signal: AbortSignal,
): Promise<boolean> {
  let last = { progress: walk.progress, at: performance.now() };
  while (!isDone()) {
    if (walk.progress !== last.progress) last = { progress: walk.progress, at: performance.now() };
    if (signal.aborted || performance.now() - last.at > timeoutSeconds * 1000) return false;
    await sleep(POLL_MS);
  }
  return true;
}

import type { InputRequest, InputRequiredResult, ServerContext } from '@modelcontextprotocol/server';
import { ProtocolError, ProtocolErrorCode, ResourceNotFoundError } from '@modelcontextprotocol/server';
import { uptimeMs } from '../common/clock.ts';
import { messageOf, UserError } from '../common/errors.ts';
import { type Log, logFault } from '../common/log.ts';
import { excerpt } from '../common/wording.ts';
import type { CallContext } from '../definitions/context.ts';
import type { Budget } from '../results/budget.ts';
import { withCursorsOf } from '../results/cursors.ts';
import { Deadline } from './deadline.ts';
import { type Ask, createQuestions } from './questions.ts';
import type { Outcome } from './records.ts';
import { createRounds } from './rounds.ts';
import type { ClientInfo } from './runtime.ts';

/** A person may take this long to answer a form or approve sampling. */
const ANSWER_TIMEOUT_MS = 600_000;

/** The only methods that the 2026 revision lets a server answer with a question. */
const METHODS_WITH_ROUNDS = new Set(['tools/call', 'prompts/get', 'resources/read']);

interface Call {
  name: string;
  args?: unknown;
  budget?: Budget;
  deadlineMs?: number | undefined;
}

/** Runs any handler: with the caller's dependencies, a context, and a deadline. */
export async function runCall<Dependencies, Result>(
  client: ClientInfo<Dependencies>,
  request: ServerContext,
  { name, args, budget, deadlineMs }: Call,
  work: (dependencies: Dependencies, ctx: CallContext) => Result | Promise<Result>,
): Promise<Result | InputRequiredResult> {
  const { service, subject } = client;
  const { method, signal } = request.mcpReq;
  // A tool call is recorded by its caller, which also sees it fail before it gets here.
  const record = method === 'tools/call' ? undefined : recordCall(client, request, name);
  const deadline = new Deadline(name, deadlineMs, signal);
  const hasRounds = client.era === 'modern' && METHODS_WITH_ROUNDS.has(method);
  const rounds = hasRounds ? createRounds(request, service.stateCodec, [subject, method, name, args]) : null;
  const ask: Ask = (question) => rounds?.ask(question) ?? deadline.waitForClient(askNow(request, question));

  const ctx: CallContext = {
    caller: client.callerOf(request, rounds ? ask : undefined),
    signal: deadline.signal,
    budget: budget ?? client.budgetOf(request),
    host: client.hostOf(request),
    offers: (tool) => service.toolbox.offered.some((offered) => offered.name === tool),
    progress: createProgress(request, deadline),
    log: (level, data) => (deadline.isOver ? undefined : client.sendLog(request, level, data)),
    request,
    ...createQuestions(client.capabilitiesOf(request), ask, client.era, service.settings.unattended),
  };

  const run = async () => work(await service.dependenciesFor(ctx.caller), ctx);
  let outcome: Outcome = 'error';
  try {
    const result = await deadline.race(() => withCursorsOf(subject, run));
    outcome = 'ok';
    if (!rounds?.isWaiting()) return result;
  } catch (error) {
    if (!rounds?.isWaiting()) throw error;
  } finally {
    record?.(rounds?.isWaiting() ? 'input_required' : outcome);
  }
  return rounds.nextRound();
}

/** Starts the clock of a call. The function that it returns tells the log, the client and the observers. */
export function recordCall<D>(client: ClientInfo<D>, request: ServerContext, name: string) {
  const startedAt = uptimeMs();
  return (result: Outcome): void => {
    const { method, signal } = request.mcpReq;
    const ms = Math.round((uptimeMs() - startedAt) * 10) / 10;
    const record = { method, name, outcome: signal.aborted ? ('cancelled' as const) : result, ms };
    client.service.log('debug', 'call', record);
    if (!signal.aborted) client.sendLog(request, 'debug', record);
    client.service.calls.report({ subject: client.subject, request, ...record });
  };
}

/** Before 2026, a server simply sends its question as a request. */
function askNow<Answer>({ mcpReq }: ServerContext, question: InputRequest): Promise<Answer> {
  return mcpReq.send(question, { signal: mcpReq.signal, timeout: ANSWER_TIMEOUT_MS }).catch((error) => {
    const reason = excerpt(messageOf(error));
    throw new UserError(`The client did not answer ${question.method}: ${reason}. Try again or do without.`);
  }) as Promise<Answer>;
}

/** https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/progress */
function createProgress({ mcpReq }: ServerContext, deadline: Deadline): CallContext['progress'] {
  const progressToken = mcpReq._meta?.progressToken;
  let last = Number.NEGATIVE_INFINITY;
  return (progress, total, message) => {
    if (progress <= last || deadline.isOver) return;
    last = progress;
    deadline.noteProgress();
    if (progressToken === undefined) return;
    const params = { progressToken, progress, total, message };
    // A client that has gone must not fail the work.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}

/** The error boundary: a UserError's message is passed on. Anything else is logged, and only its id is passed on. */
export function explain(log: Log, call: string, error: unknown): string {
  if (error instanceof UserError) return error.message;
  const id = logFault(log, error, { call });
  return `${call} failed unexpectedly (error id ${id}). The server's log has the details under that id.`;
}

/** The error boundary for methods other than tools/call, which report failure as a JSON-RPC error. */
export async function withProtocolErrors<Result>(
  log: Log,
  { mcpReq }: ServerContext,
  work: () => Promise<Result>,
  resourceUri?: string,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ProtocolError || mcpReq.signal.aborted) throw error;
    const message = excerpt(explain(log, mcpReq.method, error), 4000);
    if (!(error instanceof UserError) || error.upstream)
      throw new ProtocolError(ProtocolErrorCode.InternalError, message);
    if (error.notFound && resourceUri !== undefined) throw new ResourceNotFoundError(resourceUri, message);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  }
}

import {
  type InputRequest,
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Connection } from '../connection.ts';
import { excerpt, messageOf, UserError } from '../errors.ts';
import { type Log, logFault } from '../log.ts';
import type { Budget } from '../results/budget.ts';
import { withCursorsOf } from '../results/paging.ts';
import type { CallContext } from './context.ts';
import { DEFAULT_DEADLINE_MS, Deadline } from './deadline.ts';
import { type Ask, createQuestions } from './questions.ts';
import { type Outcome, recordCall } from './records.ts';
import { Rounds } from './rounds.ts';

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
  connection: Connection<Dependencies>,
  request: ServerContext,
  { name, args, budget = connection.service.budget, deadlineMs = DEFAULT_DEADLINE_MS }: Call,
  work: (dependencies: Dependencies, ctx: CallContext) => Result | Promise<Result>,
): Promise<Result | InputRequiredResult> {
  const { service, subject } = connection;
  const { method, signal } = request.mcpReq;
  // A tool call is recorded by its caller, which also sees it fail before it gets here.
  const record = method === 'tools/call' ? undefined : recordCall(connection, request, name);
  const deadline = new Deadline(name, deadlineMs, signal);
  const hasRounds = connection.era === 'modern' && METHODS_WITH_ROUNDS.has(method);
  const rounds = hasRounds
    ? new Rounds(request, service.stateCodec, [subject, method, name, args])
    : undefined;
  const ask: Ask = (question) => rounds?.ask(question) ?? deadline.waitForClient(askNow(request, question));

  const ctx: CallContext = {
    caller: connection.callerOf(request, rounds && ask),
    signal: deadline.signal,
    budget,
    offers: (tool) => service.toolbox.offered.some((offered) => offered.name === tool),
    progress: createProgress(request, deadline),
    log: (level, data) => {
      if (!deadline.isOver) connection.sendLog(request, level, data);
    },
    request,
    ...createQuestions(connection.capabilitiesOf(request), ask, connection.era),
  };

  const run = async () => work(await service.dependenciesFor(ctx.caller), ctx);
  let outcome: Outcome = 'error';
  try {
    const result = await deadline.race(() => withCursorsOf(subject, run));
    outcome = 'ok';
    if (!rounds?.isWaiting) return result;
  } catch (error) {
    if (!rounds?.isWaiting) throw error;
  } finally {
    record?.(rounds?.isWaiting ? 'input_required' : outcome);
  }
  return rounds.nextRound();
}

/** Before 2026, a server simply sends its question as a request. */
async function askNow<Answer>({ mcpReq }: ServerContext, question: InputRequest): Promise<Answer> {
  try {
    return (await mcpReq.send(question, { signal: mcpReq.signal, timeout: ANSWER_TIMEOUT_MS })) as Answer;
  } catch (error) {
    const reason = excerpt(messageOf(error));
    throw new UserError(
      `The client did not answer ${question.method}: ${reason}. Try again, or do without it.`,
    );
  }
}

function createProgress({ mcpReq }: ServerContext, deadline: Deadline): CallContext['progress'] {
  const progressToken = mcpReq._meta?.progressToken;
  let last = Number.NEGATIVE_INFINITY;
  return (progress, total, message) => {
    if (progressToken === undefined || progress <= last || deadline.isOver) return;
    last = progress;
    const params = { progressToken, progress, total, message };
    // Progress is a courtesy: a client that has gone must not fail the work.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
}

/** The error boundary: a UserError speaks for itself, and anything else is logged and named by its id. */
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
    if (!(error instanceof UserError)) throw new ProtocolError(ProtocolErrorCode.InternalError, message);
    if (error.notFound && resourceUri !== undefined) throw new ResourceNotFoundError(resourceUri, message);
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
  }
}

import {
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Tool } from '@plumbline-mcp/kit';
import type { Connection } from '@plumbline-mcp/kit/extend';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import type { Peer } from '../../protocol/peer.ts';
import { isAnswerTo, type Question, stillOpen } from '../../protocol/questions.ts';
import { findTask, POLL_INTERVAL_MS, readCall, startTask, type ToolTask } from './run.ts';
import { TASKS_EXTENSION } from './support.ts';

/** A tool whose questions are answered in ordinary rounds, before there is a task. */
export type AsksFirst = Tool<Dependencies> & { asksFirst?: Record<string, Question> };

const capability = { extensions: { [TASKS_EXTENSION]: {} } };
export const undeclared = () =>
  new MissingRequiredClientCapabilityError({ requiredCapabilities: capability });
const byId = { params: z.object({ taskId: z.string() }) };

/** Tasks as the 2026 extension has them: the server decides, and tasks/get carries questions and the result. */
export function serveTasksExtension(server: Server, connection: Connection<Dependencies>, peer: Peer): void {
  server.registerCapabilities(capability);
  const isDeclared = (ctx: ServerContext): boolean =>
    connection.capabilitiesOf(ctx).extensions?.[TASKS_EXTENSION] !== undefined;
  const taskOf = (id: string, ctx: ServerContext): ToolTask => {
    if (!isDeclared(ctx)) throw undeclared();
    return findTask(peer, id);
  };

  server.use('tools/call', (request, ctx, next) => {
    const call = readCall(connection, request);
    if (call?.support === 'required' && !isDeclared(ctx)) throw undeclared();
    if (!call || call.support === 'forbidden' || !isDeclared(ctx)) return next(request, ctx);
    const { asksFirst = {} }: AsksFirst = call.tool;
    // The tool itself asks, so that the SDK checks the question against the client's capabilities.
    if (stillOpen(asksFirst, ctx.mcpReq.inputResponses)) return next(request, ctx);
    return { resultType: 'task', ...describe(startTask(connection, peer, call, ctx)) };
  });

  server.setRequestHandler('tasks/get', byId, ({ taskId }, ctx) => stateOf(taskOf(taskId, ctx)));

  server.setRequestHandler('tasks/update', byId, ({ taskId }, ctx) => {
    const { questions } = taskOf(taskId, ctx);
    const answers = Object.entries(ctx.mcpReq.inputResponses ?? {});
    // All are checked first, so that a refused update changes nothing.
    for (const [key, answer] of answers) {
      const method = questions.get(key)?.request.method;
      if (!method || isAnswerTo(method, answer)) continue;
      const message = `inputResponses["${key}"] is not a result of ${method}.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    for (const [key, answer] of answers) questions.get(key)?.answer(answer);
    return {};
  });

  server.setRequestHandler('tasks/cancel', byId, ({ taskId }, ctx) => {
    taskOf(taskId, ctx).cancel();
    return {};
  });
}

/** All that tasks/get and notifications/tasks say of a task. */
export const stateOf = (task: ToolTask) => ({ ...describe(task), ...detailOf(task) });

function describe({ id, status, statusMessage, createdAt, lastUpdatedAt, ttlMs }: ToolTask) {
  return {
    taskId: id,
    status,
    statusMessage,
    createdAt,
    lastUpdatedAt,
    ttlMs,
    pollIntervalMs: POLL_INTERVAL_MS,
  };
}

function detailOf({ outcome, status, questions }: ToolTask): Record<string, unknown> {
  if (outcome)
    return 'result' in outcome ? { result: { resultType: 'complete', ...outcome.result } } : outcome;
  if (status !== 'input_required') return {};
  return { inputRequests: Object.fromEntries([...questions].map(([key, { request }]) => [key, request])) };
}

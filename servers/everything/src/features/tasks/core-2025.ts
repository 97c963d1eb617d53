import {
  ProtocolError,
  ProtocolErrorCode,
  RELATED_TASK_META_KEY,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { decodeCursor, encodeCursor } from '@plumbline-mcp/kit';
import { type Connection, isRecord } from '@plumbline-mcp/kit/extend';
import * as z from 'zod';
import type { Dependencies } from '../../dependencies.ts';
import type { Peer } from '../../protocol/peer.ts';
import { findTask, POLL_INTERVAL_MS, readCall, startTask, type ToolTask } from './run.ts';
import { tasksOf } from './support.ts';

export const TASKS_REVISION = '2025-11-25';

const byId = { params: z.object({ taskId: z.string() }) };
const byCursor = { params: z.object({ cursor: z.string().optional() }) };

/** Tasks as 2025-11-25 has them: the client asks for one, and fetches its result with a request of its own. */
export function serveCoreTasks(server: Server, connection: Connection<Dependencies>, peer: Peer): void {
  server.registerCapabilities({ tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } } });
  const notify = (method: string, params: Record<string, unknown>): void => {
    server.notification({ method, params }).catch(() => {});
  };

  server.use('tools/call', (request, ctx, next) => {
    const call = readCall(connection, request);
    // An earlier revision has no tasks, so there every tool simply runs.
    if (!call || connection.revision < TASKS_REVISION) return next(request, ctx);
    const wish = request.params?.task;
    if (call.support === (isRecord(wish) ? 'forbidden' : 'required')) {
      const advice = isRecord(wish)
        ? 'cannot run as a task. Call it without'
        : 'runs only as a task. Call it with';
      throw new ProtocolError(ProtocolErrorCode.MethodNotFound, `${call.tool.name} ${advice} params.task.`);
    }
    if (!isRecord(wish)) return next(request, ctx);
    const ttlMs = typeof wish.ttl === 'number' && wish.ttl > 0 ? wish.ttl : undefined;
    const progressToken = ctx.mcpReq._meta?.progressToken;
    // The call's own token stays good for as long as its task runs.
    const onProgress = (params: object): void => {
      if (progressToken === undefined) return;
      notify('notifications/progress', { ...params, progressToken, _meta: relatedTo(task) });
    };
    const task = startTask(connection, peer, call, ctx, { ttlMs, onProgress });
    task.watch(() => notify('notifications/tasks/status', describe(task)));
    return { task: describe(task) };
  });

  server.setRequestHandler('tasks/get', byId, ({ taskId }) => describe(findTask(peer, taskId)));

  server.setRequestHandler('tasks/result', byId, ({ taskId }, ctx) => resultOf(findTask(peer, taskId), ctx));

  server.setRequestHandler('tasks/cancel', byId, ({ taskId }) => {
    const task = findTask(peer, taskId);
    if (task.isOver)
      throw invalid(`The task is already ${describe(task).status}, so it cannot be cancelled.`);
    task.cancel();
    return describe(task);
  });

  server.setRequestHandler('tasks/list', byCursor, ({ cursor }) => {
    const rest = tasksOf(peer).after(numberIn(cursor));
    const page = rest.slice(0, connection.service.settings.pageSize);
    const nextCursor = rest.length > page.length ? encodeCursor('tasks', page.at(-1)?.number) : undefined;
    return { tasks: page.map(({ task }) => describe(task)), nextCursor };
  });
}

const relatedTo = ({ id }: ToolTask) => ({ [RELATED_TASK_META_KEY]: { taskId: id } });

function describe({ id, status, statusMessage, outcome, createdAt, lastUpdatedAt, ttlMs }: ToolTask) {
  // Only this revision counts a tool's own error as a failed task.
  const isToolError = outcome && 'result' in outcome && outcome.result.isError;
  return {
    taskId: id,
    status: isToolError ? 'failed' : status,
    statusMessage: isToolError ? 'The tool reported an error; tasks/result has it.' : statusMessage,
    createdAt,
    lastUpdatedAt,
    ttl: ttlMs,
    pollInterval: POLL_INTERVAL_MS,
  };
}

/** Waits for the end, and meanwhile puts the task's questions to the client on this request's stream. */
async function resultOf(task: ToolTask, { mcpReq }: ServerContext): Promise<Record<string, unknown>> {
  const _meta = relatedTo(task);
  const signal = AbortSignal.any([mcpReq.signal, task.signal]);
  let stopWatching = (): void => {};
  await new Promise<void>((resolve) => {
    const look = (): void => {
      if (signal.aborted || task.isOver) resolve();
      for (const question of task.questions.values()) {
        if (signal.aborted || question.isBeingAsked) continue;
        question.isBeingAsked = true;
        const request = { method: question.request.method, params: { ...question.request.params, _meta } };
        mcpReq.send(request, { signal, timeout: task.ttlMs }).then(question.answer, (error) => {
          // If only this request was cancelled, the next one asks again.
          if (signal.aborted) question.isBeingAsked = false;
          else question.fail(new Error(`The client did not answer ${request.method}: ${error.message}`));
        });
      }
    };
    stopWatching = task.watch(look);
    signal.addEventListener('abort', look, { once: true });
    look();
  });
  stopWatching();
  const { outcome } = task;
  if (!outcome) throw invalid('The task was cancelled or has expired, so it has no result.');
  if ('result' in outcome) return { ...outcome.result, _meta };
  throw new ProtocolError(outcome.error.code, outcome.error.message, outcome.error.data);
}

function numberIn(cursor: string | undefined): number {
  try {
    return decodeCursor('tasks', cursor, z.number()) ?? 0;
  } catch {
    throw invalid('Invalid cursor. List again without one.');
  }
}

const invalid = (message: string): ProtocolError =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, message);

import {
  type InputRequest,
  isInputRequiredResult,
  type JSONRPCRequest,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { excerpt, type Tool } from '@plumbline-mcp/kit';
import { type Connection, callTool, isRecord } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../../dependencies.ts';
import type { Peer } from '../../protocol/peer.ts';
import { missingFor } from '../../protocol/questions.ts';
import { type TaskSupport, taskSupportOf, tasksOf } from './support.ts';
import type { Task } from './task.ts';
import { MAX_TASKS } from './task-store.ts';

export const POLL_INTERVAL_MS = 1000;

export type ToolTask = Task<InputRequest>;

export interface ToolCall {
  tool: Tool<Dependencies>;
  args: Record<string, unknown>;
  support: TaskSupport;
}

/** Undefined for a call that the kit will refuse, which is left to it. */
export function readCall(
  { service }: Connection<Dependencies>,
  { params }: JSONRPCRequest,
): ToolCall | undefined {
  const tool = typeof params?.name === 'string' ? service.toolbox.find(params.name) : undefined;
  const args = params?.arguments ?? {};
  if (!tool || service.toolbox.disabledBy(tool) || !isRecord(args)) return undefined;
  return { tool, args, support: taskSupportOf(tool) };
}

export function findTask(peer: Peer, id: string): ToolTask {
  const task = tasksOf(peer).get(id);
  if (task) return task;
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    `Task ${excerpt(id)} not found: it is unknown or has expired.`,
  );
}

interface TaskOptions {
  ttlMs?: number | undefined;
  /** Gets the params of each progress notification that the tool sends. */
  onProgress?(params: Record<string, unknown>): void;
}

export function startTask(
  connection: Connection<Dependencies>,
  peer: Peer,
  call: ToolCall,
  request: ServerContext,
  { ttlMs, onProgress }: TaskOptions = {},
): ToolTask {
  const task = tasksOf(peer).create(peer.chance.uuid(), ttlMs);
  if (!task) {
    throw new ProtocolError(
      ProtocolErrorCode.InternalError,
      `${MAX_TASKS} tasks are running. Cancel one, or wait.`,
    );
  }
  // A turn later, so that the client hears of the task before it hears of any change to it.
  setImmediate(() =>
    runToEnd(connection, call, detach(request, task, onProgress), task).then(
      (result) => task.finish({ result }),
      ({ code = ProtocolErrorCode.InternalError, message, data }) =>
        task.finish({ error: { code, message, data } }),
    ),
  );
  return task;
}

/** Plays the client's part in multi-round input: each round parks the task until its questions are answered. */
async function runToEnd(
  connection: Connection<Dependencies>,
  { tool, args }: ToolCall,
  request: ServerContext,
  task: ToolTask,
): Promise<Record<string, unknown>> {
  let { inputResponses } = request.mcpReq;
  let state: string | undefined;
  for (let round = 1; ; round++) {
    const mcpReq = {
      ...request.mcpReq,
      inputResponses,
      requestState: <State>() => state as State | undefined,
    };
    const result = await callTool(connection, tool, args, { ...request, mcpReq });
    if (!isInputRequiredResult(result)) return result;
    const questions = Object.entries(result.inputRequests ?? {});
    for (const [, question] of questions) requireCapability(connection, request, question);
    const answers = questions.map(async ([key, question]) => [
      key,
      await task.ask(`${round}-${key}`, question),
    ]);
    inputResponses = Object.fromEntries(await Promise.all(answers));
    state = result.requestState;
  }
}

function requireCapability(
  connection: Connection<Dependencies>,
  request: ServerContext,
  question: InputRequest,
): void {
  const missing = missingFor(question, connection.capabilitiesOf(request));
  if (!missing) return;
  const message = `The task must ask ${question.method}, but the client did not declare ${missing}.`;
  if (connection.era === 'legacy') throw new ProtocolError(ProtocolErrorCode.InvalidRequest, message);
  const requiredCapabilities = missing.split('.').reduceRight((inner, name) => ({ [name]: inner }), {});
  throw new MissingRequiredClientCapabilityError({ requiredCapabilities }, message);
}

/** The call's context, tied to the task instead of to a request that has long been answered. */
function detach(
  request: ServerContext,
  task: ToolTask,
  onProgress: TaskOptions['onProgress'],
): ServerContext {
  const mcpReq: ServerContext['mcpReq'] = {
    ...request.mcpReq,
    signal: task.signal,
    _meta: { progressToken: task.id },
    async notify({ params = {} }) {
      if (!task.isOver) onProgress?.(params);
      task.say(typeof params.message === 'string' ? params.message : undefined);
    },
    log: async () => {},
    send: ((question: InputRequest) => task.ask(crypto.randomUUID(), question)) as typeof request.mcpReq.send,
  };
  return { ...request, mcpReq };
}

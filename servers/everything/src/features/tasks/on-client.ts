import { setTimeout as sleep } from 'node:timers/promises';
import type { InputRequest } from '@modelcontextprotocol/server';
import { type CallContext, excerpt, messageOf, UserError } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { declaredFeatures } from '../../domain/capabilities.ts';
import { isModern, type Peer } from '../../protocol/peer.ts';
import { missingFor, type Question } from '../../protocol/questions.ts';
import { POLL_INTERVAL_MS } from './run.ts';

/** How long a client's task may take. */
export const CLIENT_TASK_MS = 600_000;
const MIN_POLL_MS = 20;

const anyResult = z.looseObject({});
const taskState = z.looseObject({
  taskId: z.string(),
  status: z.enum(['working', 'input_required', 'completed', 'failed', 'cancelled']),
  statusMessage: z.string().optional(),
  pollInterval: z.number().optional(),
});

export type ClientTaskEnd<Answer> = { progress: string } & (
  | { label: 'SYNC' | 'COMPLETED'; answer: Answer }
  | { label: 'FAILED' | 'CANCELLED'; reason: string }
);

/** The other direction, which only 2025-11-25 has: the client runs our question as a task, and we poll it. */
export async function askAsTask<Answer>(
  ctx: CallContext,
  peer: Peer,
  { request, accepts }: Question<Answer>,
): Promise<ClientTaskEnd<Answer>> {
  requireSupport(ctx, peer, request);
  const checked = (answer: unknown): Answer => {
    if (accepts(answer)) return answer;
    throw new UserError(`The client's answer is not a result of ${request.method}. Mend the client.`);
  };
  const first = await send(
    ctx,
    request.method,
    { ...request.params, task: { ttl: CLIENT_TASK_MS } },
    anyResult,
  );
  const created = taskState.safeParse(first.task);
  if (!created.success) return { label: 'SYNC', answer: checked(first), progress: 'No task was created.' };

  let task = created.data;
  const { taskId } = task;
  const lines = [`Task created: ${taskId}`];
  for (let poll = 1; task.status === 'working'; poll++) {
    const before = task;
    const pauseMs = Math.min(Math.max(task.pollInterval ?? POLL_INTERVAL_MS, MIN_POLL_MS), CLIENT_TASK_MS);
    await sleep(pauseMs, undefined, { signal: ctx.signal });
    task = await send(ctx, 'tasks/get', { taskId }, taskState);
    const isNews = poll === 1 || task.status !== before.status || task.statusMessage !== before.statusMessage;
    if (isNews) lines.push(`Poll ${poll}: ${[task.status, task.statusMessage].filter(Boolean).join(' - ')}`);
  }
  const progress = lines.join('\n');
  if (task.status === 'failed' || task.status === 'cancelled') {
    const label = task.status === 'failed' ? 'FAILED' : 'CANCELLED';
    return { label, reason: task.statusMessage ?? 'No message', progress };
  }
  return {
    label: 'COMPLETED',
    answer: checked(await send(ctx, 'tasks/result', { taskId }, anyResult)),
    progress,
  };
}

function requireSupport(ctx: CallContext, peer: Peer, request: InputRequest): void {
  const instead = 'Use the tool of the same name without -async.';
  if (isModern(ctx.request))
    throw new UserError(`Revision 2026-07-28 has no tasks on the client. ${instead}`);
  const capabilities = peer.capabilitiesIn(ctx.request);
  const asTask = `tasks.requests.${request.method.replace('/', '.')}`;
  const missing = declaredFeatures(capabilities).includes(asTask)
    ? missingFor(request, capabilities)
    : asTask;
  if (missing) throw new UserError(`This client does not declare ${missing}. ${instead}`);
}

async function send<Schema extends z.ZodType>(
  { request, signal }: CallContext,
  method: string,
  params: Record<string, unknown>,
  schema: Schema,
): Promise<z.output<Schema>> {
  try {
    return (await request.mcpReq.send({ method, params }, schema, {
      signal,
      timeout: CLIENT_TASK_MS,
    })) as z.output<Schema>;
  } catch (error) {
    throw new UserError(`The client did not answer ${method}: ${excerpt(messageOf(error))}. Try again.`);
  }
}

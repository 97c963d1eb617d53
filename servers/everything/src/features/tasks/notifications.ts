// notifications/tasks of the 2026 extension. The SDK answers subscriptions/listen by itself and drops `taskIds` from
// the filter, so they are added to its messages on their way out.
import type { InputRequest } from '@modelcontextprotocol/server';
import {
  asRequest,
  enveloped,
  type Fields,
  fieldsOf,
  hasEnvelope,
  isReply,
  type Request,
  tryParse,
} from '../../domain/messages.ts';
import { asEvent, EVENT_STREAM_HEADERS } from '../../wire/outlet.ts';
import { eventsOf } from '../streams/index.ts';
import { stateOf, undeclared } from './extension-2026.ts';
import { TASKS_EXTENSION } from './support.ts';
import type { TaskStore } from './task-store.ts';

const ACKNOWLEDGED = 'notifications/subscriptions/acknowledged';
const SUBSCRIPTION_ID = 'io.modelcontextprotocol/subscriptionId';

type Tasks = TaskStore<InputRequest>;
type Send = (text: string) => void;

export const asksForTasks = ({ method, params }: Request): boolean =>
  method === 'subscriptions/listen' &&
  hasEnvelope(params) &&
  Array.isArray(fieldsOf(params.notifications).taskIds);

/** The error for a client that listens to tasks without having declared the extension. */
function refusalOf({ id, params }: Request): Fields | undefined {
  if (fieldsOf(fieldsOf(enveloped(params, 'clientCapabilities')).extensions)[TASKS_EXTENSION])
    return undefined;
  const { code, message, data } = undeclared();
  return { jsonrpc: '2.0', id, error: { code, message, data } };
}

/** Sends the acknowledgement with the tasks that exist, then each one's state, now and after every change. */
function follow({ id, params }: Request, store: Tasks, acknowledgement: Fields, send: Send) {
  const wanted = new Set(fieldsOf(params.notifications).taskIds as string[]);
  const tasks = [...wanted].flatMap((taskId) => store.get(taskId) ?? []);
  const agreed = fieldsOf(acknowledgement.params);
  const notifications = { ...fieldsOf(agreed.notifications), taskIds: tasks.map((task) => task.id) };
  send(JSON.stringify({ ...acknowledgement, params: { ...agreed, notifications } }));

  const stops: (() => void)[] = [];
  const ends = tasks.map(
    (task) =>
      new Promise<void>((end) => {
        const notify = (): void => {
          const state = { ...stateOf(task), _meta: { [SUBSCRIPTION_ID]: id } };
          send(JSON.stringify({ jsonrpc: '2.0', method: 'notifications/tasks', params: state }));
          if (task.isOver) end();
        };
        notify();
        stops.push(task.watch(notify), end);
      }),
  );
  return {
    over: Promise.all(ends),
    stop() {
      for (const stop of stops) stop();
    },
  };
}

/** Passes the SDK's listen stream on, with the tasks in it. */
export async function listenOverHttp(request: Request, store: Tasks, response: Response): Promise<Response> {
  if (!response.ok || !response.body) return response;
  const reader = response.body.getReader();
  const refusal = refusalOf(request);
  if (refusal) {
    await reader.cancel();
    return Response.json(refusal, { status: 400 });
  }
  let following: ReturnType<typeof follow> | undefined;
  const relay = async (send: Send): Promise<void> => {
    for await (const { data } of eventsOf(response, reader)) {
      const message = fieldsOf(tryParse(data));
      // With nothing else to listen to, the SDK ends the stream at once. That waits until the tasks are over.
      if (isReply(message)) await following?.over;
      if (message.method === ACKNOWLEDGED) following = follow(request, store, message, send);
      else send(data);
    }
  };
  const body = new ReadableStream({
    start(stream) {
      relay((text) => stream.enqueue(Buffer.from(asEvent(text))))
        .then(() => stream.close())
        .catch((error) => stream.error(error));
    },
    cancel() {
      following?.stop();
      return reader.cancel();
    },
  });
  return new Response(body, {
    headers: { ...Object.fromEntries(response.headers), ...EVENT_STREAM_HEADERS },
  });
}

/** The listen requests that ask for tasks on one stdio connection. */
export class TaskListens {
  readonly #listens = new Map<unknown, { request: Request; stop?(): void }>();
  readonly #store: () => Tasks;
  readonly #send: Send;

  constructor(store: () => Tasks, send: Send) {
    this.#store = store;
    this.#send = send;
  }

  fromClient(message: unknown): void {
    const { id, method, params } = fieldsOf(message);
    if (method === 'notifications/cancelled') this.#end(fieldsOf(params).requestId);
    const request = method === 'subscriptions/listen' && asRequest(message);
    if (request) this.#end(id);
    if (request && asksForTasks(request)) this.#listens.set(id, { request });
  }

  /** Whether a line of the SDK was replaced, and so must not be sent. */
  intercepts(line: string): boolean {
    if (this.#listens.size === 0) return false;
    const message = fieldsOf(tryParse(line));
    const id = fieldsOf(fieldsOf(message.params ?? message.result)._meta)[SUBSCRIPTION_ID];
    const listen = this.#listens.get(id);
    if (!listen) return false;
    const refusal = refusalOf(listen.request);
    if (message.method === ACKNOWLEDGED) {
      if (refusal) this.#send(JSON.stringify(refusal));
      else listen.stop = follow(listen.request, this.#store(), message, this.#send).stop;
      return true;
    }
    if (isReply(message)) this.#end(id);
    // The SDK still serves the rest of a filter that was refused here.
    return refusal !== undefined;
  }

  #end(id: unknown): void {
    this.#listens.get(id)?.stop?.();
    this.#listens.delete(id);
  }
}

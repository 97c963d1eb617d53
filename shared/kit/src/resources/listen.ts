import type { JSONRPCRequest, RequestId } from '@modelcontextprotocol/server';
import type { Connection } from '../connection.ts';
import { UserError } from '../errors.ts';
import { logFault } from '../log.ts';
import { isRecord } from '../tools/repair.ts';
import type { Listener } from './subscriptions.ts';

// The SDK answers subscriptions/listen without telling the server which URIs were asked for.
// So the transports show us the request first.

export const isListenRequest = (message: unknown): message is JSONRPCRequest =>
  isRecord(message) && message.method === 'subscriptions/listen' && 'id' in message;

export const listenerOf = (id: RequestId): Listener => `listen:${JSON.stringify(id)}`;

/** Starts the watches, and returns the request without the URIs that were refused, for an honest acknowledgement. */
export async function admitListen<Dependencies>(
  connection: Connection<Dependencies>,
  request: JSONRPCRequest,
): Promise<JSONRPCRequest> {
  const filter = request.params?.notifications;
  if (!isRecord(filter) || !isStringArray(filter.resourceSubscriptions)) return request;
  const wanted = filter.resourceSubscriptions;
  const outcomes = await Promise.allSettled(
    wanted.map((uri) => connection.subscriptions.add(uri, listenerOf(request.id))),
  );
  for (const outcome of outcomes) {
    if (outcome.status === 'rejected' && !(outcome.reason instanceof UserError)) {
      logFault(connection.service.log, outcome.reason, { call: request.method });
    }
  }
  const resourceSubscriptions = wanted.filter((_, index) => outcomes[index]?.status === 'fulfilled');
  return { ...request, params: { ...request.params, notifications: { ...filter, resourceSubscriptions } } };
}

const isStringArray = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

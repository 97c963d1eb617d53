import { setTimeout as sleep } from 'node:timers/promises';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Exchange } from '@plumbline-mcp/kit/extend';
import { type Id, isReply, tryParse } from '../../domain/messages.ts';
import { asEvent, EVENT_STREAM_HEADERS, Outlet } from '../../wire/outlet.ts';
import { eventsOf } from '../streams/index.ts';
import type { Fault } from './catalogue.ts';
import { sendSpoiled } from './replies.ts';

/** Lets requests that left together with the refused one arrive first, so that none is taken for a hasty retry. */
const HOLD_429_MS = 100;

/** The answer of a fault that is an HTTP status. */
export async function statusResponse({ name, ms = 1000 }: Fault, id: Id | undefined): Promise<Response> {
  const refuse = (status: number, text: string, headers?: Record<string, string>): Response =>
    // Some clients wait for ever after an error that does not name their request.
    Response.json(
      {
        jsonrpc: '2.0',
        id,
        error: { code: ProtocolErrorCode.InternalError, message: `${text} (--fault ${name}).` },
      },
      { status, headers },
    );
  if (name === 'http-401')
    return refuse(401, 'Unauthorized', { 'www-authenticate': 'Bearer error="invalid_token"' });
  if (name === 'http-500') return refuse(500, 'Internal server error');
  await sleep(HOLD_429_MS);
  return refuse(429, 'Too many requests', { 'retry-after': String(Math.ceil(ms / 1000)) });
}

/** Passes a response on as an event stream, which has room for extra and broken messages, with its reply spoiled. */
export function spoilResponse(exchange: Exchange, response: Response, faults: Fault[]): void {
  const { outgoing, onEnd } = exchange;
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  outgoing
    .writeHead(200, { ...Object.fromEntries(response.headers), ...EVENT_STREAM_HEADERS })
    .flushHeaders();
  onEnd(() => void reader.cancel().catch(() => {}));

  const outlet = new Outlet(outgoing, { frame: asEvent, drop: () => outgoing.destroy() });
  const relay = async (): Promise<void> => {
    let isWhole = true;
    for await (const { id, data } of eventsOf(response, reader)) {
      const message = tryParse(data);
      // A spoiled reply goes without its id, so that a client that resumes gets the true one.
      if (isReply(message)) isWhole = await sendSpoiled(message, faults, outlet);
      else await outlet.sendRaw(`${id ? `id: ${id}\n` : ''}${asEvent(data)}`);
    }
    if (isWhole) outgoing.end();
  };
  relay().catch(() => outgoing.destroy());
}

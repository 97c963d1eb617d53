import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { type Exchange, type HttpHandler, refusal } from '@plumbline-mcp/kit/extend';
import { createParser } from 'eventsource-parser';
import { isReply, tryParse } from '../domain/messages.ts';
import { asEvent, EVENT_STREAM_HEADERS, Outlet } from '../wire/outlet.ts';
import type { Fault } from './catalogue.ts';
import { sendSpoiled } from './replies.ts';

/** The answer of a fault that is an HTTP status. */
export function statusResponse({ name, ms = 1000 }: Fault): Response {
  const refuse = (status: number, text: string, headers?: Record<string, string>): Response =>
    refusal(status, ProtocolErrorCode.InternalError, `${text} (--fault ${name}).`, headers);
  if (name === 'http-401')
    return refuse(401, 'Unauthorized', { 'www-authenticate': 'Bearer error="invalid_token"' });
  if (name === 'http-429')
    return refuse(429, 'Too many requests', { 'retry-after': String(Math.ceil(ms / 1000)) });
  return refuse(500, 'Internal server error');
}

/** Really ends the request's session, as its client would, so that the request then meets a true 404. */
export async function endSession(exchange: Exchange, next: HttpHandler): Promise<void> {
  const headers = { 'mcp-session-id': exchange.request.headers.get('mcp-session-id') ?? '' };
  await next({
    ...exchange,
    body: undefined,
    request: new Request(exchange.request.url, { method: 'DELETE', headers }),
  });
}

/** Passes a response on as an event stream, which has room for extra and broken messages, with its reply spoiled. */
export function spoilResponse(
  exchange: Exchange,
  response: Response,
  faults: Fault[],
  crash: () => void,
): void {
  const { outgoing, onEnd } = exchange;
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  const isStream = response.headers.get('content-type')?.includes('event-stream');
  outgoing
    .writeHead(200, { ...Object.fromEntries(response.headers), ...EVENT_STREAM_HEADERS })
    .flushHeaders();
  onEnd(() => void reader.cancel().catch(() => {}));

  const outlet = new Outlet(outgoing, { frame: asEvent, drop: () => outgoing.destroy(), crash });
  const relay = async (): Promise<void> => {
    let isWhole = true;
    for await (const { id, data } of isStream ? eventsOf(reader) : bodyOf(reader)) {
      const message = tryParse(data);
      // A spoiled reply goes without its id, so that a client that resumes gets the true one.
      if (isReply(message)) isWhole = await sendSpoiled(message, faults, outlet);
      else await outlet.sendRaw(`${id ? `id: ${id}\n` : ''}${asEvent(data)}`);
    }
    if (isWhole) outgoing.end();
  };
  relay().catch(() => outgoing.destroy());
}

type Reader = ReadableStreamDefaultReader<Uint8Array>;
type Event = { id?: string | undefined; data: string };

async function* textsOf(reader: Reader): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    yield decoder.decode(read.value, { stream: true });
  }
}

async function* eventsOf(reader: Reader): AsyncGenerator<Event> {
  const events: Event[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  for await (const text of textsOf(reader)) {
    parser.feed(text);
    yield* events.splice(0);
  }
}

async function* bodyOf(reader: Reader): AsyncGenerator<Event> {
  let data = '';
  for await (const text of textsOf(reader)) data += text;
  yield { data };
}

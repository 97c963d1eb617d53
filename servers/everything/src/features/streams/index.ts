import { defineFeature } from '@plumbline-mcp/kit';
import { createParser } from 'eventsource-parser';

type Reader = ReadableStreamDefaultReader<Uint8Array>;
type Event = { id?: string | undefined; data: string };

/** The messages of a response that `reader` reads, whether it is an event stream or one JSON body. */
export const eventsOf = (response: Response, reader: Reader): AsyncGenerator<Event> =>
  response.headers.get('content-type')?.includes('event-stream') ? streamOf(reader) : bodyOf(reader);

async function* textsOf(reader: Reader): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    yield decoder.decode(read.value, { stream: true });
  }
}

async function* streamOf(reader: Reader): AsyncGenerator<Event> {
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

/** It offers nothing itself: tasks and faults both read the SDK's event streams with it. */
export const streams = defineFeature({});

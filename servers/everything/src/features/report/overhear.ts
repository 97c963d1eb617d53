import type { ServerResponse } from 'node:http';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';

/**
 * Calls back with each message that is written to a response, as JSON or as an event.
 * It listens on Node's own methods, because a web stream in between would halve the calls per second.
 */
export function overhear(outgoing: ServerResponse, heard: (text: string) => void): void {
  const decoder = new StringDecoder();
  const events = createParser({ onEvent: ({ data }) => data && heard(data) });
  let json: string | undefined;
  let isFirst = true;

  for (const method of ['write', 'end'] as const) {
    const original = outgoing[method];
    outgoing[method] = ((chunk: unknown, ...rest: unknown[]) => {
      const text =
        chunk instanceof Uint8Array ? decoder.write(chunk) : typeof chunk === 'string' ? chunk : '';
      if (isFirst && /^[[{]/.test(text)) json = '';
      isFirst &&= text === '';
      if (json === undefined) events.feed(text);
      else json += text;
      if (method === 'end' && json) heard(json);
      return Reflect.apply(original, outgoing, [chunk, ...rest]);
    }) as never;
  }
}

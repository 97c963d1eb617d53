// https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#resumability-and-redelivery
import type { EventStore, JSONRPCMessage } from '@modelcontextprotocol/server';

const MAX_EVENTS = 10_000;
const MAX_CHARS = 32 * 1024 * 1024;

interface Event {
  sessionId: string;
  streamId: string;
  number: number;
  json: string;
}

/** Recent messages of all sessions under one bound, so that a client whose stream broke can resume it. */
export class EventLog {
  #events: Event[] = [];
  #chars = 0;
  #lastNumber = 0;

  storeFor(sessionId: string): EventStore {
    return {
      storeEvent: async (streamId, message) => this.#append(sessionId, streamId, message),
      replayEventsAfter: async (lastEventId, { send }) => {
        // The id names its stream, so a stream can be resumed even after that event has been dropped.
        const [, streamId = '', after] = /^(.*)_(\d+)$/.exec(lastEventId) ?? [];
        const number = Number(after);
        const missed = this.#events.filter(
          (event) => event.sessionId === sessionId && event.streamId === streamId && event.number > number,
        );
        for (const event of missed) await send(`${streamId}_${event.number}`, JSON.parse(event.json));
        return streamId;
      },
    };
  }

  forget(sessionId: string): void {
    this.#events = this.#events.filter((event) => event.sessionId !== sessionId);
    this.#chars = this.#events.reduce((total, event) => total + event.json.length, 0);
  }

  #append(sessionId: string, streamId: string, message: JSONRPCMessage): string {
    const number = ++this.#lastNumber;
    // The SDK opens each stream with an empty event, whose only use is its id.
    if ('jsonrpc' in message) {
      const json = JSON.stringify(message);
      this.#events.push({ sessionId, streamId, number, json });
      this.#chars += json.length;
    }
    while (this.#events.length > MAX_EVENTS || this.#chars > MAX_CHARS) {
      this.#chars -= this.#events.shift()?.json.length ?? 0;
    }
    return `${streamId}_${number}`;
  }
}

import { isUtf8 } from 'node:buffer';
import { PassThrough, Writable } from 'node:stream';
import { LineReader, MAX_REQUEST_BYTES, type Streams } from '@plumbline-mcp/kit/extend';
import { asRequest, type Id, isReply, tryParse } from '../domain/messages.ts';
import { Recent } from '../domain/recent.ts';
import type { Fault } from '../faults/catalogue.ts';
import { sendSpoiled } from '../faults/replies.ts';
import { TaskListens } from '../tasks/notifications.ts';
import { Outlet } from './outlet.ts';
import { drawFaults, safely, type Wire } from './wire.ts';

interface Framing {
  frame(text: string): string;
  drop(): void;
}

/** Stands in a conversation that runs on one pair of streams: stdio, or HTTP+SSE. */
export function tapLines(
  wire: Wire,
  { transport, id }: { transport: 'stdio' | 'sse'; id: string },
  client: Streams,
  framing: Framing,
): Streams {
  const { recorder, plan, sending } = wire;
  const conversation = wire.conversations.start(transport, id);
  const listens = new TaskListens(
    () => wire.peers.of({ id }).tasks,
    (text) => void outlet.send(text),
  );
  const doomed = new Recent<Id, Fault[]>(10_000);

  const hear = (from: 'client' | 'server', text: string, isText = true): unknown => {
    const message = isText ? tryParse(text) : undefined;
    safely(wire, () => {
      if (from === 'client') conversation.fromClient(message);
      else conversation.fromServer(message);
      const origin = { from, client: conversation.number };
      if (message === undefined) recorder?.text(origin, text);
      else recorder?.message(origin, message);
    });
    return message;
  };

  const fromClient = new LineReader(MAX_REQUEST_BYTES, {
    line(bytes) {
      const text = bytes.toString().trim();
      if (text === '') return;
      const message = hear('client', text, isUtf8(bytes));
      listens.fromClient(message);
      const request = asRequest(message);
      const faults = drawFaults(wire, conversation, request, 'reply');
      if (request && faults.length > 0) doomed.set(request.id, faults);
    },
    oversized: (head) => recorder?.text({ from: 'client', client: conversation.number }, `${head}…`),
  });
  const input = new PassThrough();
  client.input.on('data', (chunk: Buffer) => fromClient.push(chunk)).on('end', () => fromClient.endLine());
  client.input.on('error', (error) => input.destroy(error)).pipe(input);

  const outlet = new Outlet(client.output, {
    ...framing,
    crash: wire.crash,
    onSend: (text) => hear('server', text),
  });
  const send = (text: string): Promise<unknown> => {
    const reply = plan.isEmpty ? undefined : tryParse(text);
    const faults = isReply(reply) && doomed.take(reply.id as Id);
    return faults ? sendSpoiled(reply, faults, outlet) : outlet.send(text);
  };
  // The kit writes each message in one piece.
  const output = new Writable({
    decodeStrings: false,
    write(line: string, _encoding, done) {
      if (line === '' || listens.intercepts(line)) return done();
      const sent = send(line.trimEnd()).finally(() => sending.delete(sent));
      sending.add(sent);
      done();
    },
  });
  client.output.on('error', (error) => output.destroy(error));
  return { input, output };
}

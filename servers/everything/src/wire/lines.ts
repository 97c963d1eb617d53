import { isUtf8 } from 'node:buffer';
import { PassThrough, Writable } from 'node:stream';
import { LineReader, MAX_REQUEST_BYTES, type Streams } from '@plumbline-mcp/kit/extend';
import { tryParse } from '../domain/messages.ts';
import { type Framing, Outlet } from './outlet.ts';
import type { Lines, LinesTap, Wire } from './tap.ts';

/** Puts the taps into a conversation that runs on one pair of streams. */
export function tapLines(
  wire: Wire,
  about: Pick<Lines, 'transport' | 'id'>,
  client: Streams,
  framing: Framing,
): Streams {
  const outlet = new Outlet(client.output, framing, (text) => taps.map((tap) => tap.fromServer?.(text)));
  const lines = { ...about, outlet };
  const taps: LinesTap[] = wire.taps.flatMap((tap) => tap.onLines?.(lines) ?? []);

  const fromClient = new LineReader(MAX_REQUEST_BYTES, {
    line(bytes) {
      const text = bytes.toString().trim();
      const message = isUtf8(bytes) ? tryParse(text) : undefined;
      // Last to first, so that a tap that only watches hears a request before one that acts on it.
      for (const tap of text === '' ? [] : taps.toReversed()) tap.fromClient?.(text, message);
    },
    oversized: (head) => taps.map((tap) => tap.onOversized?.(head)),
  });
  const input = new PassThrough();
  client.input.on('data', (chunk: Buffer) => fromClient.push(chunk)).on('end', () => fromClient.endLine());
  client.input.on('error', (error) => input.destroy(error)).pipe(input);

  const send = (text: string): Promise<unknown> =>
    taps.reduce<Promise<unknown> | undefined>((taken, tap) => taken ?? tap.send?.(text), undefined) ??
    outlet.send(text);
  // The kit writes each message in one piece.
  const output = new Writable({
    decodeStrings: false,
    write(line: string, _encoding, done) {
      if (line === '') return done();
      const sent = send(line.trimEnd()).finally(() => wire.sending.delete(sent));
      wire.sending.add(sent);
      done();
    },
  });
  client.output.on('error', (error) => output.destroy(error));
  return { input, output };
}

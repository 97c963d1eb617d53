import { setTimeout as sleep } from 'node:timers/promises';
import type { Server } from '@modelcontextprotocol/server';
import { textBlock } from '@plumbline-mcp/kit';
import { isRecord } from '@plumbline-mcp/kit/extend';
import { type Fields, LIST_METHODS } from '../../domain/messages.ts';
import type { Outlet } from '../../wire/outlet.ts';
import type { Fault, FaultName } from './catalogue.ts';

const LOOP_CURSOR = 'and-again';
/** What `bad-schema` puts in place of a value that is not a string. */
export const WRONG_TYPE = 'the wrong type';

/** Sends a reply as its faults would have it. Returns false if it was withheld. */
export async function sendSpoiled(reply: Fields, faults: Fault[], channel: Outlet): Promise<boolean> {
  const fault = (name: FaultName): Fault | undefined => faults.find((candidate) => candidate.name === name);
  const slow = fault('slow');
  if (slow) await sleep(slow.ms ?? 2000);
  if (fault('crash')) channel.crash();
  if (fault('crash') || fault('no-answer')) return false;

  const { result } = reply;
  const text = JSON.stringify(isRecord(result) ? { ...reply, result: faults.reduce(spoil, result) } : reply);
  if (fault('not-json')) await channel.send('This line is not JSON.');
  if (fault('unknown-id')) await channel.send(JSON.stringify({ ...reply, id: 'never-requested' }));
  if (fault('drop-stream')) {
    await channel.breakOff(text);
    return false;
  }
  const split = fault('split');
  await channel.send(text, split && (split.ms ?? 50));
  if (fault('duplicate')) await channel.send(text);
  return true;
}

function spoil(result: Fields, { name, bytes = 16 * 2 ** 20 }: Fault): Fields {
  const { content, structuredContent } = result;
  if (name === 'cursor-loop') return { ...result, nextCursor: result.nextCursor ?? LOOP_CURSOR };
  if (name === 'oversized') {
    const padding = 'x'.repeat(bytes);
    return Array.isArray(content)
      ? { ...result, content: [...content, textBlock(padding)] }
      : { ...result, padding };
  }
  if (name !== 'bad-schema') return result;
  // A tool's own output schema if it has one, else the protocol's schema for the result.
  return isRecord(structuredContent)
    ? { ...result, structuredContent: mistyped(structuredContent) }
    : mistyped(result);
}

function mistyped(fields: Fields): Fields {
  const wrong = Object.entries(fields).map(([key, value]) =>
    key === 'resultType' || key === '_meta'
      ? [key, value]
      : [key, typeof value === 'string' ? 0 : WRONG_TYPE],
  );
  return Object.fromEntries(wrong);
}

/** Makes the cursor that `cursor-loop` puts on a last page lead back to the first. */
export function serveLoopCursor(server: Server): void {
  for (const method of LIST_METHODS) {
    server.use(method, (request, ctx, next) => {
      const { cursor, ...params } = request.params ?? {};
      return next(cursor === LOOP_CURSOR ? { ...request, params } : request, ctx);
    });
  }
}

export const isLoopCursor = (cursor: unknown): boolean => cursor === LOOP_CURSOR;

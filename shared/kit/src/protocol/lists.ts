// https://modelcontextprotocol.io/specification/2026-07-28/server/utilities/pagination
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { orUndefined } from '../common/json.ts';
import { decodeCursor, encodeCursor } from '../results/cursors.ts';

export const invalidListCursor = (): ProtocolError =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid cursor. List again without one.');

/** The key in the cursor of a list method, which reports a bad one as a protocol error. */
export function decodeListCursor<Key>(list: string, cursor: string | undefined, keySchema: z.ZodType<Key>) {
  const key = orUndefined(() => decodeCursor(list, cursor, keySchema));
  if (cursor && key === undefined) throw invalidListCursor();
  return key;
}

/** One page of a list in fixed order, such as the tools or the prompts. */
export function pageOfNamed<Item extends { name: string }>(
  list: string,
  all: readonly Item[],
  cursor: string | undefined,
  pageSize: number,
) {
  const after = decodeListCursor(list, cursor, z.string());
  const start = all.findIndex((item) => item.name === after) + 1;
  if (after !== undefined && start === 0) throw invalidListCursor();
  const items = all.slice(start, start + pageSize);
  const hasMore = start + pageSize < all.length;
  return { items, nextCursor: hasMore ? encodeCursor(list, items.at(-1)?.name) : undefined };
}

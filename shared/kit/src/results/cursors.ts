import { AsyncLocalStorage } from 'node:async_hooks';
import type * as z from 'zod';
import { UserError } from '../common/errors.ts';
import { orUndefined } from '../common/json.ts';

const CURSOR_VERSION = 1;

/** The subject of the call that is running. It is implicit, so that no tool can forget to check it. */
const cursorOwner = new AsyncLocalStorage<string>();

/** Cursors made during `work` are refused for any other subject. Without one this costs nothing. */
export function withCursorsOf<Result>(subject: string | undefined, work: () => Result): Result {
  return subject === undefined ? work() : cursorOwner.run(subject, work);
}

/**
 * A cursor holds the key to resume after, so it survives changes to the list and works on any replica.
 * `query` is whatever defines the list (its name and filters); a cursor made for another query is refused.
 */
export function encodeCursor(query: unknown, key: unknown): string {
  return Buffer.from(JSON.stringify([CURSOR_VERSION, fingerprint(query), key])).toString('base64url');
}

/** The key inside `cursor`, or undefined for the first page. */
export function decodeCursor<Key>(query: unknown, cursor: string | undefined, keySchema: z.ZodType<Key>) {
  if (cursor === undefined || cursor === '') return undefined;
  const parts: unknown = orUndefined(() => JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  const [version, madeFor, key] = Array.isArray(parts) ? parts : [];
  const parsed = keySchema.safeParse(key);
  if (version === CURSOR_VERSION && madeFor === fingerprint(query) && parsed.success) return parsed.data;
  throw new UserError(
    'Invalid cursor: it is damaged or belongs to a call with other arguments. ' +
      'Repeat the earlier call with the cursor it returned, or leave the cursor out to start again.',
  );
}

/** FNV-1a. It catches mix-ups, not forgery: a cursor grants nothing, so each page checks access anew. */
function fingerprint(query: unknown): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(JSON.stringify([cursorOwner.getStore(), query])))
    hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(36);
}

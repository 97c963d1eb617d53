import { sliceWhole } from '../errors.ts';

export const DEFAULT_RESULT_CHARS = 60_000;

/** Clients drop the connection on a message of 10 MiB, so every reply stays under this. */
export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;

/** A result travels twice, as text and as structured content, beside a little envelope. */
const MAX_TEXT_BYTES = MAX_MESSAGE_BYTES / 2 - 64 * 1024;
const WORST_BYTES_PER_CHAR = '\\u0000'.length;

/** How much text one result may hold. */
export interface Budget {
  readonly limit: number;
  /** What `text` uses of the limit: its length, or its size on the wire where that is what binds. */
  sizeOf(text: string): number;
}

/** `maxChars` of 0 asks for all that a client can receive. */
export function createBudget(maxChars: number): Budget {
  const limit = Math.min(maxChars || MAX_TEXT_BYTES, MAX_TEXT_BYTES);
  return limit * WORST_BYTES_PER_CHAR <= MAX_TEXT_BYTES
    ? { limit, sizeOf: (text) => text.length }
    : { limit, sizeOf: bytesAsJson };
}

/** Counted rather than serialised, since these texts run to megabytes. It never comes out too low. */
function bytesAsJson(text: string): number {
  let bytes = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 0x80) bytes += code < 0x800 ? 2 : code >= 0xd800 && code <= 0xdfff ? WORST_BYTES_PER_CHAR : 3;
    else if (code >= 0x20) bytes += code === 0x22 || code === 0x5c ? 2 : 1;
    else bytes += code === 0x0a || code === 0x0d || code === 0x09 ? 2 : WORST_BYTES_PER_CHAR;
  }
  return bytes;
}

export function fits(budget: Budget, text: string): boolean {
  return text.length <= budget.limit && budget.sizeOf(text) <= budget.limit;
}

/** What is left of `budget` after some text, or after a number of characters kept for later. */
export function without(budget: Budget, used: string | number): Budget {
  const size = typeof used === 'string' ? budget.sizeOf(used) : used;
  return { limit: Math.max(0, budget.limit - size), sizeOf: budget.sizeOf };
}

/** The longest start of `text` that fits. It ends after a line, unless the first line alone is too long. */
export function cutAtLine(budget: Budget, text: string): string {
  if (fits(budget, text)) return text;
  let start = sliceWhole(text, budget.limit);
  while (!fits(budget, start)) {
    const share = budget.limit / budget.sizeOf(start);
    start = sliceWhole(start, Math.min(start.length - 1, Math.floor(start.length * share)));
  }
  return start.slice(0, start.lastIndexOf('\n') + 1 || start.length);
}

import type { ContentBlock } from '@modelcontextprotocol/server';
import { prettyJson } from '../common/json.ts';
import { sliceWhole } from '../common/wording.ts';
import type { Host } from './hosts.ts';

export const DEFAULT_RESULT_CHARS = 60_000;

/** Clients drop the connection on a message of 10 MiB, so every reply stays under this. */
export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;

/** A result is sent twice, as text and as structured content, inside a small envelope. */
const MAX_TEXT_BYTES = MAX_MESSAGE_BYTES / 2 - 64 * 1024;
const WORST_BYTES_PER_CHAR = '\\u0000'.length;

/** How much one result may hold. A handler gets its own as `ctx.budget`. */
export interface Budget {
  readonly limit: number;
  /** How much of the limit `text` uses: its length, or more where a limit on bytes or lines is the tighter one. */
  sizeOf(text: string): number;
  /** The same for structured content. */
  sizeOfStructured?(value: object): number;
}

/** What can be measured against a budget: a text, or a tool's result. */
export type Sizable = string | { content?: ContentBlock[]; structuredContent?: object | undefined };

/** A budget of `maxChars`, where 0 is all that a client can receive. Undefined takes the host's size or the default. */
export function createBudget(maxChars: number | undefined, host?: Host): Budget {
  const chosen = maxChars ?? host?.pageBytes;
  const limit = Math.min((chosen ?? DEFAULT_RESULT_CHARS) || MAX_TEXT_BYTES, MAX_TEXT_BYTES);
  const countsBytes = host?.pageBytes !== undefined || limit * WORST_BYTES_PER_CHAR > MAX_TEXT_BYTES;
  const sizeOfJson = (json: string): number => (countsBytes ? Buffer.byteLength(json) : json.length);
  const lineCost = host?.maxLines && maxChars !== 0 ? limit / host.maxLines : 0;
  return {
    limit,
    sizeOf(text) {
      const size = countsBytes ? sizeOfJson(JSON.stringify(text)) - '""'.length : text.length;
      return lineCost ? Math.max(size, Math.ceil((text.split('\n').length - 1) * lineCost)) : size;
    },
    sizeOfStructured: (value) => (host?.textOnly ? 0 : sizeOfJson(JSON.stringify(value))),
  };
}

/** The text that a block shows the model. Media has none. */
export function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  return block.type === 'resource' && 'text' in block.resource ? block.resource.text : '';
}

/** The size of the larger of a result's two forms, since a host may show its model either. */
export function sizeOfResult(budget: Budget, result: Sizable): number {
  if (typeof result === 'string') return budget.sizeOf(result);
  const { content, structuredContent: value } = result;
  const text = content?.map(textOf).join('\n') ?? prettyJson(value);
  return Math.max(budget.sizeOf(text), (value && budget.sizeOfStructured?.(value)) ?? 0);
}

/** Whether `text` is within the budget. */
export function fits(budget: Budget, text: string): boolean {
  return text.length <= budget.limit && budget.sizeOf(text) <= budget.limit;
}

/** What is left of `budget` after some text, or after a number of characters. */
export function remainingBudget(budget: Budget, used: string | number): Budget {
  const size = typeof used === 'string' ? budget.sizeOf(used) : used;
  return { ...budget, limit: Math.max(0, budget.limit - size) };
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

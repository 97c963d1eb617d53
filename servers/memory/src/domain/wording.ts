import { excerpt } from '@plumbline-mcp/kit';
import type { Relation } from './model.ts';

/** How many items a message names before it only counts. */
export const MAX_NAMED = 5;

export const quote = (text: string): string => JSON.stringify(excerpt(text, 120));

export const describeRelation = ({ from, relationType, to }: Relation): string =>
  [from, relationType, to].map(quote).join(' → ');

export function listSome(items: string[], total = items.length): string {
  const named = items.slice(0, MAX_NAMED).join(', ');
  return total > MAX_NAMED ? `${named} and ${total - MAX_NAMED} more` : named;
}

export const sentences = (...parts: (string | false | undefined)[]): string | undefined =>
  parts.filter(Boolean).join(' ') || undefined;

export const count = (number: number, one: string, many = `${one}s`): string =>
  `${number} ${number === 1 ? one : many}`;

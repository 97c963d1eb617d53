import { sliceWhole } from '../errors.ts';
import { type Budget, cutAtLine, fits, without } from './budget.ts';

// The last resort for a result that its handler did not page: cut it, and say so inside it.

const NOTICE = '[Partial result: cut at the size limit. Ask for less, or raise --max-result-chars.]';

export const prettyJson = (value: unknown): string => JSON.stringify(value, null, 2);

/** `text` if it fits, else its start and a notice. JSON objects and arrays stay valid JSON. */
export function boundText(budget: Budget, text: string): string {
  if (fits(budget, text)) return text;
  const json = parseContainer(text);
  if (json) return prettyJson(shrinkJson(budget, json));
  return `${cutAtLine(without(budget, `\n${NOTICE}`), text)}\n${NOTICE}`;
}

function parseContainer(text: string): object | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Keeps every field, and shortens the long arrays and strings until the whole fits. */
export function shrinkJson<Value extends object>(budget: Budget, value: Value): Value {
  for (let allowance = budget.limit; ; allowance = Math.floor(allowance * 0.8)) {
    const start = keepStart(value, { left: allowance });
    const marked = Array.isArray(start) ? [...start, NOTICE] : { ...(start as object), truncated: NOTICE };
    if (allowance === 0 || fits(budget, prettyJson(marked))) return marked as Value;
  }
}

/** Short strings are names and enum values, which mean nothing when cut. */
const SHORT_STRING = 100;
const PUNCTUATION = 8;

function keepStart(value: unknown, allowance: { left: number }): unknown {
  allowance.left -= PUNCTUATION;
  if (typeof value === 'string') {
    const room = Math.max(allowance.left, SHORT_STRING);
    allowance.left -= Math.min(value.length, room);
    return value.length <= room ? value : `${sliceWhole(value, room)}…`;
  }
  if (Array.isArray(value)) {
    const kept: unknown[] = [];
    for (const item of value) {
      if (allowance.left <= 0) break;
      kept.push(keepStart(item, allowance));
    }
    return kept;
  }
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, keepStart(field, allowance)]));
}

/** Whether a structured value holds more than a result may, not counting the punctuation of JSON. */
export function overflows(budget: Budget, value: unknown): boolean {
  return weigh(budget, value) > budget.limit;
}

function weigh(budget: Budget, value: unknown): number {
  if (typeof value === 'string') return budget.sizeOf(value);
  if (value === null || typeof value !== 'object') return 1;
  let total = 0;
  for (const field of Object.values(value)) total += weigh(budget, field);
  return total;
}

import { orUndefined, prettyJson } from '../common/json.ts';
import { sliceWhole } from '../common/wording.ts';
import { type Budget, cutAtLine, fits, remainingBudget } from './budget.ts';

// The last resort for a result that its handler did not page: cut it, and say so inside it.

const NOTICE = '[Partial result: cut at the size limit. Ask for less, or raise --max-result-chars.]';

/** `text` if it fits, else its start and a notice. JSON objects and arrays stay valid JSON. */
export function truncateText(budget: Budget, text: string): string {
  if (fits(budget, text)) return text;
  const json: object | undefined = /^\s*[[{]/.test(text) ? orUndefined(() => JSON.parse(text)) : undefined;
  if (json) return prettyJson(truncateJson(budget, json));
  return `${cutAtLine(remainingBudget(budget, `\n${NOTICE}`), text)}\n${NOTICE}`;
}

/** Keeps every field, and shortens the long arrays and strings until the whole fits. */
export function truncateJson<Value extends object>(budget: Budget, value: Value): Value {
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
    return value.flatMap((item) => (allowance.left > 0 ? [keepStart(item, allowance)] : []));
  }
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, keepStart(field, allowance)]));
}

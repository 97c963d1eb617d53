/** Whether `value` is a JSON object, not an array or null. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** JSON indented by two spaces, which is how structured results are shown as text. */
export const prettyJson = (value: unknown): string => JSON.stringify(value, null, 2);

const strictUtf8 = new TextDecoder('utf-8', { fatal: true });

/** Parses a line or a body. Invalid UTF-8 throws, since replacing it would silently change the user's data. */
export const parseJson = (bytes: Uint8Array): unknown => JSON.parse(strictUtf8.decode(bytes));

/** The result of `attempt`, or undefined if it throws. */
export function orUndefined<Value>(attempt: () => Value): Value | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** Shortens a caller's own text before a message quotes it. */
export function excerpt(text: string, maxLength = 200): string {
  return text.length <= maxLength ? text : `${sliceWhole(text, maxLength)}…`;
}

/** The first `length` UTF-16 units of `text`, one fewer where that would split a character. */
export function sliceWhole(text: string, length: number): string {
  const last = text.charCodeAt(length - 1);
  return text.slice(0, Math.max(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length));
}

/** How many items a message names before it only counts. */
export const MAX_NAMED = 5;

/** `a, b, c, d, e and 3 more`. `total` is for a list of which only the start was gathered. */
export function listSome(items: readonly string[], total = items.length, separator = ', '): string {
  const named = items.slice(0, MAX_NAMED).join(separator);
  return total > MAX_NAMED ? `${named} and ${total - MAX_NAMED} more` : named;
}

/** `1 file`, `2 files`. */
export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;

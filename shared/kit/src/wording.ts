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

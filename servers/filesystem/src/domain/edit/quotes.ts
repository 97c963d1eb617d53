const QUOTE = /['‘’‚"“”„]/g;

/** Keeps the length, so a place in the result is the same place in `text`. */
export const straighten = (text: string): string => text.replaceAll(/[‘’‚]/g, "'").replaceAll(/[“”„]/g, '"');

/** `newText` with the kind of quotes that `original`, the text it replaces, has. */
export function withQuotesOf(original: string, newText: string): string {
  const had: string[] = original.match(QUOTE) ?? [];
  const has = newText.match(QUOTE) ?? [];
  const isSame = (old: string | undefined, now: string | undefined) =>
    old !== undefined && now !== undefined && straighten(old) === straighten(now);
  // Quotes that come in the same order at either end are the same quotes.
  let head = 0;
  while (isSame(had[head], has[head])) head++;
  let tail = 0;
  while (head + tail < Math.min(had.length, has.length) && isSame(had.at(-1 - tail), has.at(-1 - tail)))
    tail++;

  let count = 0;
  return newText.replaceAll(QUOTE, (quote: string, at: number) => {
    const index = count++;
    const kept =
      index < head ? had[index] : index >= has.length - tail ? had.at(index - has.length) : undefined;
    if (kept && (had.length === has.length || kept === straighten(kept))) return kept;
    const isCurled = kept || (!had.includes(quote) && had.some((old) => straighten(old) === quote));
    if (!isCurled || quote !== straighten(quote)) return quote;
    const opens =
      at === 0
        ? !/^['‘’"“”]/.test(original) || /^[‘“]/.test(original)
        : /[\s([{—‘“]/.test(newText.charAt(at - 1));
    return (quote === '"' ? '”“' : '’‘').charAt(Number(opens));
  });
}

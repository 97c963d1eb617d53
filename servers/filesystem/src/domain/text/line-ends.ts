export const LINE_ENDS = { lf: '\n', crlf: '\r\n' };
export type LineEnds = keyof typeof LINE_ENDS;

/** A lone CR ends a line only in a text that has no LF. */
const endsIn = (text: string): RegExp => (text.includes('\n') ? /\r?\n/g : /\r/g);

function kindsIn(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [end] of text.matchAll(endsIn(text))) counts.set(end, (counts.get(end) ?? 0) + 1);
  return counts;
}

/**
 * `text` with the named line ends, or with those of the text that it replaces. Where that one mixes them, a line that
 * it has too keeps its own. A `text` that itself mixes them, as a CSV file with breaks in its cells does, stays as it is.
 */
export function withLineEnds(text: string, wanted: LineEnds | { as: string }): string {
  if (typeof wanted === 'string') return text.replaceAll(/\r?\n/g, LINE_ENDS[wanted]);
  const [[usual] = [], other] = [...kindsIn(wanted.as)].sort(([, a], [, b]) => b - a);
  if (!usual || kindsIn(text).size > 1) return text;
  if (!other) return text.replaceAll(/\r?\n/g, usual);
  // Each line's ends from last to first, so that `pop` gives them in order.
  const known = new Map<string, string[]>();
  for (const line of wanted.as.split('\n').slice(0, -1).reverse()) {
    const [bare, end] = line.endsWith('\r') ? [line.slice(0, -1), '\r\n'] : [line, '\n'];
    const ends = known.get(bare) ?? [];
    known.set(bare, ends);
    ends.push(end);
  }
  const lines = text.split(/\r?\n/);
  return lines
    .map((line, at) => (at < lines.length - 1 ? line + (known.get(line)?.pop() ?? usual) : line))
    .join('');
}

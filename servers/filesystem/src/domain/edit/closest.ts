import { excerpt } from '@plumbline-mcp/kit';

const MAX_SHOWN = 12;
const MAX_COMPARED_CHARS = 200;
const MIN_LIKENESS = 0.35;

/** Shows where `text` comes nearest to `oldText`, so that the next try can copy from there. */
export function closestLines(text: string, oldText: string): string {
  const lines = text.split('\n');
  const wanted = oldText.split('\n');
  const start = startByEqualLines(lines, wanted) ?? startByLikeness(lines, wanted);
  if (start === undefined)
    return 'Nothing in the file is close to it. Read the file again and copy the text from it.';

  const firstDifferent = wanted.findIndex((line, index) => line.trim() !== lines[start + index]?.trim());
  const first = Math.max(0, wanted.length <= MAX_SHOWN ? start : start + firstDifferent - 2);
  const shown = lines
    .slice(first, first + Math.min(wanted.length, MAX_SHOWN))
    .map((line, index) => `${first + index + 1}: ${excerpt(line, 300)}`);
  return `The closest lines are these. Copy oldText from them exactly.\n${shown.join('\n')}`;
}

const squeeze = (line: string): string =>
  line.slice(0, MAX_COMPARED_CHARS).replaceAll(/\s+/g, '').toLowerCase();

/** Each line that both have votes for where the block starts, and a longer line counts for more. */
function startByEqualLines(lines: string[], wanted: string[]): number | undefined {
  const places = new Map(wanted.map((line, index) => [squeeze(line), index]));
  const votes = new Map<number, number>();
  let best: { start: number | undefined; weight: number } = { start: undefined, weight: 3 };
  for (const [index, line] of lines.entries()) {
    const key = squeeze(line);
    const place = places.get(key);
    if (place === undefined) continue;
    const weight = (votes.get(index - place) ?? 0) + key.length;
    votes.set(index - place, weight);
    if (weight > best.weight) best = { start: index - place, weight };
  }
  return best.start;
}

/** Finds the line that shares most pairs of letters with the longest line of the block. */
function startByLikeness(lines: string[], wanted: string[]): number | undefined {
  const keys = wanted.map(squeeze);
  const probe = keys.reduce((longest, key) => (key.length > longest.length ? key : longest));
  const pairAt = (key: string, at: number): number => key.charCodeAt(at) * 0x4000 + key.charCodeAt(at + 1);
  const pairs = new Set(Array.from({ length: probe.length - 1 }, (_, at) => pairAt(probe, at)));
  let best: { start: number | undefined; likeness: number } = { start: undefined, likeness: MIN_LIKENESS };
  for (const [index, line] of lines.entries()) {
    const key = squeeze(line);
    const shared = new Set<number>();
    for (let at = 0; at < key.length - 1; at++) if (pairs.has(pairAt(key, at))) shared.add(pairAt(key, at));
    // oldText is often only part of a line, so the rest of the line counts little against it.
    const likeness = shared.size / (pairs.size + Math.abs(key.length - probe.length) / 8);
    if (likeness > best.likeness) best = { start: index - keys.indexOf(probe), likeness };
  }
  return best.start;
}

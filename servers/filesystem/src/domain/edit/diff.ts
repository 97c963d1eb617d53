import { type Budget, cutAtLine, fits } from '@plumbline-mcp/kit';
import { diffArrays } from 'diff';
import { countOf } from '../text/line-breaks.ts';
import type { Replacement } from './types.ts';

const CONTEXT_LINES = 4;

/** The search for the shortest diff is quadratic. Past this many changed lines, a block is shown as rewritten. */
const MAX_EDIT_LENGTH = 300;

const CUT_NOTICE =
  '[Partial result: the diff is cut here, but the edits are not. Use read_text_file to see the file.]';

/** A unified diff in a code fence. It is built around the known changes, so its cost does not grow with the file. */
export function formatDiff(path: string, original: string, changes: Replacement[], budget: Budget): string {
  let diff = `Index: ${path}\n${'='.repeat(67)}\n--- ${path}\toriginal\n+++ ${path}\tmodified\n`;
  for (const hunk of hunksOf(original, changes)) {
    diff += hunk;
    if (diff.length > budget.limit) break;
  }
  const longestRun = (diff.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  const whole = `${fence}diff\n${diff}${fence}\n\n`;
  if (fits(budget, whole)) return whole;
  return `${fence}diff\n${cutAtLine(budget, diff).replace(/\n?$/, '\n')}${fence}\n\n${CUT_NOTICE}`;
}

/** Whole lines of the original, with the changes that fall in them. */
interface Block {
  start: number;
  end: number;
  changes: Replacement[];
}

function* hunksOf(original: string, changes: Replacement[]): Generator<string> {
  let position = 0;
  let line = 1;
  let growth = 0;
  for (const block of blocksOf(original, changes)) {
    line += countOf('\n', original, position, block.start);
    position = block.start;
    const before = linesOf(original.slice(block.start, block.end));
    const after = linesOf(textAfter(original, block));
    const rows = trimContext(compare(before, after));
    const count = (sign: string): number => rows.kept.filter((row) => row[0] !== sign).length;
    const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
    const first = line + rows.dropped;
    if (rows.kept.length > 0) {
      const body = rows.kept.map((row) =>
        row.endsWith('\n') ? row : `${row}\n\\ No newline at end of file\n`,
      );
      yield `@@ -${range(first, count('+'))} +${range(first + growth, count('-'))} @@\n${body.join('')}`;
    }
    growth += after.length - before.length;
  }
}

function* blocksOf(original: string, changes: Replacement[]): Generator<Block> {
  let block: Block | undefined;
  for (const change of changes) {
    // Changes on one long line would otherwise each search it for its ends.
    const isOnLastLine = block && !original.slice(block.changes.at(-1)?.end, change.end).includes('\n');
    if (block && isOnLastLine) {
      block.changes.push(change);
      continue;
    }
    const start = lineStart(original, change.start, CONTEXT_LINES);
    const end = lineEnd(original, change.end, CONTEXT_LINES);
    if (block && start > block.end) yield block;
    if (!block || start > block.end) block = { start, end, changes: [] };
    block.end = end;
    block.changes.push(change);
  }
  if (block) yield block;
}

function lineStart(text: string, position: number, linesBack: number): number {
  let at = position;
  for (let count = 0; count <= linesBack && at >= 0; count++)
    at = at === 0 ? -1 : text.lastIndexOf('\n', at - 1);
  return at + 1;
}

function lineEnd(text: string, position: number, linesOn: number): number {
  let at = position;
  for (let count = 0; count <= linesOn; count++) at = text.indexOf('\n', at) + 1 || text.length;
  return at;
}

function textAfter(original: string, { start, end, changes }: Block): string {
  const parts = changes.map(
    (change, index) => original.slice(changes[index - 1]?.end ?? start, change.start) + change.text,
  );
  return parts.join('') + original.slice(changes.at(-1)?.end, end);
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Each line with its sign. */
function compare(before: string[], after: string[]): string[] {
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) head++;
  let tail = 0;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [removed, added] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const signed = (sign: string, lines: string[]): string[] => lines.map((line) => sign + line);
  const middle = diffArrays(removed, added, { maxEditLength: MAX_EDIT_LENGTH })?.flatMap((part) =>
    signed(part.added ? '+' : part.removed ? '-' : ' ', part.value),
  );
  return [
    ...signed(' ', before.slice(0, head)),
    ...(middle ?? [...signed('-', removed), ...signed('+', added)]),
    ...signed(' ', before.slice(before.length - tail)),
  ];
}

function trimContext(rows: string[]): { dropped: number; kept: string[] } {
  const isChange = (row: string): boolean => row[0] !== ' ';
  const first = rows.findIndex(isChange);
  const dropped = Math.max(0, first - CONTEXT_LINES);
  return {
    dropped,
    kept: first < 0 ? [] : rows.slice(dropped, rows.findLastIndex(isChange) + 1 + CONTEXT_LINES),
  };
}

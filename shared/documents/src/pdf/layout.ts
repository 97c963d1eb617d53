// Pieces are taken in the order in which they were drawn, which is nearly always reading order. A short line in type
// clearly larger than the page's usual is a heading.
import { table } from '../formats/table.ts';
import { nearest } from './annotations.ts';
import { RIGHT_TO_LEFT } from './direction.ts';
import type { Table } from './find-tables.ts';
import { type Box, overlapX, runs } from './geometry.ts';
import { isUnder } from './grid.ts';
import { BULLET, isOnLine, type Piece, usualSize } from './pieces.ts';

/** A line of ours about something on the page, such as a picture or a comment. */
export interface Notice extends Box {
  text: string;
  /** Whether it takes up room between the lines, rather than lying over them. */
  isFigure: boolean;
}

// As multiples of the font size.
const PARAGRAPH_GAP = 1.7;
/** A sentence goes on across a gap this wide. */
const DOUBLE_SPACING = 2.6;
const HEADING_SIZE = 1.15;
const MAX_HEADING_LENGTH = 120;

export function layOut(pieces: Piece[], tables: Table[], notices: Notice[]): string {
  const bodySize = usualSize(pieces);
  // Where most of a page is small print, its running text is larger than usual too.
  const running = new Set(
    runs(pieces, (last, next) => last.size === next.size && isUnder(last, next))
      .filter((lines) => lines.length > 3 || lines.some(({ text }) => text.length > MAX_HEADING_LENGTH))
      .flat(),
  );
  const tableOf = new Map(tables.flatMap((found) => found.pieces.map((piece) => [piece, found] as const)));
  const shown = pieces.filter((piece) => (tableOf.get(piece)?.pieces[0] ?? piece) === piece);
  const lines = runs(
    shown,
    (last, next) => !tableOf.has(last) && !tableOf.has(next) && !next.angle && isOnLine(last, next),
  ).map((line) => {
    const first = line[0] as Piece;
    const rows = tableOf.get(first)?.rows;
    if (line.some(({ text }) => RIGHT_TO_LEFT.test(text))) line.sort((a, b) => b.left - a.left);
    const words = line
      .map(({ text }) => text)
      .join('  ')
      .replace(BULLET, '- ');
    const isLarge = line.every((piece) => piece.size >= bodySize * HEADING_SIZE && !running.has(piece));
    const isSentence = /^(\p{Ll}.*|.{60,})\.$/u.test(words);
    const isHeading =
      isLarge && !isSentence && words.length <= MAX_HEADING_LENGTH && /[\p{L}\p{N}].|\p{Lo}/u.test(words);
    const text = rows ? table(rows).trimEnd() : isHeading ? `### ${words}` : words;
    return {
      text,
      first,
      pieces: tableOf.get(first)?.pieces ?? line,
      standsAlone: rows !== undefined || isHeading,
    };
  });
  const paragraphs = runs(
    lines,
    (last, next) =>
      !last.standsAlone &&
      !next.standsAlone &&
      next.first.y - last.first.y <=
        next.first.size *
          (/[\p{L},-]$/u.test(last.text) && /^\p{Ll}/u.test(next.text) ? DOUBLE_SPACING : PARAGRAPH_GAP),
  );

  // A notice follows the paragraph that it belongs to, so that it parts no sentence.
  const blocks = [
    [],
    ...paragraphs.map((paragraph) => [paragraph.map(({ text }) => text).join('\n')]),
  ] as string[][];
  const blockOf = new Map(
    paragraphs.flatMap((paragraph, at) =>
      paragraph.flatMap((line) => line.pieces.map((piece) => [piece, at + 1] as const)),
    ),
  );
  for (const notice of notices) {
    const over = pieces.filter((piece) => piece.bottom <= notice.top + piece.size);
    const inColumn = over.filter((piece) => overlapX(piece, notice) > 0);
    const anchor = nearest(notice.isFigure ? (inColumn.length > 0 ? inColumn : over) : pieces, notice);
    blocks[anchor ? (blockOf.get(anchor) ?? 0) : 0]?.push(notice.text);
  }
  return blocks.flatMap((block) => [...new Set(block)]).join('\n\n');
}

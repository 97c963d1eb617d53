// Glyphs are joined into words, and words into pieces: a line of a paragraph, or of a table's cell.
import { fromLeftToRight, RIGHT_TO_LEFT } from './direction.ts';
import {
  around,
  type Box,
  commonest,
  middleX,
  middleY,
  overlapX,
  overlapY,
  runs,
  turn,
  widthOf,
} from './geometry.ts';
import { extentOf, type Glyph, IDEOGRAPH, type Printed } from './glyphs.ts';
import type { Rules } from './graphics.ts';

/** Its box is as seen when most of the page's text is upright, and its angle is from that text. */
export type Piece = Printed;

// As multiples of the font size.
const WORD_GAP = 0.17;
const MIN_CELL_GAP = 0.7;
const SURE_CELL_GAP = 1.5;

/** Symbol fonts put their bullets into the private use area. */
export const BULLET = /^([•◦▪‣●○■\ue000-\uf8ff]\s*|\ufffd\s+)/;
const LIST_MARK = /^([•◦▪‣●○■\ue000-\uf8ff\ufffd–-]|\(?(\d{1,3}|[a-z]|[ivx]+)[.)]|\[\d+\])$/;
export const NUMBER = /^[(<>~±+−–-]?[$€£¥]? ?\(?[\d.,]*\d[\d., ]*[%)*]*$/;
const FIGURES = /^([^\p{L}]*\d[^\p{L},]*|[-–—])$/u;
/** TeX draws an accent as a glyph of its own, over its letter. */
const ACCENTS = new Map(
  [...'`´ˆ˜¯˘˙¨˚˝ˇ¸˛'].map((accent, at) => [
    accent,
    '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328'[at],
  ]),
);

/** The font size that most of the characters have. */
export const usualSize = (texts: Printed[]): number =>
  commonest(
    texts,
    ({ size }) => Math.round(size * 10) / 10,
    ({ text }) => text.length,
  );

export const isOnLine = (a: Printed, b: Printed): boolean =>
  a.angle === b.angle && overlapY(a, b) > Math.min(a.size, b.size) * 0.45;

/** In the order in which they are drawn. `angle` is that of most of the page's text. */
export function toPieces(glyphs: Glyph[], rules: Rules, angle: number): Piece[] {
  const seen = new Map<string, Printed[]>();
  /** Bold and shadows are often made by drawing text twice. */
  function isFirstCopy(word: Printed): boolean {
    const key = `${word.text} ${Math.round(word.size)}`;
    const copies = seen.get(key) ?? seen.set(key, []).get(key) ?? [];
    const reach = Math.min(word.size * 0.15, widthOf(word) / 2);
    const isCopy = copies.some(
      ({ left, y }) => Math.abs(left - word.left) < reach && Math.abs(y - word.y) < word.size * 0.15,
    );
    return !isCopy && copies.push(word) > 0;
  }
  // A stray space from another line would cut this one in two.
  let inked: Glyph | undefined;
  const kept = glyphs.filter((glyph) => {
    if (glyph.text !== ' ') inked = glyph;
    return inked !== undefined && (inked === glyph || isOnLine(inked, glyph));
  });
  const lines = runs(
    kept,
    (last, next, [first = last]) => isOnLine(last, next) || (first.size > last.size && isOnLine(first, next)),
  );
  return lines.flatMap((line) => {
    const turned = (line[0] as Glyph).angle - angle;
    const ordered = line.some(({ text }) => RIGHT_TO_LEFT.test(text)) ? fromLeftToRight(line) : inOrder(line);
    const ownRules = turned ? { plain: [], down: [] } : rules;
    const box = around(line);
    const walls = ownRules.down.filter((rule) => rule.top < middleY(box) && rule.bottom > middleY(box));
    const words = toWords(ordered, strikesOf(ordered, box, ownRules.plain), walls).filter(isFirstCopy);
    return joinWords(words, walls).map((piece) => {
      if (!turned) return { ...piece, angle: 0 };
      const seenBox = turn(piece, -turned);
      return { ...piece, ...seenBox, y: seenBox.bottom, angle: turned };
    });
  });
}

/** A subscript may be drawn after its line, and PDFium sorts a line from left to right even if it is upside down. */
function inOrder(line: Glyph[]): Glyph[] {
  const inked = line.filter(({ text }) => text !== ' ' && !ACCENTS.has(text));
  if (inked.every((glyph, at) => middleX(glyph) > (inked[at - 1]?.left ?? -Infinity))) return line;
  // Texts that are printed over one another are not shuffled.
  inked.sort((a, b) => a.left - b.left);
  const isOverprinted = inked.some((glyph, at) => middleX(glyph) < (inked[at - 1]?.right ?? -Infinity));
  const parts = runs(line, (last, next) => isOverprinted && middleX(next) > last.left - last.size / 4);
  return parts.sort(([a], [b]) => (a as Glyph).left - (b as Glyph).left).flat();
}

/** Rules through the line that start and end where letters do. A chart's grid line goes on past them. */
const strikesOf = (line: Glyph[], box: Box, rules: Box[]): Box[] =>
  rules.filter(
    (rule) =>
      overlapY(rule, box) >= 0 &&
      widthOf(rule) > (line[0] as Glyph).size * 0.4 &&
      (['left', 'right'] as const).every((side) =>
        line.some(
          (glyph) => Math.abs(glyph[side] - rule[side]) < glyph.size * 0.3 && isAtStrikeHeight(rule, glyph),
        ),
      ),
  );

const isAtStrikeHeight = (rule: Box, { y, size }: Glyph): boolean =>
  y - middleY(rule) > size * 0.15 && y - middleY(rule) < size * 0.5;

const isWalled = (walls: Box[], a: Box, b: Box, slack = 1): boolean =>
  walls.some((wall) => middleX(wall) > a.right - slack && middleX(wall) < b.left + slack);

function toWords(line: Glyph[], strikes: Box[], walls: Box[]): Printed[] {
  const words: Printed[] = [];
  let last: Glyph | undefined;
  let space: Glyph | undefined;
  let base = line[0] as Glyph;
  for (const glyph of line) {
    if (glyph.text === ' ') space = glyph;
    if (glyph.text.trim() === '') continue;
    const { size } = glyph;
    const gap = last ? (glyph.left - last.right) / Math.max(size, last.size) : Infinity;
    const word = words.at(-1);
    if (word && last && gap < -0.15 && glyph.right > last.left) {
      const isCopy = glyph.text === last.text && Math.abs(glyph.left - last.left) < widthOf(glyph) / 3;
      const [accent, letter] = ACCENTS.has(last.text) ? [last, glyph] : [glyph, last];
      const isAccented =
        ACCENTS.has(accent.text) && /^\p{L}$/u.test(letter.text) && word.text.endsWith(last.text);
      if (isAccented) {
        word.text =
          word.text.slice(0, -1) + (letter.text.replace('ı', 'i') + ACCENTS.get(accent.text)).normalize();
        word.right = Math.max(word.right, letter.right);
        last = letter;
      }
      if (isCopy || isAccented) continue;
    }
    if (size >= base.size * 0.85 || gap > MIN_CELL_GAP) base = glyph;
    // Without a mark, 10⁶ would read as 106.
    let text = base.y - glyph.y > base.size * 0.2 ? `^{${glyph.text}}` : glyph.text;
    if (strikes.some((rule) => overlapX(rule, glyph) > widthOf(glyph) * 0.6 && isAtStrikeHeight(rule, glyph)))
      text = `~~${text}~~`;
    const least = IDEOGRAPH.test(text) ? 0.4 : glyph.isApart ? 0.1 : WORD_GAP;
    // A space takes no room if it is padding under the next cell's text, or stands in for the rest of a ligature.
    const isSpaced =
      space &&
      last &&
      gap > (/^f[fil]+$/.test(last.text) ? 0.04 : -0.25) &&
      space.left < glyph.left - size / 20 &&
      middleX(space) > last.left;
    const isNew = isSpaced || gap > least || (last && glyph.right < last.left - size / 2);
    if (word && last && !isNew && !(gap > 0.08 && isWalled(walls, last, glyph, 0))) {
      word.text += text;
      word.right = Math.max(word.right, glyph.right);
    } else words.push({ ...glyph, ...extentOf(base.y, base.size), text, y: base.y, size: base.size });
    [last, space] = [glyph, undefined];
  }
  return words;
}

function joinWords(words: Printed[], walls: Box[]): Printed[] {
  // The spaces of a justified line can be wide, but they are all alike.
  const gaps = words.slice(1).map((word, index) => word.left - (words[index] as Printed).right);
  const narrowest = gaps.length > 2 ? gaps.reduce((least, gap) => Math.min(least, gap)) : 0;
  const pieces = runs(words, (last, next, run) => {
    const gap = next.left - last.right;
    const size = Math.max(last.size, next.size);
    if (gap < -size || isWalled(walls, last, next)) return false;
    if (run.length === 1 && /^[$€£¥]$/.test(last.text)) return true;
    if (last === words[0] && gap < size * 4 && LIST_MARK.test(last.text) && !NUMBER.test(next.text))
      return true;
    // Columns of figures stand close. In a typewriter's font, a space is as wide as a digit.
    if (FIGURES.test(last.text) && FIGURES.test(next.text))
      return gap < size * (widthOf(next) / next.text.length > size * 0.58 ? 0.65 : 0.45);
    if (/^[$€£¥]$/.test(next.text) && NUMBER.test(last.text)) return gap < size * 0.4;
    const usual = Math.min(narrowest * (/\p{Ll}[.,:;?!]$/u.test(last.text) ? 3 : 1.8), size * SURE_CELL_GAP);
    return gap < Math.max(size * MIN_CELL_GAP, usual);
  });
  return pieces.map((run) => {
    const size = commonest(
      run,
      (word) => word.size,
      ({ text }) => text.length,
    );
    const { y, angle } = run.find((word) => word.size === size) as Printed;
    const text = run
      .map((word) => word.text)
      .join(' ')
      .replaceAll(/~~( ?)~~|\}( ?)\^\{/g, '$1$2');
    return { ...around(run), ...extentOf(y, size), text, y, size, angle };
  });
}

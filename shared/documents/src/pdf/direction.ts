// A PDF holds Arabic and Hebrew as they are printed, from left to right. This turns them back into the order of reading.
import { middleX } from './geometry.ts';
import type { Glyph } from './glyphs.ts';

/** Letters and punctuation. Arabic digits run from left to right. */
const RIGHT = '\\u0590-\\u065f\\u066d-\\u06ef\\u06fa-\\u08ff';
const LEFT = '\\p{Lu}\\p{Ll}';
export const RIGHT_TO_LEFT = new RegExp(`[${RIGHT}]`, 'u');
const UNITS = new RegExp(
  `\\p{Nd}*[${LEFT}](?:[^${RIGHT}]*[${LEFT}\\p{Nd}])?|\\p{Nd}(?:[.,:/\\u066b\\u066c-]?\\p{Nd})*%?|~~|.`,
  'gsu',
);
const RIGHT_RUN = new RegExp(`[${RIGHT}](?:[^${LEFT}]*[${RIGHT}])?`, 'gu');
const BRACKETS = ['()', '[]', '«»'];

/** PDFium reverses each word, but not the line. Positions are the one thing to rely on. */
export function fromLeftToRight(line: Glyph[]): Glyph[] {
  const isMark = ({ text }: Glyph) => /^\p{M}+$/u.test(text);
  const letters = line.filter((glyph) => !isMark(glyph));
  for (const glyph of letters) {
    glyph.isApart = false;
    // A ligature comes reversed, as is wanted here, unless the font names it by a single code.
    if (/^(\u0644[\u0622\u0623\u0625\u0627]|\u0627\u0644\u0644\u0647)$/.test(glyph.text))
      glyph.text = [...glyph.text].reverse().join('');
  }
  for (const mark of line.filter(isMark)) {
    const offset = (glyph: Glyph) =>
      glyph.text === ' ' ? Infinity : Math.abs(middleX(glyph) - middleX(mark));
    const base = letters.reduce(
      (best, glyph) => (offset(glyph) < offset(best) ? glyph : best),
      letters[0] ?? mark,
    );
    base.text = mark.text + base.text;
  }
  return letters.sort((a, b) => middleX(a) - middleX(b));
}

/** Whether most of the letters are Arabic or Hebrew. */
export const isRightToLeft = (text: string): boolean =>
  RIGHT_TO_LEFT.test(text) && text.split(RIGHT_TO_LEFT).length > text.split(/[\p{Lu}\p{Ll}]/u).length;

export function inReadingOrder(printed: string, isPageRightToLeft: boolean): string {
  if (!RIGHT_TO_LEFT.test(printed)) return printed;
  const reverse = (text: string) => (text.match(UNITS) ?? []).reverse().join('');
  const text =
    isPageRightToLeft || isRightToLeft(printed) ? reverse(printed) : printed.replaceAll(RIGHT_RUN, reverse);
  // Some programs record a mirrored bracket by its shape and some by its meaning, so its neighbours decide.
  return text.replaceAll(/[()[\]«»]/g, (bracket, at: number) => {
    const [isAfterWord, isBeforeWord] = [
      /\S/.test(text[at - 1] ?? ''),
      /[\p{L}\p{N}]/u.test(text[at + 1] ?? ''),
    ];
    if (isAfterWord === isBeforeWord) return bracket;
    return BRACKETS.find((pair) => pair.includes(bracket))?.[isBeforeWord ? 0 : 1] ?? bracket;
  });
}

import { Parser } from 'htmlparser2';

/** A document up to this size is read in one go. Its tree, and the copies of it, then fit a worker's heap. */
const MAX_WHOLE_TAGS = 50_000;
const MAX_WHOLE_TEXT = 1_500_000;
const PIECE_TAGS = 2000;
const PIECE_LENGTH = 128 * 1024;
/** A piece this many times its size is cut wherever it stands. */
const OVERFULL = 4;
const MAX_REOPENED = 100;
const CHUNK = 16 * 1024;

const MARKUP = /<(script|style)\b.*?(?:<\/\1|$)|<[^<>]*>/gis;
const STARTS_BLOCK = /^(p|div|section|article|h[1-6]|li|dt|tr|table|pre|blockquote|br|hr)$/;

const isHuge = (html: string): boolean =>
  html.split('<', MAX_WHOLE_TAGS + 2).length > MAX_WHOLE_TAGS + 1 ||
  (html.length > MAX_WHOLE_TEXT && html.replaceAll(MARKUP, '').length > MAX_WHOLE_TEXT);

/** Cuts a huge document into small ones, between blocks if it can. Each reopens the elements that it is in. */
export function* piecesOf(html: string): Iterable<{ html: string; end: number }> {
  if (!isHuge(html)) return yield { html, end: html.length };
  const open: { name: string; tag: string }[] = [];
  const ready: { html: string; end: number }[] = [];
  let piece = { start: 0, reopened: '', tags: 0 };
  const cutAt = (start: number): void => {
    ready.push({ html: piece.reopened + html.slice(piece.start, start), end: start });
    const tags = open.slice(0, MAX_REOPENED).map(({ tag }) => tag);
    piece = { start, reopened: tags.join(''), tags: 0 };
  };
  const fullness = (at: number) => Math.max(piece.tags / PIECE_TAGS, (at - piece.start) / PIECE_LENGTH);
  const parser = new Parser({
    onopentag(name) {
      const { startIndex, endIndex } = parser;
      piece.tags++;
      const isGoodPlace = () =>
        name === 'tr' || (STARTS_BLOCK.test(name) && !open.some((outer) => outer.name === 'tr'));
      if (fullness(startIndex) > OVERFULL || (fullness(startIndex) > 1 && isGoodPlace())) cutAt(startIndex);
      open.push({ name, tag: html.slice(startIndex, endIndex + 1) });
    },
    ontext(text) {
      const { startIndex } = parser;
      if (fullness(startIndex) <= OVERFULL) return;
      const wordEnd = text.search(/\s/);
      if (wordEnd >= 0) cutAt(startIndex + wordEnd);
      else if (fullness(startIndex) > OVERFULL + 1 && !/^\p{Surrogate}/u.test(text)) cutAt(startIndex);
    },
    onclosetag: () => void open.pop(),
  });
  for (let index = 0; index < html.length; index += CHUNK) {
    parser.write(html.slice(index, index + CHUNK));
    yield* ready.splice(0);
  }
  yield { html: piece.reopened + html.slice(piece.start), end: html.length };
}

import { Parser } from 'htmlparser2';

/** A document up to this size is read in one go. Its tree, and the copies of it, then fit a worker's heap. */
const MAX_WHOLE_TAGS = 50_000;
const PIECE_TAGS = 2000;
const CHUNK = 16 * 1024;

const STARTS_BLOCK = /^(p|div|section|article|h[1-6]|li|dt|tr|table|pre|blockquote|br|hr)$/;

export function isHuge(html: string): boolean {
  let tags = 0;
  for (let index = html.indexOf('<'); index >= 0; index = html.indexOf('<', index + 1)) {
    if (++tags > MAX_WHOLE_TAGS) return true;
  }
  return false;
}

/** Cuts a huge document into small ones, between blocks if it can. Each reopens the elements that it is in. */
export function* piecesOf(html: string): Iterable<{ html: string; end: number }> {
  const open: { name: string; tag: string }[] = [];
  const ready: { html: string; end: number }[] = [];
  let piece = { start: 0, reopened: '', tags: 0 };
  const parser = new Parser({
    onopentag(name) {
      const { startIndex, endIndex } = parser;
      const splitsRow =
        name !== 'tr' && piece.tags >= PIECE_TAGS && open.some((outer) => outer.name === 'tr');
      if (++piece.tags > (STARTS_BLOCK.test(name) && !splitsRow ? PIECE_TAGS : 4 * PIECE_TAGS)) {
        ready.push({ html: piece.reopened + html.slice(piece.start, startIndex), end: startIndex });
        piece = {
          start: startIndex,
          reopened: open
            .slice(0, 100)
            .map(({ tag }) => tag)
            .join(''),
          tags: 0,
        };
      }
      open.push({ name, tag: html.slice(startIndex, endIndex + 1) });
    },
    onclosetag: () => void open.pop(),
  });
  for (let index = 0; index < html.length; index += CHUNK) {
    parser.write(html.slice(index, index + CHUNK));
    yield* ready.splice(0);
  }
  yield { html: piece.reopened + html.slice(piece.start), end: html.length };
}

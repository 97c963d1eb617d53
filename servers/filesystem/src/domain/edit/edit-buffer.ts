import type { Replacement } from './types.ts';

/** A run of the draft: new text, or text that the original has at `origin`. */
interface Piece {
  text: string;
  origin: number | undefined;
}

/** Text under a series of edits, which remembers what is still the original's and so must keep its bytes. */
export class EditBuffer {
  text: string;
  readonly #originalLength: number;
  #pieces: Piece[];

  constructor(original: string) {
    this.text = original;
    this.#originalLength = original.length;
    this.#pieces = [{ text: original, origin: 0 }];
  }

  /** `replacements` are in order, do not overlap, and refer to the current text. */
  apply(replacements: Replacement[]): void {
    const pieces: Piece[] = [];
    // Built with +, which copies nothing until the next edit searches it.
    let result = '';
    const source = { index: 0, start: 0 };
    let position = 0;

    const keepUpTo = (end: number): void => {
      result += this.text.slice(position, end);
      while (position < end) {
        const piece = this.#pieces[source.index] as Piece;
        const skipped = position - source.start;
        if (skipped >= piece.text.length) {
          source.index++;
          source.start += piece.text.length;
          continue;
        }
        const length = Math.min(piece.text.length - skipped, end - position);
        const origin = piece.origin === undefined ? undefined : piece.origin + skipped;
        pieces.push(
          length === piece.text.length
            ? piece
            : { text: piece.text.slice(skipped, skipped + length), origin },
        );
        position += length;
      }
    };

    for (const replacement of replacements) {
      const { start, end, text } = narrow(this.text, replacement);
      keepUpTo(start);
      result += text;
      pieces.push({ text, origin: undefined });
      position = end;
    }
    keepUpTo(this.text.length);
    this.text = result;
    this.#pieces = pieces;
  }

  /** The sum of all edits, as replacements in the original. */
  changes(): Replacement[] {
    const changes: Replacement[] = [];
    let start = 0;
    let added = '';
    for (const { text, origin } of [...this.#pieces, { text: '', origin: this.#originalLength }]) {
      if (origin === undefined) {
        added += text;
        continue;
      }
      if (added || origin > start) changes.push({ start, end: origin, text: added });
      start = origin + text.length;
      added = '';
    }
    return changes;
  }
}

const isLowSurrogate = (text: string, at: number): boolean => (text.charCodeAt(at) & 0xfc00) === 0xdc00;

/** Leaves out the context that an edit only repeats, without splitting a character. */
function narrow(whole: string, { start, end, text }: Replacement): Replacement {
  const most = Math.min(end - start, text.length);
  let head = 0;
  while (head < most && whole[start + head] === text[head]) head++;
  if (head > 0 && isLowSurrogate(whole, start + head)) head--;
  let tail = 0;
  while (tail < most - head && whole[end - 1 - tail] === text[text.length - 1 - tail]) tail++;
  if (tail > 0 && isLowSurrogate(whole, end - tail)) tail--;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}

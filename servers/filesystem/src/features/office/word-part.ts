import { UserError } from '@plumbline-mcp/kit';
import { escapeUTF8 } from 'entities';
import { Parser } from 'htmlparser2';
import type { Replacement } from '../../domain/edit/types.ts';

/** One `w:t` element. */
interface Piece {
  text: string;
  /** Where it is in the part's text, and in its XML. */
  at: number;
  from: number;
  to: number;
  tag: string;
  /** Why it must not be changed. */
  lock: string | undefined;
  /** The same text in the copy of a text box that is kept for older programs. */
  copies: Piece[];
}

const MARKS: Record<string, string> = {
  tab: '\t',
  ptab: '\t',
  br: '\n',
  cr: '\n',
  noBreakHyphen: '-',
  sym: '\ufffc',
  oMath: '\ufffc',
};
const TRACKED = 'is a tracked insertion, which would then stand under the name of its author';

/** The text of one XML part of a Word file, with a line for each paragraph. A change rewrites only the `w:t` that it touches. */
export class WordPart {
  text = '';
  readonly #xml: string;
  readonly #pieces: Piece[] = [];

  constructor(xml: string) {
    this.#xml = xml;
    const open: { name: string; lock: string | undefined; firstPiece: number }[] = [];
    let [piece, older]: [Piece | undefined, Piece[]] = [undefined, []];
    const isIn = (...names: string[]) => open.some(({ name }) => names.includes(name));
    const addMark = (mark: string): void => {
      const isShown = !isIn('Fallback', 'del', 'moveFrom', 'pPr', 'oMath');
      if (isShown && !(mark === '\n' && (this.text === '' || this.text.endsWith('\n')))) this.text += mark;
    };

    const parser: Parser = new Parser(
      {
        onopentag: (tag, attributes) => {
          const name = tag.slice(tag.indexOf(':') + 1);
          const control = open.findLast((element) => element.name === 'sdt');
          if (name === 'dataBinding' && control)
            control.lock = "is filled in from the document's properties, from which Word would restore it";
          if (name === 'lock' && control && /contentLocked/i.test(Object.values(attributes).join()))
            control.lock = 'is in a locked field';
          if (name === 'p' || Object.hasOwn(MARKS, name)) addMark(MARKS[name] ?? '\n');
          if (name === 't' && !isIn('oMath', 'moveFrom')) {
            const lock = open.findLast((element) => element.lock)?.lock;
            piece = { text: '', at: this.text.length, from: parser.startIndex, to: 0, tag, lock, copies: [] };
          }
          open.push({
            name,
            lock: name === 'ins' || name === 'moveTo' ? TRACKED : undefined,
            firstPiece: this.#pieces.length,
          });
        },
        ontext: (text) => {
          if (piece) piece.text += text.replaceAll(/[\r\n]/g, ' ');
        },
        onclosetag: () => {
          const { name, firstPiece } = open.pop() ?? {};
          if (name === 'p') addMark('\n');
          if (piece?.text && name === 't') {
            piece.to = parser.endIndex + 1;
            (isIn('Fallback') ? older : this.#pieces).push(piece);
            if (!isIn('Fallback')) this.text += piece.text;
          }
          piece = undefined;
          if (name !== 'AlternateContent' || isIn('Fallback') || older.length === 0) return;
          const newer = this.#pieces.slice(firstPiece);
          const isSame =
            newer.length === older.length && newer.every(({ text }, index) => text === older[index]?.text);
          for (const [index, one] of newer.entries()) {
            if (isSame) one.copies.push(older[index] as Piece);
            else one.lock = 'is in a text box that is stored twice, in forms that differ';
          }
          older = [];
        },
      },
      { xmlMode: true },
    );
    parser.end(xml);
  }

  /** The XML after `changes`, which are in order. New text takes the formatting of the first letter that it replaces. */
  changed(changes: Replacement[]): string {
    const texts = new Map<Piece, string>();
    const endOf = ({ at, text }: Piece) => at + text.length;
    for (const { start, end, text } of changes.toReversed()) {
      // What is only inserted joins the text before it, or at a line's start the text after it.
      const touched = this.#pieces.filter((piece) =>
        start === end ? piece.at <= start && endOf(piece) >= start : piece.at < end && endOf(piece) > start,
      );
      const pieces =
        start === end
          ? [touched.find(({ lock }) => !lock) ?? touched[0]].filter((it) => it !== undefined)
          : touched;
      const covered = pieces.reduce(
        (sum, piece) => sum + Math.min(end, endOf(piece)) - Math.max(start, piece.at),
        0,
      );
      if (pieces.length === 0 || covered < end - start || /[\n\t]/.test(text))
        throw new UserError(
          'An edit of a Word file cannot add or remove paragraphs, line breaks, tabs, symbols or equations. Change only the words.',
        );
      for (const piece of pieces) {
        if (piece.lock)
          throw new UserError(
            `${JSON.stringify(piece.text.slice(0, 80))} ${piece.lock}. Ask the user to change it in Word.`,
          );
        const now = texts.get(piece) ?? piece.text;
        texts.set(
          piece,
          now.slice(0, Math.max(0, start - piece.at)) +
            (piece === pieces[0] ? text : '') +
            now.slice(Math.min(end - piece.at, piece.text.length)),
        );
      }
    }
    const rewrites = [...texts].flatMap(([piece, text]) =>
      [piece, ...piece.copies].map((it) => ({ ...it, text })),
    );
    let [xml, position] = ['', 0];
    for (const { from, to, tag, text } of rewrites.sort((a, b) => a.from - b.from)) {
      xml += `${this.#xml.slice(position, from)}<${tag} xml:space="preserve">${escapeUTF8(text)}</${tag}>`;
      position = to;
    }
    return xml + this.#xml.slice(position);
  }
}

// An element that is not known here is entered, not skipped, so that no text goes missing.
import {
  BOLD,
  by,
  HIDDEN,
  heading,
  ITALIC,
  inFont,
  joinBlocks,
  joinSpans,
  LOWERED,
  linkTo,
  listItem,
  type Mark,
  marksOf,
  RAISED,
  type Span,
  STRUCK,
} from '../marks.ts';
import { table } from '../table.ts';
import { childOf, elementsIn, findAll, switchAt, textIn, valueAt, type XmlElement } from '../xml.ts';
import { eitherForm, shapesIn, type Targets } from './drawing.ts';
import { equationText } from './equation.ts';
import { Fields, linkOfField } from './word-fields.ts';
import type { Numbering } from './word-numbering.ts';
import { headingLevelOf, inherited, type Styles } from './word-styles.ts';

const MAX_COLUMNS = 100;
const CHARACTERS: Record<string, string> = { tab: '\t', ptab: '\t', br: '\n', cr: '\n', noBreakHyphen: '-' };

/** What all the parts of a Word file share. */
export interface WordFile {
  styles: Styles;
  numbering: Numbering;
  /** What stands in the text for a `footnoteReference`, `endnoteReference` or `commentReference`. */
  refer(reference: XmlElement): string;
}

/** Writes the Markdown of one part: the body, a header, the footnotes. */
export class WordText {
  readonly #file: WordFile;
  readonly #targets: Targets;
  readonly #fields = new Fields();

  constructor(file: WordFile, targets: Targets) {
    this.#file = file;
    this.#targets = targets;
  }

  textOf(parent: XmlElement): string {
    return joinBlocks(this.#blocksIn(parent));
  }

  blocksOf(node: XmlElement, isInCell = false): string[] {
    switch (node.name) {
      case 'p':
        return [this.#paragraph(node)];
      case 'tbl':
        return this.#table(node, isInCell);
      case 'altChunk':
        return [this.#targets.get(node.attributes[':id']) ?? ''];
      case 'AlternateContent':
        return eitherForm(node, (form) => this.#blocksIn(form, isInCell));
      case 'r':
      case 'oMath':
        return [joinSpans(this.#spansOf(node, [], []))];
      default:
        return this.#blocksIn(node, isInCell);
    }
  }

  #blocksIn(parent: XmlElement, isInCell = false): string[] {
    return elementsIn(parent).flatMap((child) => this.blocksOf(child, isInCell));
  }

  #paragraph(paragraph: XmlElement): string {
    const holders = this.#file.styles.ofParagraph(paragraph);
    const end = childOf(paragraph, 'pPr', 'rPr');
    const isGone = childOf(end, 'del') ?? childOf(end, 'moveFrom');
    // An empty paragraph has its number too, unless it only ends a section.
    const isBreak = childOf(paragraph, 'pPr', 'sectPr') && !childOf(paragraph, 'r');
    const item = isGone || isBreak ? undefined : this.#file.numbering(holders);
    const text = joinSpans(this.#spansOf(paragraph, [], holders.slice(1))).trim();
    if (!text) return item && item.label !== '-' ? listItem(item.level, item.label, '') : '';
    const level = headingLevelOf(holders);
    if (level && !text.includes('\n\n')) return heading(level, item ? `${item.label} ${text}` : text);
    return item ? listItem(item.level, item.label, text) : text;
  }

  #table(node: XmlElement, isInCell: boolean): string[] {
    const spanOf = (value: string | undefined) => Math.max(0, Math.min(Number(value) || 0, MAX_COLUMNS));
    const cells = findAll(node, 'tc');
    // A table of one cell is a frame around some text.
    if (cells.length === 1) return cells.flatMap((cell) => this.#blocksIn(cell, isInCell));
    const rows = findAll(node, 'tr').map((row) => [
      ...Array<string>(spanOf(valueAt(row, 'trPr', 'gridBefore'))).fill(''),
      ...findAll(row, 'tc').flatMap((cell) => [
        joinBlocks(this.#blocksIn(cell, true)),
        ...Array<string>(Math.max(0, spanOf(valueAt(cell, 'tcPr', 'gridSpan')) - 1)).fill(''),
      ]),
    ]);
    return isInCell ? rows.map((row) => row.join(' | ')) : [table(rows)];
  }

  /** `marks` are those of the elements around `node`, and `styles` those of its paragraph. */
  #spansOf(node: XmlElement, marks: Mark[], styles: XmlElement[]): Span[] {
    const { name, attributes } = node;
    const inside = (mark?: Mark, parent = node) =>
      elementsIn(parent).flatMap((child) => this.#spansOf(child, mark ? [...marks, mark] : marks, styles));
    switch (name) {
      case 'pPr':
      case 'sdtPr':
        return [];
      case 'r':
        return this.#run(node, marks, styles);
      case 'ins':
      case 'moveTo':
        return inside(by('Inserted', attributes[':author']));
      case 'del':
      case 'moveFrom':
        return inside(by('Deleted', attributes[':author']));
      case 'hyperlink': {
        const [url, anchor] = [this.#targets.get(attributes[':id']), attributes[':anchor']];
        return inside(url ? linkTo(anchor ? `${url}#${anchor}` : url) : undefined);
      }
      case 'fldSimple':
        return inside(linkOfField(attributes[':instr'] ?? ''));
      case 'oMath':
        return [{ text: `$${equationText(node)}$`, marks }];
      case 'AlternateContent':
        return eitherForm(node, (form) => [inside(undefined, form)]).flat();
      default:
        return inside();
    }
  }

  #run(run: XmlElement, outer: Mark[], paragraphStyles: XmlElement[]): Span[] {
    const own = [run, ...this.#file.styles.chainOf(valueAt(run, 'rPr', 'rStyle'))];
    const all = [...own, ...paragraphStyles];
    // The bold of a heading's style says nothing more than the heading does.
    const has = (name: string, holders = all) => switchAt(inherited(holders, 'rPr', name));
    const position = valueAt(inherited(own, 'rPr', 'vertAlign'));
    const font = inherited(all, 'rPr', 'rFonts')?.attributes[':ascii'];
    const marks = marksOf(
      ...outer,
      has('vanish') && HIDDEN,
      this.#fields.link,
      (has('strike') || has('dstrike')) && STRUCK,
      has('b', own) && BOLD,
      has('i', own) && ITALIC,
      position === 'superscript' && RAISED,
      position === 'subscript' && LOWERED,
    );
    const spansOf = (node: XmlElement): Span[] => {
      const { name, attributes } = node;
      const shown = (text: string, its = marks) => (text ? [{ text, marks: its }] : []);
      switch (name) {
        case 't':
        case 'delText':
          return shown(inFont(font, textIn(node)));
        case 'sym':
          return shown(
            inFont(attributes[':font'], String.fromCharCode(Number.parseInt(attributes[':char'] ?? '', 16))),
          );
        case 'fldChar':
        case 'instrText':
          return shown(this.#fields.take(node));
        case 'footnoteReference':
        case 'endnoteReference':
        case 'commentReference':
          return shown(this.#file.refer(node), outer);
        case 'ruby': {
          const part = (name: string) =>
            findAll(node, name)
              .flatMap((it) => findAll(it, 't'))
              .map(textIn)
              .join('');
          return shown(`${part('rubyBase')}(${part('rt')})`);
        }
        case 'AlternateContent':
          return eitherForm(node, (form) => [elementsIn(form).flatMap(spansOf)]).flat();
        case 'drawing':
        case 'pict':
        case 'object':
        case 'contentPart':
          return shown(this.#drawing(node), outer);
        default:
          return shown(Object.hasOwn(CHARACTERS, name) ? (CHARACTERS[name] as string) : '');
      }
    };
    return elementsIn(run).flatMap(spansOf);
  }

  /** A picture stays in its line. A text box or a chart is set apart. */
  #drawing(node: XmlElement): string {
    const text = joinBlocks(shapesIn(node, { targets: this.#targets, wordText: (box) => this.textOf(box) }));
    return /^(\[Image.*)?$/.test(text) ? text : `\n\n${text}\n\n`;
  }
}

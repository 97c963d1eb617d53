import { type Element, isTag, isText } from 'domhandler';
import { removeElement } from 'domutils';
import { classOf, find, named, outermost } from '../dom.ts';
import { TEX } from '../math.ts';

type Test = (part: Part) => unknown;

const BLOCK =
  /^(body|div|p|h\d|[uod]l|li|d[dt]|pre|t(able|body|[rdh])|section|article|main|nav|aside|header|footer|form|blockquote|fig(ure|caption)|details|center)$/;
/** The least text that counts as prose: about one sentence. */
const SENTENCE = 50;
/** Classes that describe an element or its topic, and do not name it: "has-comments", "tag-cookies", "part--ads". */
const STATE = /(?<=^|\s)(has|with|no|is|tag|category)-\S+|--\S+/g;

/** An element with its text measured once, since the rules ask about each element many times. */
export class Part {
  readonly element: Element;
  readonly parent: Part | undefined;
  readonly tag: string;
  readonly className: string;
  /** Its classes and its id as words: "shareBar" is "share-bar". */
  readonly name: string;
  readonly id: string;
  readonly isBlock: boolean;
  readonly isHeading: boolean;
  /** Code, a formula or a table of data. No rule looks inside one. */
  readonly isData: boolean;
  /** Inside a link or a button. */
  readonly isControl: boolean;
  /** Its number in the page, and that of its last descendant. */
  readonly start: number;
  readonly end: number;
  children: Part[] = [];
  /** Characters: all, in links and buttons, and in paragraphs of prose. */
  length = 0;
  links = 0;
  prose = 0;
  /** Characters that are in no inner block: all, and in links. */
  line = 0;
  lineLinks = 0;
  hasData = false;
  #ownText = 0;

  constructor(element: Element, parent?: Part, start = 0) {
    this.element = element;
    this.parent = parent;
    this.tag = element.name;
    this.className = classOf(element);
    this.name = this.className && splitName(this.className);
    this.id = element.attribs.id ? splitName(element.attribs.id) : '';
    this.isBlock = BLOCK.test(this.tag);
    this.isHeading = /^h[1-6]$/.test(this.tag);
    this.isData = this.tag === 'table' ? isDataTable(element) : this.tag === 'pre' || TEX in element.attribs;
    const isLink = this.tag === 'a' && !(element.attribs.name && !element.attribs.href);
    this.isControl = parent?.isControl || isLink || this.tag === 'button';
    this.start = this.end = start;
    for (const node of element.children) {
      if (isText(node)) this.#ownText += node.data.trim().length;
      if (!isTag(node)) continue;
      const child: Part = new Part(node, this, this.end + 1);
      this.children.push(child);
      this.end = child.end;
    }
    this.#addUp();
  }

  /** Characters outside links. */
  get plain(): number {
    return this.length - this.links;
  }

  get isMostlyLinks(): boolean {
    return this.links > this.length / 2;
  }

  /** A block with words of its own, however few. */
  get isLine(): boolean {
    return this.isBlock && !this.isHeading && this.line > 1.5 * this.lineLinks;
  }

  get isParagraph(): boolean {
    return this.isLine && this.line - this.lineLinks >= SENTENCE;
  }

  /** Itself first. */
  get ancestors(): Part[] {
    const all: Part[] = [];
    for (let part: Part | undefined = this; part; part = part.parent) all.push(part);
    return all;
  }

  contains(other?: Part): boolean {
    return other !== undefined && this.start <= other.start && other.start <= this.end;
  }

  /** The first descendant that passes `test`. */
  find(test: Test): Part | undefined {
    for (const child of this.children) {
      const found = test(child) ? child : child.find(test);
      if (found) return found;
    }
    return undefined;
  }

  has(test: Test): boolean {
    return Boolean(test(this) || this.find(test));
  }

  outermost(test: Test, found: Part[] = []): Part[] {
    for (const child of this.children) test(child) ? found.push(child) : child.outermost(test, found);
    return found;
  }

  /** Takes the descendants that pass `test` out of the page. */
  remove(test: Test): void {
    if (this.isData) return;
    const gone = new Set(this.children.filter(test));
    for (const child of this.children) gone.has(child) ? removeElement(child.element) : child.remove(test);
    if (gone.size > 0) this.children = this.children.filter((child) => !gone.has(child));
    this.#addUp();
  }

  #addUp(): void {
    this.length = this.line = this.#ownText;
    this.links = this.lineLinks = this.isControl ? this.#ownText : 0;
    this.prose = 0;
    this.hasData = this.isData;
    for (const child of this.children) {
      this.length += child.length;
      this.links += child.links;
      this.prose += child.prose;
      this.hasData ||= child.hasData;
      this.line += child.isBlock ? 0 : child.line;
      this.lineLinks += child.isBlock ? 0 : child.lineLinks;
    }
    if (this.isParagraph) this.prose += this.line - this.lineLinks;
  }
}

export const sum = (parts: Part[], measure: 'length' | 'plain' | 'line'): number =>
  parts.reduce((total, part) => total + part[measure], 0);

const splitName = (name: string) =>
  name
    .replaceAll(STATE, '')
    .replaceAll(/\B(?=[A-Z][a-z])/g, '-')
    .toLowerCase();

/** As opposed to a table that lays out the page. */
const isDataTable = (table: Element): boolean =>
  !find(table, named(/^(table|form)$/)) &&
  (find(table, named(/^(th|caption|colgroup)$/)) !== undefined ||
    (outermost(table, named(/^td$/)).length > 1 && !find(table, named(/^(p|div|br)$/))));

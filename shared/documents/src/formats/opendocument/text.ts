// The text of all three kinds of OpenDocument. An element that is not known here is entered, not skipped.
import type { Archive } from '../archive.ts';
import {
  BOLD,
  by,
  comment,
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
  marked,
  marksOf,
  oneLine,
  picture,
  RAISED,
  type Span,
  STRUCK,
} from '../marks.ts';
import { table } from '../table.ts';
import { childOf, childrenOf, elementsIn, findAll, textIn, type XmlElement } from '../xml.ts';
import { Counter } from './lists.ts';

const MAX_REPEATS = 100;
const CHARACTERS: Record<string, string> = { s: ' ', tab: '\t', 'line-break': '\n' };

/** What is said in another place, or is only a recipe for text. */
const SKIPPED =
  /^(tracked-changes|notes|forms|creator|date|creator-initials|sender-initials|title|desc|binary-data|.*-source|.*-decls)$/;

interface List {
  style: XmlElement | undefined;
  counter: Counter;
  level: number;
}

export class OpenText {
  readonly footnotes: string[] = [];
  readonly #styles = new Map<string, XmlElement>();
  /** Charts and formulas by their folder, and tracked changes and form controls by their id. */
  readonly #objects = new Map<string | undefined, string>();
  readonly #changes = new Map<string | undefined, XmlElement | undefined>();
  /** By a list's id, and by its style for the latest list of that. */
  readonly #counters = new Map<unknown, Counter>();
  readonly #headings = new Counter();
  #outline: XmlElement | undefined;
  #insertion: Mark | undefined;

  static async of(archive: Archive): Promise<OpenText> {
    const text = new OpenText();
    if (archive.entries.has('styles.xml')) text.learn(await archive.xml('styles.xml'));
    for (const name of archive.entries.keys()) {
      const folder = /^([^/]+)\/content\.xml$/.exec(name)?.[1];
      if (folder) text.#objects.set(folder, text.#objectText(await archive.xml(name)));
    }
    return text;
  }

  /** Takes note of the styles, tracked changes and form controls in a part. */
  learn(part: XmlElement): void {
    for (const kind of ['style', 'list-style'])
      for (const style of findAll(part, kind))
        this.#styles.set(`${kind} ${style.attributes[':name']}`, style);
    this.#outline ??= findAll(part, 'outline-style')[0];
    for (const region of findAll(part, 'changed-region'))
      this.#changes.set(region.attributes[':id'], elementsIn(region)[0]);
    for (const { name, attributes } of findAll(part, 'form').flatMap(elementsIn)) {
      const isTicked =
        attributes[':current-state'] === 'checked' || attributes[':current-selected'] === 'true';
      const box = name === 'checkbox' || name === 'radio' ? (isTicked ? '☒' : '☐') : '';
      this.#objects.set(
        attributes[':id'],
        `${box} ${attributes[':current-value'] ?? attributes[':label'] ?? ''}`.trim(),
      );
    }
  }

  /** An attribute of the `properties` of a node's style, or of a style that this is based on. */
  styled(node: XmlElement, properties: string, name: string, follow = 10): string | undefined {
    const { ':style-name': own, ':parent-style-name': parent } = node.attributes;
    const style = this.#styles.get(`style ${own ?? parent}`);
    return (
      childOf(style, properties)?.attributes[name] ??
      (style && follow > 0 ? this.styled(style, properties, name, follow - 1) : undefined)
    );
  }

  blocksIn(parent: XmlElement, list?: List): string[] {
    return elementsIn(parent).flatMap((child) => this.#blocksOf(child, list));
  }

  #blocksOf(node: XmlElement, list?: List): string[] {
    const { name, attributes } = node;
    switch (name) {
      case 'p':
      case 'h': {
        const text = joinSpans(this.#spansOf(node, [])).trim();
        if (name === 'p' && attributes[':style-name'] !== 'Title') return [text];
        const level = Math.min(Number(attributes[':outline-level']) || 1, 10);
        const isCounted = name === 'h' && !list && this.#outline && attributes[':is-list-header'] !== 'true';
        const label = isCounted
          ? this.#headings.next(this.#outline, level - 1, attributes[':start-value'])
          : '';
        return text ? [heading(level, `${label === '-' ? '' : label} ${text}`)] : [];
      }
      case 'list':
        return this.#list(node, list);
      case 'table':
        return [this.#table(node)];
      case 'annotation':
        return [comment(childrenOf(node, 'creator').map(textIn)[0], this.blocksIn(node).join(' '))];
      case 'control':
        return [this.#objects.get(attributes[':control']) ?? ''];
      case 'frame':
        return this.#frame(node);
      default: {
        const blocks = SKIPPED.test(name) ? [] : this.blocksIn(node);
        return attributes[':display'] === 'none' ? [marked(joinBlocks(blocks), HIDDEN)] : blocks;
      }
    }
  }

  #list(node: XmlElement, outer: List | undefined): string[] {
    const {
      ':style-name': name,
      ':id': id,
      ':continue-list': continued,
      ':continue-numbering': continues,
    } = node.attributes;
    const style = this.#styles.get(`list-style ${name}`) ?? outer?.style;
    const earlier = this.#counters.get(continued ?? (continues === 'true' && style));
    const list = {
      style,
      counter: outer?.counter ?? earlier ?? new Counter(),
      level: outer ? Math.min(outer.level + 1, 9) : 0,
    };
    this.#counters.set(id, list.counter).set(style, list.counter);
    return elementsIn(node).flatMap((item) => {
      // An item that starts with a list only holds that deeper list.
      const isCounted =
        item.name === 'list-item' &&
        elementsIn(item).find(({ name }) => name !== 'soft-page-break')?.name !== 'list';
      const label = isCounted ? list.counter.next(style, list.level, item.attributes[':start-value']) : '';
      const [first = '', ...rest] = this.blocksIn(item, list);
      if (!label || (!first && label === '-')) return [first, ...rest];
      return [
        /^#+ /.test(first) ? first.replace(' ', () => ` ${label} `) : listItem(list.level, label, first),
        ...rest,
      ];
    });
  }

  #table(node: XmlElement): string {
    const repeated = <Item>(item: Item, count: string | undefined): Item[] =>
      Array(Math.max(1, Math.min(Number(count) || 1, MAX_REPEATS))).fill(item);
    const cellsOf = (row: XmlElement) =>
      elementsIn(row).flatMap((cell) =>
        repeated(joinBlocks(this.blocksIn(cell)), cell.attributes[':number-columns-repeated']),
      );
    return table(
      findAll(node, 'table-row').flatMap((row) =>
        repeated(cellsOf(row), row.attributes[':number-rows-repeated']),
      ),
    );
  }

  #frame(node: XmlElement): string[] {
    const hrefOf = (name: string) => childOf(node, name)?.attributes[':href']?.replaceAll(/^\.\/|\/$/g, '');
    const blocks = [this.#objects.get(hrefOf('object') ?? '') ?? '', ...this.blocksIn(node)].filter(Boolean);
    if (node.attributes[':class'] === 'page-number') return [];
    if (node.attributes[':class'] === 'title') return blocks.length > 0 ? [heading(3, blocks.join(' '))] : [];
    // Beside a table or a chart, the picture is a preview of it.
    if (blocks.length > 0 || !childOf(node, 'image')) return blocks;
    return [
      picture(
        [...childrenOf(node, 'title'), ...childrenOf(node, 'desc')].map(textIn).join(' '),
        hrefOf('image'),
      ),
    ];
  }

  #objectText(content: XmlElement): string {
    const [formula] = findAll(content, 'math');
    if (formula) return `$${oneLine(textIn(findAll(formula, 'annotation')[0] ?? formula))}$`;
    const [chart] = findAll(content, 'body').flatMap((body) => childrenOf(body, 'chart'));
    if (!chart) return joinBlocks(this.blocksIn(content));
    const titles = ['title', 'subtitle']
      .flatMap((name) => findAll(chart, name))
      .map((title) => oneLine(textIn(title)));
    return joinBlocks([
      `[Chart${titles.length > 0 ? `: ${titles.join('; ')}` : ''}]`,
      ...findAll(chart, 'table').map((it) => this.#table(it)),
    ]);
  }

  #spansOf(node: XmlElement | string, marks: Mark[], font?: string): Span[] {
    const shown = (text: string, own = marks): Span[] =>
      text ? [{ text, marks: marksOf(this.#insertion, ...own) }] : [];
    if (typeof node === 'string') return shown(inFont(font, node.replaceAll(/[ \n\r\t]+/g, ' ')));
    const { name, attributes } = node;
    const inside = (own = marks, ownFont = font) =>
      node.children.flatMap((child) => this.#spansOf(child, own, ownFont));
    const change = this.#changes.get(attributes[':change-id']);
    const author = change && findAll(change, 'creator').map(textIn)[0];
    switch (name) {
      case 'p':
      case 'h':
      case 'span':
        return inside(
          [...new Set([...marks, ...this.#marksOf(node)])],
          this.styled(node, 'text-properties', ':font-name') ?? font,
        );
      case 'a':
        return childOf(node, 'frame') || attributes[':href']?.startsWith('#')
          ? inside()
          : inside([...marks, linkTo(attributes[':href'] ?? '')]);
      case 'change-start':
      case 'change-end':
        if (change?.name === 'insertion')
          this.#insertion = name === 'change-start' ? by('Inserted', author) : undefined;
        return [];
      case 'change':
        return change ? shown(oneLine(this.blocksIn(change).join(' ')), [by('Deleted', author)]) : [];
      case 'note': {
        const mark = `[^${childrenOf(node, 'note-citation').map(textIn).join('')}]`;
        this.footnotes.push(`${mark}: ${joinBlocks(this.blocksIn(node))}`);
        return shown(mark, []);
      }
      case 'ruby-text':
        return shown(`(${textIn(node)})`);
      case 'fieldmark': {
        const isTicked = childrenOf(node, 'param').some(
          ({ attributes }) => attributes[':name'] === 'Checkbox_Checked' && attributes[':value'] === 'true',
        );
        return shown(attributes[':type']?.endsWith('CHECKBOX') ? (isTicked ? '☒' : '☐') : '');
      }
      case 'annotation':
      case 'control':
        return shown(this.#blocksOf(node).join(''), []);
      default: {
        if (Object.hasOwn(CHARACTERS, name)) return shown(CHARACTERS[name] as string);
        const isDrawn = name === 'frame' || attributes[':anchor-type'] !== undefined;
        const text = isDrawn ? joinBlocks(this.#blocksOf(node)) : '';
        return isDrawn ? shown(/^(\[Image.*|\$.*\$)?$/.test(text) ? text : `\n\n${text}\n\n`, []) : inside();
      }
    }
  }

  #marksOf(node: XmlElement): Mark[] {
    const value = (name: string) => this.styled(node, 'text-properties', name) ?? '';
    const [position, isSpan] = [value(':text-position'), node.name === 'span'];
    return marksOf(
      value(':display') === 'none' && HIDDEN,
      !['', 'none'].includes(value(':text-line-through-style')) && STRUCK,
      isSpan && value(':font-weight') === 'bold' && BOLD,
      isSpan && value(':font-style') === 'italic' && ITALIC,
      /^(super|[1-9])/.test(position) && RAISED,
      /^(sub|-)/.test(position) && LOWERED,
    );
  }
}

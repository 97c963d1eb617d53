import { attribute, find, isText, named, outermost, textLength } from './dom.ts';
import { TEX } from './math.ts';

export const isLink = named(/^a$/);
export const isHeading = named(/^h[1-6]$/);
const BLOCK =
  /^(div|p|h\d|[uod]l|li|pre|table|section|article|main|nav|aside|header|footer|form|blockquote)$/;
export const isBlock = named(BLOCK);
export const isMain = (one: Element) => one.localName === 'main' || attribute(one, 'role') === 'main';

export const linkLength = (root: Node): number => textLength(outermost(root, isLink));
export const isMostlyLinks = (element: Element): boolean => linkLength(element) > textLength(element) / 2;
/** The length of the text that is not in links. */
export const ownProse = (roots: Element[]) =>
  roots.reduce((sum, one) => sum + textLength(one) - linkLength(one), 0);

export const isParagraph = (one: Element): boolean => one.localName === 'p' && ownProse([one]) > 100;
/** A block with at least a sentence of its own. */
export const isProse = (one: Element): boolean =>
  one.localName === 'p'
    ? textLength(one) >= 50 && !isMostlyLinks(one)
    : /^(div|td|dd|blockquote)$/.test(one.localName) &&
      textLength(Array.from(one.childNodes).filter(isText)) >= 50;

/** A table of data, as opposed to one that lays out the page. */
const isDataTable = (table: Element): boolean =>
  !find(table, named(/^(table|form)$/)) &&
  (find(table, named(/^(th|caption|colgroup)$/)) !== undefined ||
    (outermost(table, named(/^td$/)).length > 1 && !find(table, named(/^(p|div|br)$/))));

export const isData = (one: Element): boolean =>
  one.localName === 'table' ? isDataTable(one) : one.localName === 'pre' || one.hasAttribute(TEX);

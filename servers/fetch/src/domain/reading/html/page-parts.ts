import { attribute, find, named, outermost, textLength } from './dom.ts';
import { TEX } from './math.ts';

export const linkLength = (root: Element): number => textLength(outermost(root, named(/^a$/)));

/** The length of the text that is not in links. */
export const ownProse = (elements: Element[]): number =>
  elements.reduce((sum, element) => sum + textLength([element]) - linkLength(element), 0);

export const isHeading = named(/^h[1-6]$/);

export const isBlock = named(
  /^(div|p|h[1-6]|[uod]l|li|pre|table|section|article|main|nav|aside|header|footer|form|blockquote)$/,
);

export const isMain = (element: Element): boolean =>
  element.localName === 'main' || attribute(element, 'role') === 'main';

export const isParagraph = (element: Element): boolean =>
  element.localName === 'p' && ownProse([element]) > 100;

/** A table of data, as opposed to one that lays out the page. */
const isDataTable = (element: Element): boolean =>
  element.localName === 'table' &&
  !find(element, named(/^(table|form)$/)) &&
  (find(element, named(/^(th|caption|colgroup)$/)) !== undefined ||
    (outermost(element, named(/^td$/)).length > 1 && !find(element, named(/^(p|div|br)$/))));

export const isData = (element: Element): boolean =>
  element.localName === 'pre' || element.hasAttribute(TEX) || isDataTable(element);

export const isMostlyLinks = (element: Element): boolean => linkLength(element) > textLength([element]) / 2;

import { attribute, find, named, outermost, textLength } from './dom.ts';
import { TEX } from './math.ts';

const FURNITURE_ROLE = /^(navigation|banner|contentinfo|complementary|search|dialog|alertdialog)$/;
const FURNITURE_NAME =
  /(^|[\s_-])(nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|cookies?|consent|share|social|related|newsletter|promo|ads?|advert|advertisement|editsection)([\s_-]|$)/i;

export const linkLength = (root: Element): number => textLength(outermost(root, named(/^a$/)));

/** The length of the text that is not in links. */
export const ownProse = (elements: Element[]): number =>
  elements.reduce((sum, element) => sum + textLength([element]) - linkLength(element), 0);

export const isHeading = named(/^h[1-6]$/);

export const isParagraph = (element: Element): boolean =>
  element.localName === 'p' && ownProse([element]) > 100;

export const isComments = ({ className, id }: Element) => /comment/i.test(`${className} ${id}`);

export function isLandmark(element: Element): boolean {
  const { localName } = element;
  if (localName === 'nav' || FURNITURE_ROLE.test(attribute(element, 'role'))) return true;
  if (localName !== 'header' && localName !== 'footer' && localName !== 'aside') return false;
  // Inside the content these are bylines, attributions and notes.
  return !element.closest('article, main, section, blockquote, figure, [role=main]');
}

export const hasFurnitureName = (element: Element): boolean =>
  /^(div|aside|ul|span|form)$/.test(element.localName) &&
  FURNITURE_NAME.test(`${element.className} ${element.id}`);

/** A table of data, as opposed to one that lays out the page. */
export const isDataTable = (element: Element): boolean =>
  element.localName === 'table' &&
  !find(element, named(/^(table|form)$/)) &&
  (find(element, named(/^(th|caption|colgroup)$/)) !== undefined ||
    (outermost(element, named(/^td$/)).length > 1 && !find(element, named(/^(p|div|br)$/))));

export const isData = (element: Element): boolean =>
  element.localName === 'pre' || element.hasAttribute(TEX) || isDataTable(element);

export const isMostlyLinks = (element: Element): boolean => linkLength(element) > textLength([element]) / 2;

export const isLinkList = (element: Element): boolean => hasFurnitureName(element) && isMostlyLinks(element);

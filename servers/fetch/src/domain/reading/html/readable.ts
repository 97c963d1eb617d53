import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom';
import { attribute, isElement, isText, named, outermost, textLength, walk } from './dom.ts';

const MARK = 'data-original';
/** What Readability weighs. Leaving the other elements out of its copy makes it much faster. */
const isBlock = named(
  /^(div|p|h[1-6]|[uod]l|li|pre|table|section|article|main|nav|aside|header|footer|form|blockquote)$/,
);
const isLink = named(/^a$/);
const isCell = named(/^td$/);

/** The elements that Readability takes for the article. It ruins what it reads, so it gets a copy. */
export function readableElements(body: Element): Set<Element> {
  // It also needs more of the DOM than the page's own parser offers.
  const copy = parseHTML('<html><head></head><body></body></html>').document;
  const originals: Element[] = [];
  const copyChildren = (from: Element, to: Element): void => {
    for (let node = from.firstChild; node; node = node.nextSibling) {
      if (isText(node) && node.data.trim()) to.append(node.data);
      if (!isElement(node)) continue;
      const isWeighed = isBlock(node) || isLink(node) || isCell(node);
      const twin = isWeighed ? to.appendChild(twinOf(node)) : to;
      if (isPlainText(node)) twin.append(node.textContent ?? '');
      else copyChildren(node, twin);
    }
  };
  const twinOf = (element: Element): Element => {
    const twin = copy.createElement(element.localName);
    for (const name of ['class', 'id', 'role']) {
      if (element.hasAttribute(name)) twin.setAttribute(name, attribute(element, name));
    }
    twin.setAttribute(MARK, String(originals.push(element) - 1));
    return twin;
  };
  copyChildren(body, copy.body);

  // With a threshold of 1 it does not start over on a short page, which the caller judges for itself.
  const options = {
    serializer: (node: Node) => node,
    keepClasses: true,
    charThreshold: 1,
    disableJSONLD: true,
  };
  const article = new Readability(copy, options).parse()?.content;
  const kept = new Set<Element>();
  walk(article ?? copy.head, (twin) => {
    const original = twin.hasAttribute(MARK) && originals[Number(attribute(twin, MARK))];
    if (original) kept.add(original);
    return true;
  });
  return kept;
}

/** Whether nothing inside it would change the verdict: no blocks, and few links. */
function isPlainText(element: Element): boolean {
  return (
    outermost(element, isBlock).length === 0 &&
    textLength(outermost(element, isLink)) <= textLength([element]) / 10
  );
}

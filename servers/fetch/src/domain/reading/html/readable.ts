import { Readability } from '@mozilla/readability';
import JSDOMParser from '@mozilla/readability/JSDOMParser.js';
import { attribute, find, isElement, isText, named, outermost, textLength, walk } from './dom.ts';
import { isBlock } from './page-parts.ts';

const MARK = 'data-original';
/** What a page offers in place of its scripts is kept, but is mostly a notice, so it has no say in what the article is. */
export const NOSCRIPT = 'data-noscript';
const isLink = named(/^a$/);
const isCell = named(/^td$/);

/** The elements that Readability takes for the article. It ruins what it reads, so it gets a copy. */
export function readableElements(body: Element): Set<Element> {
  // It also needs more of the DOM than the page's own parser offers, and brings a small one of its own.
  const copy = new JSDOMParser().parse('<html><head></head><body></body></html>');
  const originals: Element[] = [];
  const copyChildren = (from: Element, to: Element): void => {
    for (let node = from.firstChild; node; node = node.nextSibling) {
      if (isText(node)) appendText(to, node.data);
      if (!isElement(node) || node.hasAttribute(NOSCRIPT)) continue;
      // Leaving the other elements out of the copy makes it much faster.
      const isWeighed = isBlock(node) || isLink(node) || isCell(node);
      const twin = isWeighed ? append(to, twinOf(node)) : to;
      if (isPlainText(node)) appendText(twin, node.textContent ?? '');
      else copyChildren(node, twin);
    }
  };
  // Readability replaces a <div> of text with a paragraph of its own, so there the text has to carry the mark.
  const appendText = (twin: Element, text: string): void => {
    if (!text.trim()) return;
    const holder = twin.localName === 'div' ? append(twin, copy.createElement('span')) : twin;
    if (holder !== twin) holder.setAttribute(MARK, attribute(twin, MARK));
    holder.appendChild(copy.createTextNode(text));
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

  // Below the threshold it starts over with looser rules, which on a short page only lets the rest in.
  const options = {
    serializer: (node: Node) => node,
    keepClasses: true,
    charThreshold: Math.min(500, textLength([body]) / 6),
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

/** In this DOM, `appendChild` returns nothing. */
function append(parent: Element, child: Element): Element {
  parent.appendChild(child);
  return child;
}

/** Whether nothing inside it would change the verdict: no blocks, and few links. */
function isPlainText(element: Element): boolean {
  return !find(element, isBlock) && textLength(outermost(element, isLink)) <= textLength([element]) / 10;
}

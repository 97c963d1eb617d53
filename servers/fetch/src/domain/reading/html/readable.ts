import { Readability } from '@mozilla/readability';
import JSDOMParser from '@mozilla/readability/JSDOMParser.js';
import { attribute, find, isElement, isText, textLength, walk } from './dom.ts';
import { isBlock, isLink, linkLength } from './page-parts.ts';

const MARK = 'data-original';
/** What a page offers in place of its scripts is kept, but is mostly a notice, so it has no say in what the article is. */
export const NOSCRIPT = 'data-noscript';

/** The elements that Readability takes for the article. It ruins what it reads, so it gets a copy. */
export function readableElements(body: Element): Set<Element> {
  // It also needs more of the DOM than the page's own parser offers, and brings a small one of its own.
  const copy = new JSDOMParser().parse('<html><head></head><body></body></html>');
  const originals: Element[] = [];
  function append(parent: Element, name: string, original: Element): Element {
    const twin = copy.createElement(name);
    for (const key of name === 'span' ? [] : ['class', 'id', 'role'])
      if (original.hasAttribute(key)) twin.setAttribute(key, attribute(original, key));
    twin.setAttribute(MARK, String(originals.push(original) - 1));
    parent.appendChild(twin);
    return twin;
  }
  // Only blocks, cells and links are weighed, and leaving the rest out of the copy makes it much faster.
  function copyInto(twin: Element, original: Element, node: Node): void {
    const isPlain =
      isText(node) || (isElement(node) && !find(node, isBlock) && linkLength(node) <= textLength(node) / 10);
    if (isPlain && textLength(node) > 0) {
      // Readability replaces a <div> of text with a paragraph of its own, so there the text has to carry the mark.
      const holder = twin.localName === 'div' ? append(twin, 'span', original) : twin;
      holder.appendChild(copy.createTextNode(node.textContent ?? ''));
    }
    for (let child = node.firstChild; child && !isPlain; child = child.nextSibling) {
      if (isElement(child) && child.hasAttribute(NOSCRIPT)) continue;
      if (isElement(child) && (isBlock(child) || isLink(child) || child.localName === 'td'))
        copyInto(append(twin, child.localName, child), child, child);
      else copyInto(twin, original, child);
    }
  }
  copyInto(copy.body, body, body);

  // Below the threshold it starts over with looser rules, which on a short page only lets the rest in.
  const charThreshold = Math.min(500, textLength(body) / 6);
  const options = { serializer: (node: Node) => node, keepClasses: true, charThreshold, disableJSONLD: true };
  const kept = new Set<Element>();
  walk(new Readability(copy, options).parse()?.content ?? copy.head, (twin) => {
    const original = twin.hasAttribute(MARK) && originals[Number(attribute(twin, MARK))];
    if (original) kept.add(original);
    return true;
  });
  return kept;
}

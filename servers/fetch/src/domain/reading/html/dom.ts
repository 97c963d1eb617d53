const ELEMENT_NODE = 1;
const TEXT_NODE = 3;

export const isElement = (node: Node): node is Element => node.nodeType === ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === TEXT_NODE;

export function childrenOf(parent: Node): Element[] {
  const children: Element[] = [];
  for (let node = parent.firstChild; node; node = node.nextSibling) if (isElement(node)) children.push(node);
  return children;
}

/** Visits the elements below `root` in order, and those below each one for which `visit` returns true. */
export function walk(root: Node, visit: (element: Element) => boolean): void {
  for (let node = root.firstChild; node; ) {
    // Taken first, since the visit may remove the element.
    const next = node.nextSibling;
    if (isElement(node) && visit(node)) walk(node, visit);
    node = next;
  }
}

/** The outermost elements below `root` that pass `test`. */
export function outermost(root: Node, test: (element: Element) => boolean): Element[] {
  const found: Element[] = [];
  walk(root, (element) => !(test(element) && found.push(element)));
  return found;
}

/** The first element below `root` that passes `test`. It is several times faster than this parser's `querySelector`. */
export function find(root: Node, test: (element: Element) => boolean): Element | undefined {
  for (let node = root.firstChild; node; node = node.nextSibling) {
    const found = isElement(node) && (test(node) ? node : find(node, test));
    if (found) return found;
  }
  return undefined;
}

/** Whether `root` or an element below it passes `test`. */
export const has = (root: Element, test: (element: Element) => boolean): boolean =>
  test(root) || find(root, test) !== undefined;

export const named = (pattern: RegExp) => (element: Element) => pattern.test(element.localName);

export const attribute = (element: Element, name: string): string => element.getAttribute(name) ?? '';

export const squeeze = (text: string | null): string => (text ?? '').replaceAll(/\s{2,}|[^\S ]/g, ' ').trim();

/** Without the indentation of the source. */
export const textLength = (nodes: Node[]): number => nodes.reduce((sum, node) => sum + lengthOf(node), 0);

function lengthOf(node: Node): number {
  if (isText(node)) return node.data.trim().length;
  let length = 0;
  for (let child = node.firstChild; child; child = child.nextSibling) length += lengthOf(child);
  return length;
}

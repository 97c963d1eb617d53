export type Test = (element: Element) => unknown;

const [ELEMENT_NODE, TEXT_NODE] = [1, 3];
export const isElement = (node: Node): node is Element => node.nodeType === ELEMENT_NODE;
export const isText = (node: Node): node is Text => node.nodeType === TEXT_NODE;

/** The outermost elements below `root` that pass `test`, which may remove the element that it is given. */
export function outermost(root: Node, test: Test, found: Element[] = []): Element[] {
  for (let node = root.firstChild; node; ) {
    const next = node.nextSibling;
    if (isElement(node)) test(node) ? found.push(node) : outermost(node, test, found);
    node = next;
  }
  return found;
}

/** Visits the elements below `root` in order, and those below each one for which `visit` returns true. */
export const walk = (root: Node, visit: Test): void => void outermost(root, (element) => !visit(element));

/** The first element below `root` that passes `test`. It is several times faster than this parser's `querySelector`. */
export function find(root: Node, test: Test): Element | undefined {
  for (let node = root.firstChild; node; node = node.nextSibling) {
    const found = isElement(node) && (test(node) ? node : find(node, test));
    if (found) return found;
  }
  return undefined;
}

/** Whether `root` or an element below it passes `test`. */
export const has = (root: Element, test: Test): boolean => Boolean(test(root) || find(root, test));
export const named = (pattern: RegExp) => (element: Element) => pattern.test(element.localName);
export const childrenOf = (parent: Node): Element[] => outermost(parent, () => true);
export const ancestorsOf = (one?: Element | null): Element[] =>
  one ? [one, ...ancestorsOf(one.parentElement)] : [];
export const attribute = (element: Element, name: string): string => element.getAttribute(name) ?? '';
export const squeeze = (text: string | null): string => (text ?? '').replaceAll(/\s{2,}|[^\S ]/g, ' ').trim();
/** For comparing two spellings of one text. */
export const letters = (text: string | null) => (text ?? '').replaceAll(/[^\p{L}\d]/gu, '').toLowerCase();

/** Without the indentation of the source. */
export function textLength(root: Node | Node[]): number {
  if (Array.isArray(root)) return root.reduce((sum, node) => sum + textLength(node), 0);
  if (isText(root)) return root.data.trim().length;
  let length = 0;
  for (let child = root.firstChild; child; child = child.nextSibling) length += textLength(child);
  return length;
}

/** Undefined if `read` throws, as a parser does at what a page got wrong. */
export function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

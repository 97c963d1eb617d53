import { type AnyNode, type ChildNode, Element, isTag, type ParentNode, Text } from 'domhandler';
import { appendChild, prepend, removeElement, textContent } from 'domutils';

export type Test = (element: Element) => unknown;

/** The outermost elements below `root` that pass `test`, which may remove the element that it is given. */
export function outermost(root: ParentNode, test: Test, found: Element[] = []): Element[] {
  for (let node = root.firstChild; node; ) {
    const { next } = node;
    if (isTag(node)) test(node) ? found.push(node) : outermost(node, test, found);
    node = next;
  }
  return found;
}

/** Visits the elements below `root` in order, and those below each one for which `visit` returns true. */
export const walk = (root: ParentNode, visit: Test): void =>
  void outermost(root, (element) => !visit(element));

export function find(root: ParentNode, test: Test): Element | undefined {
  for (const node of root.children) {
    const found = isTag(node) && (test(node) ? node : find(node, test));
    if (found) return found;
  }
  return undefined;
}

export const parentOf = (node?: AnyNode) => (node?.parent && isTag(node.parent) ? node.parent : undefined);
export const closest = (one: Element | undefined, test: Test): Element | undefined =>
  !one || test(one) ? one : closest(parentOf(one), test);
/** Whether `root` or an element below it passes `test`. */
export const has = (root: Element, test: Test): boolean => Boolean(test(root) || find(root, test));
export const named = (pattern: RegExp) => (element: Element) => pattern.test(element.name);
export const attribute = (element: Element | undefined, name: string): string => element?.attribs[name] ?? '';
export const classOf = (element?: Element): string => attribute(element, 'class');
export const squeeze = (text = ''): string => text.replaceAll(/\s{2,}|[^\S ]/g, ' ').trim();
/** For comparing two spellings of one text. */
export const letters = (text: string) => text.replaceAll(/[^\p{L}\d]/gu, '').toLowerCase();
export const wordsIn = (node?: AnyNode | null): string => (node ? squeeze(textContent(node)) : '');

export function create(name: string, attribs: Record<string, string>, text: string): Element {
  const element = new Element(name, attribs);
  appendChild(element, new Text(text));
  return element;
}

export function insertBefore(place: ChildNode, ...nodes: (ChildNode | string)[]): void {
  for (const node of nodes) prepend(place, typeof node === 'string' ? new Text(node) : node);
}

export function replace(place: ChildNode, ...nodes: (ChildNode | string)[]): void {
  insertBefore(place, ...nodes);
  removeElement(place);
}

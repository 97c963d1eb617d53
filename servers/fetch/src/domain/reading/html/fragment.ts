import { attribute, find, isText } from './dom.ts';

/** A noncharacter, which Unicode keeps for such private use. */
const MARK = '\ufdd0';

/** Marks the first word at or after the element that `fragment` names, so that it can be found in the Markdown. */
export function markFragment(root: Element, fragment: string): void {
  // GitHub and other renderers of users' Markdown put a prefix on each id.
  const isName = (name: string) => name === fragment || name === `user-content-${fragment}`;
  const isTarget = (one: Element) =>
    isName(one.id) || (one.localName === 'a' && isName(attribute(one, 'name')));
  const walker = root.ownerDocument.createTreeWalker(root);
  let node: Node | null | undefined = isTarget(root) ? root : find(root, isTarget);
  if (node) walker.currentNode = node;
  while (node && !(isText(node) && /\S/.test(node.data))) node = walker.nextNode();
  if (node && isText(node)) node.data = node.data.replace(/\S+/, `$&${MARK}`);
}

/** The text without the mark, and the start of the line that had it. */
export function takeMark(marked: string): { markdown: string; start: number | undefined } {
  const at = marked.indexOf(MARK);
  const start = at < 0 ? undefined : marked.lastIndexOf('\n', at) + 1;
  return { markdown: marked.replaceAll(MARK, ''), start };
}

import { attribute, isText, outermost } from './dom.ts';

/** A noncharacter, which Unicode keeps for such private use. */
const MARK = '\ufdd0';

/** Marks the first word at or after the element that `fragment` names, so that it can be found in the Markdown. */
export function markFragment(root: Element, fragment: string): void {
  // GitHub and other renderers of users' Markdown put a prefix on each id.
  const names = [fragment, `user-content-${fragment}`];
  const isTarget = (element: Element) =>
    names.includes(element.id) || (element.localName === 'a' && names.includes(attribute(element, 'name')));
  for (
    let node: Node | null | undefined = isTarget(root) ? root : outermost(root, isTarget)[0];
    node;
    node = following(node, root)
  ) {
    if (!isText(node) || !/\S/.test(node.data)) continue;
    node.data = node.data.replace(/\S+/, `$&${MARK}`);
    return;
  }
}

function following(node: Node, root: Node): Node | null {
  if (node.firstChild) return node.firstChild;
  for (let at: Node | null = node; at && at !== root; at = at.parentNode)
    if (at.nextSibling) return at.nextSibling;
  return null;
}

/** The text without the mark, and the start of the line that had it. */
export function takeMark(marked: string): { markdown: string; start: number | undefined } {
  const at = marked.indexOf(MARK);
  return {
    markdown: marked.replaceAll(MARK, ''),
    start: at < 0 ? undefined : marked.lastIndexOf('\n', at) + 1,
  };
}

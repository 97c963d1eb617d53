import { type Element, isTag, isText } from 'domhandler';
import { find } from 'domutils';

/** A noncharacter, which Unicode keeps for such private use. */
const MARK = '\ufdd0';

/** Marks the first word at or after the element that `fragment` names, so that it can be found in the Markdown. */
export function markFragment(root: Element, fragment: string): void {
  // GitHub and other renderers of users' Markdown put a prefix on each id.
  const isName = (name?: string) => name === fragment || name === `user-content-${fragment}`;
  const isTarget = ({ name, attribs }: Element) =>
    isName(attribs.id) || (name === 'a' && isName(attribs.name));
  let isPast = false;
  const [word] = find(
    (node) => {
      isPast ||= isTag(node) && isTarget(node);
      return isPast && isText(node) && /\S/.test(node.data);
    },
    [root],
    true,
    1,
  );
  if (word && isText(word)) word.data = word.data.replace(/\S+/, `$&${MARK}`);
}

/** The text without the mark, and the start of the line that had it. */
export function takeMark(marked: string): { markdown: string; start: number | undefined } {
  const at = marked.indexOf(MARK);
  const start = at < 0 ? undefined : marked.lastIndexOf('\n', at) + 1;
  return { markdown: marked.replaceAll(MARK, ''), start };
}

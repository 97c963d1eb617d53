import { fold } from '../../../domain/text/words.ts';

type Child = Node | string | false | undefined;

/** The only way that this page makes elements. A string child becomes a text node, so it is never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flatMap((child) => child || []));
  return made;
}

export function button(attributes: Record<string, string>, onClick: () => void, ...children: Child[]) {
  const made = element('button', { type: 'button', ...attributes }, ...children);
  made.addEventListener('click', onClick);
  return made;
}

export const swatch = (colour: string): HTMLElement =>
  element('span', { class: 'swatch', style: `background:${colour}` });

/** A button that the second click of a double click does not press: that was aimed at what stood there before. */
export function action(attributes: Record<string, string>, onClick: () => void, label: string) {
  const made = element('button', { type: 'button', class: 'small', ...attributes }, label);
  made.addEventListener('click', ({ detail }) => detail < 2 && onClick());
  return made;
}

const MAX_MARKED_LENGTH = 5000;

/** The text, with a mark on each part that a needle matches once it is folded. */
export function marked(text: string, needles: string[]): Child[] {
  if (needles.length === 0 || text.length > MAX_MARKED_LENGTH) return [text];
  const characters = text.match(/\P{M}\p{M}*|\p{M}+/gu) ?? [];
  const folded = characters.map(fold);
  const owners = folded.flatMap((part, index) => Array.from({ length: part.length }, () => index));
  const whole = folded.join('');
  const hits = new Set<number>();
  for (const needle of needles) {
    for (let at = whole.indexOf(needle); at >= 0; at = whole.indexOf(needle, at + 1)) {
      for (const index of owners.slice(at, at + needle.length)) hits.add(index);
    }
  }
  const parts: Child[] = [];
  for (let start = 0, end = 1; end <= characters.length; end++) {
    if (end < characters.length && hits.has(end) === hits.has(start)) continue;
    const part = characters.slice(start, end).join('');
    parts.push(hits.has(start) ? element('mark', {}, part) : part);
    start = end;
  }
  return parts;
}

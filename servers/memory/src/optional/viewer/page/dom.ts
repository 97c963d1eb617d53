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

import type { SceneNode } from '../scene.ts';
import { button, element, marked, swatch } from './dom.ts';
import type { Palette } from './palette.ts';

/** The entities as a list that is one stop for Tab, and is walked with the arrow keys, Home and End. */
export function listOf(
  nodes: SceneNode[],
  palette: Palette,
  needles: string[],
  select: (name: string) => void,
): HTMLElement {
  const rows = nodes.map(({ name, entityType, relations, match }, index) =>
    button(
      { tabindex: index === 0 ? '0' : '-1', 'data-index': String(index) },
      () => select(name),
      swatch(palette.colourOf(entityType)),
      element(
        'span',
        { class: 'name' },
        element('span', { dir: 'auto' }, ...marked(name, match === undefined ? [] : needles)),
        match && element('span', { class: 'quiet match', dir: 'auto' }, ...marked(match, needles)),
      ),
      element(
        'span',
        { class: 'quiet' },
        `${entityType} · ${relations} ${relations === 1 ? 'relation' : 'relations'}`,
      ),
    ),
  );
  const list = element('ul', { 'aria-label': 'Entities' }, ...rows.map((row) => element('li', {}, row)));
  list.addEventListener('focusin', ({ target }) => {
    for (const row of rows) row.tabIndex = row === target ? 0 : -1;
  });
  list.addEventListener('keydown', (event) => {
    const current = rows.findIndex((row) => row.tabIndex === 0);
    const moves: Record<string, number> = {
      ArrowDown: current + 1,
      ArrowUp: current - 1,
      Home: 0,
      End: rows.length - 1,
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    rows[moves[event.key] ?? current]?.focus();
  });
  return list;
}

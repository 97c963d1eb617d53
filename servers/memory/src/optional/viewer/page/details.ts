import type { Relation } from '../../../domain/model.ts';
import type { SceneNode } from '../scene.ts';
import type { Fact } from '../snapshot.ts';
import { button, element, swatch } from './dom.ts';
import type { Memory } from './memory.ts';

export interface DetailActions {
  select(name: string): void;
  expand(): void;
  close(): void;
  /** Runs `work`, and shows the user any failure. */
  attempt(work: () => Promise<void>): void;
}

/** The panel of one entity: its facts with their dates, and the relations that are drawn. */
export function detailsOf(
  node: SceneNode,
  colour: string,
  edges: Relation[],
  memory: Memory,
  actions: DetailActions,
) {
  const heading = element('h2', { tabindex: '-1' }, node.name);
  const facts = element(
    'ul',
    { class: 'facts', 'aria-label': 'Facts' },
    element('li', { class: 'quiet' }, 'Loading…'),
  );

  async function loadFacts(): Promise<void> {
    const found = await memory.facts(node.name);
    facts.replaceChildren(...found.facts.map(factRow));
    const remark = found.isPartial
      ? 'There are more facts than this panel shows.'
      : found.facts.length === 0 && 'No facts yet.';
    if (remark) facts.append(element('li', { class: 'quiet' }, remark));
  }

  function factRow({ text, date }: Fact): HTMLElement {
    const time = element(
      'time',
      { datetime: date },
      new Date(date).toLocaleDateString(undefined, { dateStyle: 'medium' }),
    );
    const footer = element('div', { class: 'row quiet' }, time);
    const { deleteFact } = memory;
    if (deleteFact) {
      offerDeletion(footer, time, text, () =>
        actions.attempt(async () => {
          await deleteFact(node.name, text);
          await loadFacts();
          heading.focus();
        }),
      );
    }
    return element('li', {}, element('p', {}, text), footer);
  }

  const relationRow = ({ from, to, relationType }: Relation): HTMLElement => {
    const other = from === node.name ? to : from;
    const link = button({ class: 'link' }, () => actions.select(other), other);
    const [arrow, direction] = from === node.name ? ['→', 'to'] : ['←', 'from'];
    return element(
      'li',
      {},
      element(
        'span',
        { class: 'quiet', 'aria-label': `${relationType}, ${direction}` },
        `${relationType} ${arrow} `,
      ),
      link,
    );
  };

  actions.attempt(loadFacts);
  const content = [
    element('div', { class: 'row' }, heading, button({ class: 'small' }, actions.close, 'Close')),
    element('p', { class: 'quiet' }, swatch(colour), node.entityType),
    facts,
    element('ul', { 'aria-label': 'Relations' }, ...edges.map(relationRow)),
    ...(node.relations > edges.length ? [button({}, actions.expand, 'Expand neighbours')] : []),
  ];
  return { content, heading };
}

/** Asks in place, since a sandboxed frame may not open a dialog. */
function offerDeletion(footer: HTMLElement, time: HTMLElement, text: string, remove: () => void): void {
  const keep = button({ class: 'small' }, () => show([time, start], start), 'Keep');
  const question = [
    element('span', {}, 'Delete this fact?'),
    button({ class: 'small danger' }, remove, 'Yes, delete'),
    keep,
  ];
  const start = button(
    { class: 'small', 'aria-label': `Delete fact: ${text.slice(0, 80)}` },
    () => show(question, keep),
    'Delete',
  );
  const show = (children: HTMLElement[], focused: HTMLElement): void => {
    footer.replaceChildren(...children);
    focused.focus();
  };
  footer.append(start);
}

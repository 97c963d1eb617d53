import type { Relation } from '../../../domain/model.ts';
import type { Fact } from '../snapshot.ts';
import { controls } from './controls.ts';
import { button, element, marked, swatch } from './dom.ts';
import type { EntityDetails, Memory, Undo } from './memory.ts';

export interface Change {
  /** What to tell the user afterwards. */
  done: string;
  work(): Promise<Undo>;
  /** The entity's name afterwards, or null if it is gone. */
  becomes?: string | null;
}

export interface DetailsView {
  colour: string;
  needles: string[];
  corrections: Memory['corrections'];
  select(name: string): void;
  /** Missing if every neighbour is drawn. */
  expand: (() => void) | undefined;
  change(change: Change): Promise<void>;
}

const short = (text: string): string => text.slice(0, 80);

/** The body of the panel: an entity's facts with their dates, its relations, and the ways to correct them. */
export function detailsOf(
  { name, entityType, facts, relations, isPartial }: EntityDetails,
  view: DetailsView,
): HTMLElement[] {
  const { deleteFact, rewordFact, removeRelation, renameEntity, removeEntity } = view.corrections;

  function factRow({ text, date }: Fact): HTMLElement {
    const day = new Date(date).toLocaleDateString(undefined, { dateStyle: 'medium' });
    const footer = controls(element('time', { class: 'quiet', datetime: date }, day), [
      deleteFact && {
        label: 'Delete',
        title: `Delete fact: ${short(text)}`,
        question: 'Delete this fact?',
        run: () => view.change({ done: 'Fact deleted.', work: () => deleteFact(name, text) }),
      },
      rewordFact && {
        label: 'Edit',
        title: `Edit fact: ${short(text)}`,
        text,
        run: (newText) =>
          view.change({ done: 'Fact reworded.', work: () => rewordFact(name, text, newText) }),
      },
    ]);
    return element('li', {}, element('p', { dir: 'auto' }, ...marked(text, view.needles)), footer);
  }

  function relationRow(relation: Relation): HTMLElement {
    const { from, to, relationType } = relation;
    const [other, arrow, direction] = from === name ? [to, '→', 'to'] : [from, '←', 'from'];
    const lead = element(
      'span',
      {},
      element(
        'span',
        { class: 'quiet', 'aria-label': `${relationType}, ${direction}` },
        element('bdi', {}, relationType),
        ` ${arrow} `,
      ),
      button({ class: 'link', dir: 'auto' }, () => view.select(other), other),
    );
    return element(
      'li',
      {},
      controls(lead, [
        removeRelation && {
          label: 'Remove',
          title: `Remove relation: ${short(`${relationType} ${direction} ${other}`)}`,
          question: `Remove “${short(`${relationType} ${arrow} ${other}`)}”?`,
          run: () => view.change({ done: 'Relation removed.', work: () => removeRelation(relation) }),
        },
      ]),
    );
  }

  return [
    element('p', { class: 'quiet' }, swatch(view.colour), element('bdi', {}, entityType)),
    element(
      'ul',
      { class: 'facts', 'aria-label': 'Facts' },
      ...(facts.length > 0 ? facts.map(factRow) : [element('li', { class: 'quiet' }, 'No facts yet.')]),
    ),
    element('ul', { class: 'relations', 'aria-label': 'Relations' }, ...relations.map(relationRow)),
    ...(isPartial ? [element('p', { class: 'quiet' }, 'There is more than this panel shows.')] : []),
    ...(view.expand ? [button({}, view.expand, 'Expand neighbours')] : []),
    controls(element('span'), [
      renameEntity && {
        label: 'Rename',
        title: 'Rename entity',
        text: name,
        run: (newName) =>
          view.change({ done: 'Entity renamed.', work: () => renameEntity(name, newName), becomes: newName }),
      },
      removeEntity && {
        label: 'Remove entity',
        title: 'Remove entity',
        question: 'Remove it, with its facts and relations?',
        run: () => view.change({ done: 'Entity removed.', work: () => removeEntity(name), becomes: null }),
      },
    ]),
  ];
}

import type { Relation } from '../../../domain/model.ts';
import { edgeKey } from '../scene.ts';
import type { Fact } from '../snapshot.ts';
import type { Change } from './changes.ts';
import { controls, type Drafts, type Offer } from './controls.ts';
import { button, element, marked, swatch } from './dom.ts';
import type { EntityDetails, Memory } from './memory.ts';

export interface DetailsView {
  colour: string;
  needles: string[];
  corrections: Memory['corrections'];
  select(name: string): void;
  /** Missing if every neighbour is drawn. */
  expand: (() => void) | undefined;
  change(change: Change): Promise<void>;
  /** Of this entity, with its facts as the panel last showed them. */
  drafts: Drafts;
  factsBefore: Fact[];
}

const short = (text: string): string => (text.length > 80 ? `${text.slice(0, 79)}…` : text);

const editKey = ({ text, since }: Pick<Fact, 'text' | 'since'>): string => JSON.stringify([since, text]);

/** Hands the draft of a fact that someone else reworded to its new wording. Returns the keys of those with no fact left. */
function adoptDrafts(drafts: Drafts, facts: Fact[], before: Fact[]): string[] {
  const [keys, keysBefore] = [new Set(facts.map(editKey)), new Set(before.map(editKey))];
  const gone = before.filter((fact) => !keys.has(editKey(fact)));
  const fresh = facts.filter((fact) => !keysBefore.has(editKey(fact)));
  for (const old of gone) {
    const draft = drafts.get(editKey(old));
    // A rewording keeps a fact's first date.
    const [successor, ...others] = [...fresh, ...gone].filter(
      (fact) => fact !== old && fact.since === old.since,
    );
    if (!draft || !successor || others.length > 0 || !fresh.includes(successor)) continue;
    drafts.delete(editKey(old));
    drafts.set(editKey(successor), draft);
  }
  return [...drafts.keys()].filter((key) => key.startsWith('[') && !keys.has(key));
}

/** The body of the panel: an entity's facts with their dates, its relations, and the ways to correct them. */
export function detailsOf(
  { name, entityType, facts, relations, isPartial }: EntityDetails,
  view: DetailsView,
): HTMLElement[] {
  const { addFact, deleteFact, rewordFact, removeRelation, renameEntity, removeEntity } = view.corrections;
  const { drafts } = view;
  const running =
    (changeFor: (text: string) => Change): Offer['run'] =>
    (text, onDone) => {
      const change = changeFor(text);
      const work = async () => {
        const undo = await change.work();
        onDone();
        return undo;
      };
      return view.change({ ...change, work });
    };

  function factRow(fact: Fact): HTMLElement {
    const { text, date } = fact;
    const subject = short(text);
    const day = new Date(date).toLocaleDateString(undefined, { dateStyle: 'medium' });
    const footer = controls(
      element('time', { class: 'quiet', datetime: date }, day),
      [
        deleteFact && {
          label: 'Delete',
          title: `Delete fact: ${subject}`,
          key: `delete ${text}`,
          question: 'Delete this fact?',
          run: running(() => ({ done: 'Fact deleted', subject, work: () => deleteFact(name, text) })),
        },
        rewordFact && {
          label: 'Edit',
          title: `Edit fact: ${subject}`,
          key: editKey(fact),
          text,
          run: running((newText) => ({
            done: 'Fact reworded',
            subject,
            work: () => rewordFact(name, text, newText),
          })),
        },
      ],
      drafts,
    );
    return element('li', {}, element('p', { dir: 'auto' }, ...marked(text, view.needles)), footer);
  }

  function orphanRow(key: string): HTMLElement {
    const add = addFact ?? (() => Promise.reject(new Error('This server may not add facts.')));
    const run = running((text) => ({
      done: 'Fact added',
      subject: short(text),
      work: () => add(name, text),
    }));
    const note = element(
      'p',
      { class: 'quiet' },
      'The fact that you were editing is gone. Save adds your draft as a new one.',
    );
    return element(
      'li',
      {},
      note,
      controls(element('span'), [{ label: 'Draft', title: 'Your draft', key, run }], drafts),
    );
  }

  function relationRow(relation: Relation): HTMLElement {
    const { from, to, relationType } = relation;
    const [other, arrow, direction] = from === name ? [to, '→', 'to'] : [from, '←', 'from'];
    const subject = short(`${relationType} ${arrow} ${other}`);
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
      controls(
        lead,
        [
          removeRelation && {
            label: 'Remove',
            title: `Remove relation: ${short(`${relationType} ${direction} ${other}`)}`,
            key: `remove ${edgeKey(relation)}`,
            question: `Remove “${subject}”?`,
            run: running(() => ({ done: 'Relation removed', subject, work: () => removeRelation(relation) })),
          },
        ],
        drafts,
      ),
    );
  }

  return [
    element('p', { class: 'quiet' }, swatch(view.colour), element('bdi', {}, entityType)),
    element(
      'ul',
      { class: 'facts', 'aria-label': 'Facts' },
      ...adoptDrafts(drafts, facts, view.factsBefore).map(orphanRow),
      ...(facts.length > 0 ? facts.map(factRow) : [element('li', { class: 'quiet' }, 'No facts yet.')]),
    ),
    element('ul', { class: 'relations', 'aria-label': 'Relations' }, ...relations.map(relationRow)),
    ...(isPartial ? [element('p', { class: 'quiet' }, 'There is more than this panel shows.')] : []),
    ...(view.expand ? [button({}, view.expand, 'Expand neighbours')] : []),
    controls(
      element('span'),
      [
        renameEntity && {
          label: 'Rename',
          title: 'Rename entity',
          text: name,
          key: 'rename',
          run: running((becomes) => ({
            done: 'Entity renamed',
            subject: short(name),
            work: () => renameEntity(name, becomes),
            becomes,
          })),
        },
        removeEntity && {
          label: 'Remove entity',
          title: 'Remove entity',
          question: 'Remove it, with its facts and relations?',
          key: 'remove',
          run: running(() => ({
            done: 'Entity removed',
            subject: short(name),
            work: () => removeEntity(name),
            becomes: null,
          })),
        },
      ],
      drafts,
    ),
  ];
}

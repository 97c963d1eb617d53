// Near duplicates are stored as asked, since only the caller knows whether they are one thing. These notices say so.
import { MAX_NAMED } from '@plumbline-mcp/kit';
import type { Reader } from '../store.ts';
import { looseName, wordsOf } from '../text/words.ts';
import { quote } from '../wording.ts';

/** A new fact is compared with this many of its entity's newest. */
const COMPARED_FACTS = 200;
const MAX_COMPARED_LENGTH = 500;
/** Stems of one family differ after this: "allerg" and "allergi". */
const STEM_LENGTH = 6;

export class Twins {
  readonly notices: string[] = [];
  readonly #graph: Reader;

  constructor(graph: Reader) {
    this.#graph = graph;
  }

  /** Before the entity is stored. */
  async checkName(name: string): Promise<void> {
    if (this.notices.length >= MAX_NAMED) return;
    const loose = looseName(name);
    const [twin] = await this.#graph.names(loose, 1);
    if (twin === undefined || looseName(twin) !== loose) return;
    this.notices.push(
      `${quote(name)} was stored, but ${quote(twin)} exists too. If they are one, use merge_entities.`,
    );
  }

  /** After the facts are stored. */
  async checkFacts({ id, name }: { id: number; name: string }, added: string[]): Promise<void> {
    if (added.length === 0 || this.notices.length >= MAX_NAMED) return;
    const rows = await this.#graph.observationsById(
      await this.#graph.observationIds({ entityId: id }, COMPARED_FACTS),
    );
    this.compare(
      name,
      rows.sort((one, other) => one.id - other.id).map(({ text }) => text),
      added,
    );
  }

  /** `texts` are an entity's facts in order, of which `added` are new. */
  compare(name: string, texts: string[], added = texts): void {
    if (texts.length < 2 || this.notices.length >= MAX_NAMED) return;
    const [ownName, fresh] = [gistOf(name), new Set(added)];
    const facts = texts
      .slice(-COMPARED_FACTS)
      .filter(({ length }) => length <= MAX_COMPARED_LENGTH)
      .map((text) => ({ text, gist: gistOf(text).filter((word) => !ownName.includes(word)) }));
    for (const [position, { text, gist }] of facts.entries()) {
      const twin = fresh.has(text) && facts.find((other, at) => at < position && areAlike(gist, other.gist));
      if (!twin || this.notices.length >= MAX_NAMED) continue;
      this.notices.push(
        `${quote(text)} was stored, but ${quote(name)} also has ${quote(twin.text)}. If one is needless, use delete_observations.`,
      );
    }
  }
}

const gistOf = (text: string): string[] => [
  ...new Set(wordsOf(text).map((word) => (/\d/.test(word) ? word : word.slice(0, STEM_LENGTH)))),
];

/** One has all the words of the other, and few more. */
function areAlike(one: string[], other: string[]): boolean {
  const [fewer, more] = one.length <= other.length ? [one, other] : [other, one];
  return fewer.length > 0 && fewer.length >= more.length * 0.6 && fewer.every((word) => more.includes(word));
}

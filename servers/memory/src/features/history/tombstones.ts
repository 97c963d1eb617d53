// An older copy of the user's file must not bring back what was purged. A guess could be tested against a hash,
// so a purge leaves only the lengths of what it erased, which tell it from nearly all that is new.
import type { Entry } from '../../domain/model.ts';
import type { Reader, Writer } from '../../domain/store.ts';

const NOTE = 'purged';
const MAX_TOMBSTONES = 10_000;

type Tombstone = [outline: string, revision: number];

/** An entity's name and any one of its facts, a fact's entity and text, or a relation's ends and type. */
export const outlineOf = (kind: Entry['kind'], ...texts: string[]): string =>
  [kind, ...texts.map(({ length }) => length)].join(' ');

const read = async (graph: Reader): Promise<Tombstone[]> => JSON.parse((await graph.note(NOTE)) ?? '[]');

export async function addTombstones(graph: Writer, outlines: string[]): Promise<void> {
  const revision = (await graph.totals()).revision + 1;
  // Those without a space are the hashes of earlier releases.
  const earlier = (await read(graph)).filter(([outline]) => outline.includes(' '));
  const all = [...earlier, ...[...new Set(outlines)].map((outline) => [outline, revision])];
  await graph.setNote(NOTE, JSON.stringify(all.slice(-MAX_TOMBSTONES)));
}

export async function purgedSince(graph: Reader, revision: number) {
  const outlines = new Set((await read(graph)).flatMap(([outline, at]) => (at > revision ? [outline] : [])));
  return (...item: Parameters<typeof outlineOf>): boolean => outlines.has(outlineOf(...item));
}

// The viewer's search. It runs in the server and in an exported page, so that both find the same.
import { looseName, wordsOf } from '../../domain/text/words.ts';

export interface Searchable {
  name: string;
  entityType: string;
  facts: string[];
}

export interface Match {
  name: string;
  /** The fact that matched, where the name and type are not enough. */
  fact: string | undefined;
  /** Set if it lacks some of the query. */
  isPartial?: true;
}

export const needlesOf = (query: string): string[] => looseName(query).split(' ').filter(Boolean);

/** Entities that hold every word of the query, best first. If none does, those with the most of its stems. */
export async function findMatches(
  entities: () => Iterable<Searchable> | AsyncIterable<Searchable>,
  query: string,
): Promise<Match[]> {
  const needles = needlesOf(query);
  const found: (Match & { rank: number })[] = [];
  for await (const { name, entityType, facts } of entities()) {
    const head = looseName(`${name} ${entityType}`);
    const elsewhere = needles.filter((needle) => !head.includes(needle));
    const loose = elsewhere.length > 0 ? facts.map(looseName) : [];
    const places = elsewhere.map((needle) => loose.findIndex((fact) => fact.includes(needle)));
    if (!places.includes(-1))
      found.push({ name, fact: facts[places[0] ?? -1], rank: rankOf(name, query, needles) });
  }
  if (found.length > 0) return found.sort((one, other) => one.rank - other.rank);

  const stems = new Set(wordsOf(query));
  const held = (text: string): number => new Set(wordsOf(text).filter((word) => stems.has(word))).size;
  let most = 1;
  for await (const { name, entityType, facts } of entities()) {
    const rank = held([name, entityType, ...facts].join('\n'));
    if (rank >= most) found.push({ name, fact: facts.find(held), rank, isPartial: true });
    most = Math.max(most, rank);
  }
  return found.filter(({ rank }) => rank === most);
}

function rankOf(name: string, query: string, needles: string[]): number {
  const loose = ` ${looseName(name)} `;
  return [
    name === query,
    loose === ` ${needles.join(' ')} `,
    needles.every((needle) => loose.includes(` ${needle} `)),
    needles.every((needle) => loose.includes(` ${needle}`)),
    needles.every((needle) => loose.includes(needle)),
    true,
  ].indexOf(true);
}

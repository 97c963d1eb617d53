// What is embedded. A name says whose facts are meant, which the words settle. In a vector it would drown the rest.
import type { Reader } from '../../domain/store.ts';
import { looseName, wellFormed } from '../../domain/text/words.ts';

const MAX_LENGTH = 1000;

/** Endpoints refuse an empty text, and half of a surrogate pair. */
const startOf = (text: string): string => wellFormed(text.slice(0, MAX_LENGTH)).trim() || '-';

export async function withoutNames(graph: Reader, question: string): Promise<string> {
  let text = startOf(question);
  for (const word of new Set(text.match(/\p{Lu}[\p{L}\p{M}]+/gu))) {
    const loose = looseName(word);
    const [name] = await graph.names(loose, 1);
    if (name === undefined || !`${looseName(name)} `.startsWith(`${loose} `)) continue;
    const rest = name.slice(word.length).replaceAll('_', ' ');
    text = text
      .replaceAll(word + rest, word)
      .replaceAll(`${word}'s`, 'their')
      .replaceAll(new RegExp(`${word}(?!\\p{L})`, 'gu'), 'they');
  }
  return text;
}

/** "Ann lives in Leeds", of the entity Ann Bell, is "lives in Leeds". */
export function withoutSubject(fact: string, entityName: string): string {
  const name = entityName.replaceAll('_', ' ');
  const openings = [name, name.split(' ')[0], 'The user', 'User'].flatMap((each) => [
    `${each} `,
    `${each}'s `,
  ]);
  return startOf(fact.slice(openings.find((opening) => fact.startsWith(opening))?.length));
}

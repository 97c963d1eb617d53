import { collect } from '../../domain/collect.ts';
import type { StoredEntity } from '../../domain/model.ts';
import type { Reader } from '../../domain/store.ts';
import { looseName } from '../../domain/text/words.ts';

const USER_NAMES = [
  'me',
  'user',
  'default user',
  'the user',
  'myself',
  'ich',
  'benutzer',
  'yo',
  'usuario',
  '我',
  '用户',
];
const MARK =
  /^(\S+ ){0,3}?(is (the|our|my) (\w+ )?user|the user|user)( herself| himself| themselves)?\s*([.,;(]|$)|^(the )?user's (own )?name\b/i;
const PERSON = /^(person|human|individual|people|persona|personne|self|me|人)$/i;
const MAX_MARKS = 200;
/** The user is among the first things that a memory learns of. */
const FIRST_ENTITIES = 100;
const MAX_PEOPLE = 20;
/** A later person has to have this many times the facts and relations of any other. */
const CLEAR_LEAD = 1.5;

/** The entity that is marked as the user, by its name, its type or a fact; or else the person at the graph's centre. */
export async function findUser(graph: Reader): Promise<(StoredEntity & { isGuess?: true }) | undefined> {
  for (const wanted of USER_NAMES) {
    const [name] = await graph.names(wanted, 1);
    if (name && looseName(name) === wanted) return graph.entity(name);
  }
  for await (const texts of graph.textsLike('entities', 'user', 'user'))
    if (texts[0]) return graph.entity(texts[0].entityId);
  const mentions = await graph.observationsById(
    await graph.withWords('observations', { words: ['user'] }, MAX_MARKS),
  );
  const mark = mentions.find(({ text }) => MARK.test(text));
  if (mark) return graph.entity(mark.entityId);

  const people = (await collect(graph.entities(), FIRST_ENTITIES)).filter(({ entityType }) =>
    PERSON.test(entityType),
  );
  const weighed = [];
  for (const person of people.slice(0, MAX_PEOPLE)) {
    const { observations, relations } = await graph.countsOf([person.id]);
    weighed.push({ person, weight: observations + 2 * relations });
  }
  const [first, second] = weighed.sort((one, other) => other.weight - one.weight);
  const lead = first?.person === people[0] ? 1 : CLEAR_LEAD;
  return first && first.weight > lead * (second?.weight ?? 0)
    ? { ...first.person, isGuess: true }
    : undefined;
}

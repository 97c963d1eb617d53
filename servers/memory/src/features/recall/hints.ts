import type { Dependencies } from '../../dependencies.ts';
import { quote } from '../../domain/wording.ts';
import { type Added, addObservationsWith } from '../../tools/add-observations.ts';
import type { LikenessOf } from './current.ts';
import { comparedFacts, Succession } from './succession.ts';
import { isVital } from './topics.ts';

/** An add of more is a transcript or an import. */
const MAX_CHECKED_FACTS = 50;
const MAX_RIVALS = 2;
const MAX_HINTS = 8;

type WithVectors = Dependencies & { vectors?: { likenessOf: LikenessOf } };

/** The same tool as the core's, which also names the older facts that a new one may outdate. */
export const addObservations = addObservationsWith(
  async (added: Added[], { store, vectors }: WithVectors, offers) => {
    if (added.flatMap(({ addedObservations }) => addedObservations).length > MAX_CHECKED_FACTS) return [];
    const hints: string[] = [];
    for (const { entityName, addedObservations } of added) {
      const facts = await store.read(async (graph) => {
        const entity = addedObservations.length > 0 && (await graph.entity(entityName));
        return entity ? comparedFacts(graph, entity.id) : [];
      });
      const fresh = facts.filter(({ text }) => addedObservations.includes(text));
      if (fresh.length === facts.length) continue;
      const succession = new Succession(
        entityName,
        facts,
        await vectors?.likenessOf(facts.map(({ id }) => id)),
      );
      for (const { id, text: newText } of fresh) {
        // A second allergy must not lead anyone to retire the first.
        const rivals = succession
          .rivalsOf(id, 'older')
          .filter(({ fact, isSure }) => !fresh.includes(fact) && (isSure || !isVital(fact.text)));
        for (const { text: oldText } of rivals.slice(0, MAX_RIVALS).map(({ fact }) => fact)) {
          const call = offers('replace_observation')
            ? `replace_observation with ${JSON.stringify({ entityName, oldText, newText })}`
            : `delete_observations with ${JSON.stringify({ deletions: [{ entityName, observations: [oldText] }] })}`;
          const how = offers(call.split(' ')[0] ?? '') ? ` If that is no longer true, call ${call}.` : '';
          hints.push(`This may outdate ${quote(oldText)}.${how}`);
        }
      }
    }
    return hints.slice(0, MAX_HINTS);
  },
);

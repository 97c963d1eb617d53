import type { Completer } from '@plumbline-mcp/kit';
import type { Dependencies } from '../../dependencies.ts';
import { completeName } from '../../domain/finding/near.ts';
import { looseName } from '../../domain/text/words.ts';

/** One more than an answer holds, so that the client learns there are more. */
const SUGGESTIONS = 101;
const MAX_TYPES = 10_000;

export const entityNames: Completer<Dependencies> = (typed, { store }, { signal }) =>
  store.read((graph) => completeName(graph, typed, SUGGESTIONS), signal);

export const entityTypes: Completer<Dependencies> = async (typed, { store }, { signal }) => {
  const types = await store.read((graph) => graph.types(MAX_TYPES), signal);
  return types.filter((type) => type && looseName(type).startsWith(looseName(typed)));
};

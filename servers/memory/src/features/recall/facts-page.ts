import { type Budget, excerpt, fits, prettyJson } from '@plumbline-mcp/kit';
import { sentences } from '../../domain/wording.ts';
import type { recallFacts } from './recall.ts';

type Found = Awaited<ReturnType<typeof recallFacts>>;

const NOTHING = 'No fact matches. Try keywords that the answer may hold, or search_nodes.';
const WEAK =
  'Every match is weak, so the answer may not be stored. Try again with keywords that it may hold.';
const SHORTEST_FACT = 300;

/** Shortens the longest facts first, so that one huge observation does not push out the others. */
export function factsPage({ isWeak, ...found }: Found, budget: Budget, remark: string | undefined) {
  const isEmpty = found.facts.length + found.relations.length === 0;
  let page = { ...found, notice: sentences(remark, isEmpty && NOTHING, isWeak && WEAK) };
  let [length, kept] = [budget.limit, found.facts.length];
  while (!fits(budget, prettyJson(page)) && kept > 0) {
    if (length > SHORTEST_FACT) length = Math.floor(length / 2);
    else kept = Math.floor(kept * 0.9);
    const facts = found.facts
      .slice(0, kept)
      .map((fact) => ({ ...fact, observation: excerpt(fact.observation, length) }));
    const partial = `[Partial result: ${kept} of ${found.facts.length} facts, cut at ${length} characters. open_nodes reads them whole.]`;
    page = {
      facts,
      relations: kept < found.facts.length ? [] : found.relations,
      notice: sentences(remark, partial),
    };
  }
  return page;
}

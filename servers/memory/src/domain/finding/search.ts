import { MAX_QUERY_WORDS, MAX_WORD_MATCHES } from '../limits.ts';
import { inOrder, type Ranked } from '../pages/pieces.ts';
import type { Reader, Scope, Text } from '../store.ts';
import { wordsOf } from '../text/words.ts';

/** Each kind of match outweighs any number of the next. */
const POINTS = { wholeName: 8000, inName: 2000, wholeType: 1000, inType: 500, wordInFact: 10, inFact: 1 };
const MAX_FACT_POINTS = 499;

/** A match by words is dropped if it scores less than this share of the best. */
const WEAKEST_SHARE = 0.3;

const SCOPES: Scope[] = ['entities', 'observations'];

/** The official server's matches if there are any, and otherwise matches by words. Best first. */
export async function search(graph: Reader, query: string, entityType?: string) {
  const exact = await bySubstring(graph, query.toLowerCase(), entityType);
  const scores = exact.size > 0 ? exact : await byWords(graph, query, entityType);
  const ranked: Ranked[] = Array.from(scores, ([id, score]) => ({ id, rank: -score }));
  return { ranked: ranked.sort(inOrder), isByWords: exact.size === 0 && ranked.length > 0 };
}

async function bySubstring(graph: Reader, needle: string, entityType?: string): Promise<Map<number, number>> {
  const scores = new Map<number, number>();
  // Every name holds the empty string, so the observations could add nothing.
  for await (const texts of needle ? graph.textsLike('observations', needle, entityType) : []) {
    for (const { entityId, text } of texts) {
      const fit = fitOf(text, needle);
      const points = fit === 'word' || fit === 'whole' ? POINTS.wordInFact : POINTS.inFact;
      if (fit) scores.set(entityId, Math.min(MAX_FACT_POINTS, (scores.get(entityId) ?? 0) + points));
    }
  }
  for await (const texts of graph.textsLike('entities', needle, entityType)) {
    for (const head of texts) {
      const points = needle ? headPoints(head, needle) : 1;
      if (points > 0) scores.set(head.entityId, (scores.get(head.entityId) ?? 0) + points);
    }
  }
  return scores;
}

function headPoints({ text: name, entityType = '' }: Text, needle: string): number {
  const inName = fitOf(name, needle);
  if (inName) return inName === 'whole' ? POINTS.wholeName : POINTS.inName * (inName === 'word' ? 2 : 1);
  const inType = fitOf(entityType, needle);
  return inType ? POINTS[inType === 'whole' ? 'wholeType' : 'inType'] : 0;
}

function fitOf(text: string, needle: string): 'whole' | 'word' | 'part' | undefined {
  const lower = text.toLowerCase();
  const start = lower.indexOf(needle);
  if (start < 0) return undefined;
  if (lower.length === needle.length) return 'whole';
  return /[\p{L}\p{N}]/u.test(lower.charAt(start - 1) + lower.charAt(start + needle.length))
    ? 'part'
    : 'word';
}

async function byWords(graph: Reader, query: string, entityType?: string): Promise<Map<number, number>> {
  const { entities } = await graph.totals();
  const scores = new Map<number, number>();
  let best = 0;
  const words = [...new Set(wordsOf(query))].slice(0, MAX_QUERY_WORDS);
  for (const word of words) {
    // Among other words, a short one is more likely whole than the start of another.
    const mayBeStart = word.length >= (words.length > 1 ? 4 : 3) && !/\d/.test(word);
    // One letter short, because stems of one family may differ in the last: "allergi" and "allerg".
    const prefix = mayBeStart ? word.slice(0, Math.max(5, word.length - 1)) : undefined;
    const strengths = await strengthsOf(graph, word, prefix, entityType);
    const rarity = Math.log(1 + entities / strengths.size);
    for (const [id, strength] of strengths) {
      const score = (scores.get(id) ?? 0) + Math.round(100 * rarity * strength);
      scores.set(id, score);
      best = Math.max(best, score);
    }
  }
  return new Map([...scores].filter(([, score]) => score >= best * WEAKEST_SHARE));
}

/** How strongly each entity has a word: more in its name than in a fact, and less if it only starts alike. */
async function strengthsOf(graph: Reader, word: string, prefix: string | undefined, entityType?: string) {
  const patterns = [
    { pattern: { words: [word] }, weight: 1 },
    { pattern: { words: [], prefix }, weight: 0.6 },
  ];
  const strengths = new Map<number, number>();
  for (const scope of SCOPES) {
    for (const { pattern, weight } of patterns) {
      const strength = weight * (scope === 'entities' ? 1.4 : 1);
      const rows = await graph.withWords(scope, pattern, MAX_WORD_MATCHES);
      for (const id of await graph.owners(scope, rows, entityType)) {
        strengths.set(id, Math.max(strengths.get(id) ?? 0, strength));
      }
    }
  }
  return strengths;
}

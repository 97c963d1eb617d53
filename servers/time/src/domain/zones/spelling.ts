import { memoize } from './memoize.ts';

/** Makes São Paulo, sao_paulo and SAO-PAULO the same key. */
export const normalize = (name: string): string =>
  name
    .normalize('NFD')
    .toLowerCase()
    .replaceAll(/\bsaint\b/g, 'st')
    .replaceAll(/[^\p{L}\p{N}]/gu, '');

/** `normalize`, for the names in the data, which each search goes through again. */
export const keyOf = memoize(normalize);

/** How many single-letter changes turn one key into the other. */
export function editDistance(one: string, other: string): number {
  let row = Array.from({ length: other.length + 1 }, (_, column) => column);
  for (const [index, letter] of [...one].entries()) {
    const next = [index + 1];
    for (const [column, above] of row.slice(1).entries()) {
      const replace = (row[column] ?? 0) + Number(letter !== other[column]);
      next.push(Math.min(replace, above + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

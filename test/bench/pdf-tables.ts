// Scores tables as the ICDAR 2013 table competition did: by the pairs of a cell and its nearest filled neighbour to
// the right and below.
import { readFileSync } from 'node:fs';

const plain = (text) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('<br>', '')
    .replaceAll(/[^\p{L}\p{N}]/gu, '');

/** `rows` holds objects with a `text`, the same one in each place that a cell spans. */
function pairsOf(rows) {
  const columns = Array.from({ length: Math.max(0, ...rows.map(({ length }) => length)) }, (_, at) =>
    rows.map((row) => row[at]),
  );
  return [rows, columns].flatMap((lines, direction) => {
    const seen = new Map();
    return lines.flatMap((line) => {
      const cells = [...new Set(line)].filter((cell) => cell && plain(cell.text));
      return cells.slice(1).flatMap((next, at) => {
        const known = seen.get(cells[at]) ?? [];
        seen.set(cells[at], [...known, next]);
        return known.includes(next) ? [] : `${direction} ${plain(cells[at].text)} ${plain(next.text)}`;
      });
    });
  });
}

export const markdownTables = (text) =>
  (text.match(/(^\|.*\n?)+/gm) ?? []).map((table) =>
    table
      .trim()
      .split('\n')
      .map((row) =>
        row
          .split(/(?<!\\)\|/)
          .slice(1, -1)
          .map((cell) => ({ text: cell })),
      ),
  );

/** The tables in one of the competition's `-str.xml` files. */
export const competitionTables = (path) =>
  readFileSync(path, 'utf8')
    .split('<region')
    .slice(1)
    .map((region) => {
      const rows = [];
      for (const [, attributes, content] of region.matchAll(/<cell([^>]*)>.*?<content>(.*?)<\/content>/gs)) {
        const number = (name) => Number(new RegExp(`${name}=['"](\\d+)`).exec(attributes)?.[1]) || 0;
        const cell = { text: content.replaceAll(/&#?\w+;/g, '') };
        for (let row = number('start-row'); row <= Math.max(number('start-row'), number('end-row')); row++)
          for (let at = number('start-col'); at <= Math.max(number('start-col'), number('end-col')); at++)
            rows[row] = Object.assign(rows[row] ?? [], { [at]: cell });
      }
      return Array.from(rows, (row) => row ?? []);
    });

export function score(found, truth) {
  const [ours, wanted] = [found.flatMap(pairsOf), truth.flatMap(pairsOf)];
  const left = new Map();
  for (const pair of wanted) left.set(pair, (left.get(pair) ?? 0) + 1);
  const right = ours.filter((pair) => left.set(pair, (left.get(pair) ?? 0) - 1).get(pair) >= 0).length;
  return { precision: right / (ours.length || 1), recall: right / (wanted.length || 1) };
}

/** Of the mean precision and recall over the documents. */
export function f1(scores) {
  const [precision, recall] = ['precision', 'recall'].map(
    (key) => scores.reduce((sum, one) => sum + one[key], 0) / scores.length,
  );
  return (2 * precision * recall) / (precision + recall || 1);
}

// Vectors in memory, a byte for each component. A search first compares only the query's largest components, which
// carry most of its length, and then compares the best of those in full.
import { Pace } from '@plumbline-mcp/kit';
import type { VectorRow, VectorSearch } from './types.ts';

const ROUGH_COMPONENTS = 96;
const SHORTLIST = 2000;
const ROWS_IN_A_SLICE = 8192;

export function quantize(vector: number[]): Int8Array {
  const largest = Math.max(...vector.map(Math.abs)) || 1;
  return Int8Array.from(vector, (value) => Math.round((127 * value) / largest));
}

function dot(vector: Int8Array, components: Int32Array, values: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < components.length; at++)
    sum += (vector[components[at] as number] as number) * (values[at] as number);
  return sum;
}

interface Row {
  id: number;
  vector: Int8Array;
  length: number;
}

export class Matrix implements VectorSearch {
  readonly #rows = new Map<number, Row>();

  set({ id, vector }: VectorRow): void {
    let squares = 0;
    for (const value of vector) squares += value * value;
    this.#rows.set(id, { id, vector, length: Math.sqrt(squares) || 1 });
  }

  delete(id: number): void {
    this.#rows.delete(id);
  }

  async nearest(query: number[], limit: number, among?: Set<number>): Promise<Map<number, number>> {
    const length = Math.hypot(...query) || 1;
    const bySize = [...query.keys()].sort(
      (one, other) => Math.abs(query[other] ?? 0) - Math.abs(query[one] ?? 0),
    );
    const pace = new Pace({}, 5);
    const best = async (rows: Row[], count: number, size: number) => {
      const components = Int32Array.from(bySize.slice(0, size)).sort();
      const values = Float32Array.from(components, (component) => (query[component] ?? 0) / length);
      const cosines = new Float32Array(rows.length);
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at] as Row;
        cosines[at] = dot(row.vector, components, values) / row.length;
        if (at % ROWS_IN_A_SLICE === 0) await pace.rest();
      }
      const lowest = cosines.toSorted().at(-count) ?? -Infinity;
      const kept: { row: Row; cosine: number }[] = [];
      cosines.forEach((cosine, at) => {
        if (cosine >= lowest) kept.push({ row: rows[at] as Row, cosine });
      });
      return kept.sort((one, other) => other.cosine - one.cosine).slice(0, count);
    };
    let rows = among ? [...among].flatMap((id) => this.#rows.get(id) ?? []) : [...this.#rows.values()];
    const shortlist = Math.max(SHORTLIST, limit);
    if (rows.length > shortlist) {
      rows = (await best(rows, shortlist, Math.max(ROUGH_COMPONENTS, query.length / 8))).map(
        ({ row }) => row,
      );
    }
    return new Map((await best(rows, limit, query.length)).map(({ row, cosine }) => [row.id, cosine]));
  }
}

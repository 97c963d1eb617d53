// Vectors in memory, a byte for each component. A search first compares only the query's largest components, which
// carry most of its length, and then compares the best of those in full. Rows are kept in blocks, component by
// component, so that the first pass reads memory in order.
import { Pace } from '@plumbline-mcp/kit';
import type { VectorRow, VectorSearch } from './types.ts';

const ROUGH_COMPONENTS = 96;
const SHORTLIST = 1500;
const BLOCK = 1024;
/** The shortlist's cut-off is estimated from one row in this many. */
const SAMPLE_STEP = 16;

export function quantize(vector: number[]): Int8Array {
  const largest = Math.max(...vector.map(Math.abs)) || 1;
  return Int8Array.from(vector, (value) => Math.round((127 * value) / largest));
}

export function cosine(one: ArrayLike<number>, other: ArrayLike<number>): number {
  let [product, ones, others] = [0, 0, 0];
  for (let at = 0; at < one.length; at++) {
    const [a, b] = [one[at] as number, other[at] as number];
    product += a * b;
    ones += a * a;
    others += b * b;
  }
  return product / Math.sqrt(ones * others) || 0;
}

function addColumn(sums: Float32Array, block: Int8Array, component: number, weight: number): void {
  const start = component * BLOCK;
  for (let row = 0; row < BLOCK; row++)
    sums[row] = (sums[row] as number) + (block[start + row] as number) * weight;
}

export class Matrix implements VectorSearch {
  readonly #blocks: Int8Array[] = [];
  readonly #slots = new Map<number, number>();
  readonly #free: number[] = [];
  /** By slot. A free slot has the length 0. */
  readonly #ids: number[] = [];
  readonly #lengths: number[] = [];

  set({ id, vector }: VectorRow): void {
    const slot = this.#slots.get(id) ?? this.#free.pop() ?? this.#ids.length;
    if (slot === this.#blocks.length * BLOCK) this.#blocks.push(new Int8Array(BLOCK * vector.length));
    const block = this.#blockOf(slot);
    let squares = 0;
    vector.forEach((value, component) => {
      block[component * BLOCK + (slot % BLOCK)] = value;
      squares += value * value;
    });
    this.#slots.set(id, slot);
    this.#ids[slot] = id;
    this.#lengths[slot] = Math.sqrt(squares) || 1;
  }

  delete(id: number): void {
    const slot = this.#slots.get(id);
    if (slot === undefined) return;
    this.#slots.delete(id);
    this.#lengths[slot] = 0;
    this.#free.push(slot);
  }

  async nearest(query: number[], limit: number, among?: Set<number>): Promise<Map<number, number>> {
    const size = Math.max(SHORTLIST, limit);
    const slots =
      (among ?? this.#slots).size > size
        ? await this.#shortlist(query, size, among)
        : [...(among ?? this.#slots.keys())].flatMap((id) => this.#slots.get(id) ?? []);
    const length = Math.hypot(...query) || 1;
    const cosines = slots.map((slot): [number, number] => {
      const [block, row] = [this.#blockOf(slot), slot % BLOCK];
      let sum = 0;
      for (let at = 0; at < query.length; at++)
        sum += (block[at * BLOCK + row] as number) * (query[at] as number);
      return [this.#ids[slot] as number, sum / length / (this.#lengths[slot] || Infinity)];
    });
    return new Map(cosines.sort(([, one], [, other]) => other - one).slice(0, limit));
  }

  /** About `size` slots that are likely to be nearest. */
  async #shortlist(query: number[], size: number, among: Set<number> | undefined): Promise<number[]> {
    const largest = [...query.entries()]
      .sort(([, one], [, other]) => Math.abs(other) - Math.abs(one))
      .slice(0, Math.max(ROUGH_COMPONENTS, query.length / 8));
    const blocks = [...this.#blocks];
    const scores = new Float32Array(blocks.length * BLOCK);
    const pace = new Pace({}, 10);
    for (const [index, block] of blocks.entries()) {
      const sums = scores.subarray(index * BLOCK, (index + 1) * BLOCK);
      for (const [component, weight] of largest) addColumn(sums, block, component, weight);
      await pace.rest();
    }
    const candidates: number[] = [];
    for (let slot = 0; slot < scores.length; slot++) {
      const length = this.#lengths[slot];
      if (!length || (among && !among.has(this.#ids[slot] as number))) continue;
      scores[slot] = (scores[slot] as number) / length;
      candidates.push(slot);
    }
    const sample = Float32Array.from(
      candidates.filter((_, at) => at % SAMPLE_STEP === 0),
      (slot) => scores[slot] as number,
    );
    const lowest = sample.sort().at(-Math.ceil(size / SAMPLE_STEP)) ?? -Infinity;
    return candidates
      .filter((slot) => (scores[slot] as number) >= lowest)
      .sort((one, other) => (scores[other] as number) - (scores[one] as number))
      .slice(0, size)
      .sort((one, other) => one - other);
  }

  #blockOf(slot: number): Int8Array {
    return this.#blocks[Math.floor(slot / BLOCK)] as Int8Array;
  }
}

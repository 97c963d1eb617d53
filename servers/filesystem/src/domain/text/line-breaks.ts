import type { TextFormat } from './format.ts';

/** Finds lines in bytes without decoding them. Every buffer must start on a code unit. */
export class LineBreaks {
  readonly #needle: Buffer | number;
  readonly #unit: number;

  constructor({ encoding, lineBreak }: TextFormat) {
    this.#unit = encoding.unit;
    this.#needle = encoding.unit === 1 ? lineBreak.charCodeAt(0) : encoding.encode(lineBreak);
  }

  /** Passes over up to `count` line breaks, and says how many there were and where the last one ends. */
  skip(bytes: Buffer, count: number): { passed: number; end: number } {
    let passed = 0;
    let end = 0;
    for (
      let at = bytes.indexOf(this.#needle);
      at >= 0 && passed < count;
      at = bytes.indexOf(this.#needle, at + 1)
    ) {
      if (at % this.#unit !== 0) continue;
      passed++;
      end = at + this.#unit;
    }
    return { passed, end };
  }

  /** Where the last line break that ends at or before `limit` ends; 0 if there is none. */
  lastEnd(bytes: Buffer, limit = bytes.length): number {
    for (let from = limit - this.#unit; from >= 0; ) {
      const at = bytes.lastIndexOf(this.#needle, from);
      if (at < 0) break;
      if (at % this.#unit === 0) return at + this.#unit;
      from = at - 1;
    }
    return 0;
  }
}

export function countOf(character: string, text: string, start = 0, end = text.length): number {
  let count = 0;
  for (let at = text.indexOf(character, start); at >= 0 && at < end; at = text.indexOf(character, at + 1))
    count++;
  return count;
}

import { sha256 } from '@plumbline-mcp/kit';

/** Where the clock stands under `--seed`. */
const SEEDED_TIME = Date.UTC(2026, 0, 1, 12);

/** All that could differ between two runs. Choices always repeat; a seed changes them, and fixes ids and the clock. */
export class Chance {
  readonly #seed: number | undefined;
  #choices = 0;
  #ids = 0;

  constructor(seed: number | undefined) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.#digest(`choice ${this.#choices++}`).readUInt32BE() / 2 ** 32;
  }

  pick<Item>(items: readonly [Item, ...Item[]]): Item {
    return items[Math.floor(this.fraction() * items.length)] ?? items[0];
  }

  uuid(): string {
    if (this.#seed === undefined) return crypto.randomUUID();
    const hex = this.#digest(`id ${this.#ids++}`).toString('hex');
    return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  }

  timeOfDay(): string {
    if (this.#seed === undefined) return new Date().toLocaleTimeString();
    return new Date(SEEDED_TIME).toLocaleTimeString('en-US', { timeZone: 'UTC' });
  }

  #digest(label: string): Buffer {
    return sha256()
      .update(`${this.#seed ?? 0} ${label}`)
      .digest();
  }
}

/** A map that remembers at least its last `size` keys and at most twice as many, at a constant cost. */
export class Recent<Key, Value = true> {
  readonly #size: number;
  #newer = new Map<Key, Value>();
  #older: Map<Key, Value> | undefined;

  constructor(size: number) {
    this.#size = size;
  }

  get(key: Key): Value | undefined {
    return this.#newer.get(key) ?? this.#older?.get(key);
  }

  set(key: Key, value: Value): void {
    this.#older?.delete(key);
    if (this.#newer.size >= this.#size) [this.#older, this.#newer] = [this.#newer, new Map()];
    this.#newer.set(key, value);
  }

  /** Removes the key, and returns what it held. */
  take(key: Key): Value | undefined {
    const value = this.get(key);
    this.#newer.delete(key);
    this.#older?.delete(key);
    return value;
  }

  values(): Value[] {
    return [...(this.#older?.values() ?? []), ...this.#newer.values()];
  }
}

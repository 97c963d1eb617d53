/**
 * Runs the tasks for each key one at a time, in order of arrival.
 * @example
 * await queues.run(path, () => writeFile(path, text));
 */
export class Queues {
  readonly #tails = new Map<string, Promise<unknown>>();

  run<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#tails.get(key) ?? Promise.resolve()).then(work);
    const forget = (): void => {
      if (this.#tails.get(key) === tail) this.#tails.delete(key);
    };
    const tail = result.then(forget, forget);
    this.#tails.set(key, tail);
    return result;
  }

  /** Resolves when the work queued so far under `key` has ended. Undefined if there is none. */
  settled(key: string): Promise<unknown> | undefined {
    return this.#tails.get(key);
  }
}

/** Runs the writes to each repository one after another, in the order of arrival. */
export class WriteQueue {
  readonly #tails = new Map<string, Promise<unknown>>();

  run<Result>(repository: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#tails.get(repository) ?? Promise.resolve()).then(work);
    const forget = (): void => {
      if (this.#tails.get(repository) === tail) this.#tails.delete(repository);
    };
    const tail = result.then(forget, forget);
    this.#tails.set(repository, tail);
    return result;
  }
}

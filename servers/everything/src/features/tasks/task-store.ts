import { Task } from './task.ts';

export const MAX_TASKS = 1000;
const DEFAULT_TTL_MS = 300_000;
const MAX_TTL_MS = 3_600_000;

interface Entry<Request> {
  /** Rises with each task, so that a cursor outlives the task that it names. */
  number: number;
  task: Task<Request>;
  expiry: NodeJS.Timeout;
}

/** One client's tasks, each kept for its time to live. */
export class TaskStore<Request> {
  readonly #entries = new Map<string, Entry<Request>>();
  #lastNumber = 0;

  /** Undefined when the store is full of running tasks. A finished one gives way, oldest first. */
  create(id: string, wantedTtlMs = DEFAULT_TTL_MS): Task<Request> | undefined {
    if (this.#entries.size >= MAX_TASKS) {
      const finished = [...this.#entries.values()].find(({ task }) => task.isOver);
      if (!finished) return undefined;
      this.#drop(finished);
    }
    const task = new Task<Request>(id, Math.min(Math.ceil(wantedTtlMs), MAX_TTL_MS));
    const expiry = setTimeout(() => this.#drop(entry), task.ttlMs).unref();
    const entry = { number: ++this.#lastNumber, task, expiry };
    this.#entries.set(id, entry);
    return task;
  }

  get(id: string): Task<Request> | undefined {
    return this.#entries.get(id)?.task;
  }

  after(number: number): { number: number; task: Task<Request> }[] {
    return [...this.#entries.values()].filter((entry) => entry.number > number);
  }

  close(): void {
    for (const entry of this.#entries.values()) this.#drop(entry);
  }

  #drop({ task, expiry }: Entry<Request>): void {
    clearTimeout(expiry);
    this.#entries.delete(task.id);
    task.cancel();
  }
}

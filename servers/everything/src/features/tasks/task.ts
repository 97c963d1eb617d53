export type TaskStatus = 'working' | 'input_required' | 'completed' | 'failed' | 'cancelled';

export type Outcome =
  { result: Record<string, unknown> } | { error: { code: number; message: string; data?: unknown } };

export interface OpenQuestion<Request> {
  request: Request;
  /** Keeps two readers of the task from both asking it. */
  isBeingAsked: boolean;
  answer(value: unknown): void;
  fail(reason: unknown): void;
}

/** Work that outlives the call that started it. Both eras show this same state, under different names. */
export class Task<Request> {
  readonly id: string;
  readonly ttlMs: number;
  readonly createdAt = new Date().toISOString();
  readonly questions = new Map<string, OpenQuestion<Request>>();
  lastUpdatedAt = this.createdAt;
  statusMessage: string | undefined;
  outcome: Outcome | undefined;
  readonly #stopped = new AbortController();
  readonly #watchers = new Set<() => void>();

  constructor(id: string, ttlMs: number) {
    this.id = id;
    this.ttlMs = ttlMs;
  }

  get signal(): AbortSignal {
    return this.#stopped.signal;
  }

  get status(): TaskStatus {
    if (this.outcome) return 'error' in this.outcome ? 'failed' : 'completed';
    if (this.signal.aborted) return 'cancelled';
    return this.questions.size > 0 ? 'input_required' : 'working';
  }

  get isOver(): boolean {
    return this.outcome !== undefined || this.signal.aborted;
  }

  /** Calls back after each change. Returns the function that stops this. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  say(message: string | undefined): void {
    this.#change(() => {
      this.statusMessage = message;
    });
  }

  ask(key: string, request: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted();
      const closing = (settle: (value: unknown) => void) => (value: unknown) => {
        this.#change(() => this.questions.delete(key));
        settle(value);
      };
      const question = { request, isBeingAsked: false, answer: closing(resolve), fail: closing(reject) };
      this.#change(() => this.questions.set(key, question));
    });
  }

  finish(outcome: Outcome): void {
    this.#change(() => {
      this.outcome = outcome;
      this.statusMessage = 'error' in outcome ? outcome.error.message : undefined;
    });
  }

  cancel(): void {
    this.#change(() => {
      this.statusMessage = undefined;
      this.#stopped.abort(new Error('The task was cancelled.'));
    });
    for (const question of this.questions.values()) question.fail(this.signal.reason);
  }

  /** A task that is over never changes again. */
  #change(apply: () => void): void {
    if (this.isOver) return;
    apply();
    this.lastUpdatedAt = new Date().toISOString();
    for (const watcher of [...this.#watchers]) watcher();
  }
}

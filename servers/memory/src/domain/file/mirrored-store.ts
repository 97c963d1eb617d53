import { errorCode, listSome, logFault, UserError } from '@plumbline-mcp/kit';
import type { PurgeTargets } from '../edits/purge.ts';
import type { Reader, Store, Writer } from '../store.ts';
import { sentences } from '../wording.ts';
import { purgeCopies, removeDrafts } from './copies.ts';
import { signatureOf } from './save.ts';
import { FileSync, Overtaken, type Pairing } from './sync.ts';

/** Leaves the first moments to the client's handshake. A call that comes sooner starts the import itself. */
const START_DELAY_MS = 150;
const POLL_MS = 1000;
const QUIET_MS = 300;
/** Writes that never go quiet still reach the file this often. */
const LONGEST_LAG_MS = 60_000;
/** Under the deadline of a call, so that the model learns what it is waiting for. */
const IMPORT_PATIENCE_MS = 45_000;
const MAX_ATTEMPTS = 20;

/** A store that keeps the user's JSONL file current, and sees changes made to that file. */
export class MirroredStore implements Store {
  readonly #store: Store;
  readonly #sync: FileSync;
  readonly #pairing: Pairing & { writesFile: boolean };
  readonly #timers: { start: NodeJS.Timeout; poll: NodeJS.Timeout; quiet?: NodeJS.Timeout };
  /** The file's signature when it was last taken in. Null before the first time. */
  #seen: string | undefined | null = null;
  #takingIn: Promise<void> | undefined;
  #writingOut: Promise<void> = Promise.resolve();
  #behindSince: number | undefined;
  #lastWriteOutMs = 0;
  readonly #problems: {
    reading?: string | undefined;
    writing?: string | undefined;
    damage?: string | undefined;
  } = {};

  constructor(store: Store, pairing: Pairing & { writesFile: boolean }) {
    this.#store = store;
    this.#sync = new FileSync(store, pairing);
    this.#pairing = pairing;
    const look = (): void => void this.#takeIn();
    this.#timers = {
      start: setTimeout(look, START_DELAY_MS).unref(),
      poll: setInterval(look, POLL_MS).unref(),
    };
  }

  /** Why the file is not current, if it is not. */
  get failure(): string | undefined {
    return this.#problems.reading ?? this.#problems.writing;
  }

  get notice(): string | undefined {
    return sentences(this.failure, this.#problems.damage);
  }

  async read<Result>(work: (graph: Reader) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    await this.#catchUp();
    return this.#store.read(work, signal);
  }

  async write<Result>(work: (graph: Writer) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    await this.#catchUp();
    const result = await this.#store.write(work, signal);
    this.#writeOutWhenQuiet();
    return result;
  }

  async watch(changed: () => void): Promise<() => void> {
    await this.#catchUp();
    return this.#store.watch(changed);
  }

  wipe(): Promise<void> {
    return this.#store.wipe();
  }

  /** Carries a purge through to the file and its copies, at once. */
  async purge(targets: PurgeTargets): Promise<void> {
    await this.#writeOut();
    await purgeCopies(this.#pairing.path, targets);
  }

  async close(): Promise<void> {
    clearTimeout(this.#timers.start);
    clearInterval(this.#timers.poll);
    await this.#writeOut();
    clearTimeout(this.#timers.quiet);
    await this.#store.close();
  }

  #catchUp(): Promise<void> | undefined {
    const takingIn = this.#takeIn();
    if (!takingIn) return undefined;
    return new Promise((resolve, reject) => {
      const message = `${this.#pairing.path} is still being imported. Nothing was changed. Try again in a minute.`;
      const timer = setTimeout(() => reject(new UserError(message)), IMPORT_PATIENCE_MS);
      void takingIn.then(resolve).finally(() => clearTimeout(timer));
    });
  }

  /** Undefined if there is nothing to wait for. Never rejects. */
  #takeIn(): Promise<void> | undefined {
    if (this.#takingIn || signatureOf(this.#pairing.path) === this.#seen) return this.#takingIn;
    const step = async (): Promise<void> => {
      this.#seen = signatureOf(this.#pairing.path);
      await this.#sync.takeIn(this.#seen);
      await this.#noteDamage();
    };
    this.#takingIn = this.#attempt('reading', step).finally(() => {
      this.#takingIn = undefined;
      // The store may be ahead: after a merge, or a crash.
      this.#writeOutWhenQuiet();
    });
    return this.#takingIn;
  }

  #writeOutWhenQuiet(): void {
    this.#behindSince ??= performance.now();
    if (performance.now() - this.#behindSince > LONGEST_LAG_MS) return;
    clearTimeout(this.#timers.quiet);
    // A large file waits for a longer pause, so that rewriting it takes at most half of the time.
    this.#timers.quiet = setTimeout(
      () => void this.#writeOut(),
      Math.max(QUIET_MS, this.#lastWriteOutMs),
    ).unref();
  }

  /** Never rejects. */
  #writeOut(): Promise<void> {
    this.#behindSince = undefined;
    const step = async (): Promise<void> => {
      // A failure may have passed without the file changing, as a full disk does.
      if (this.#problems.reading && this.#pairing.writesFile) await this.#retryReading();
      await this.#takeIn();
      if (this.#problems.reading || !this.#pairing.writesFile) return;
      const start = performance.now();
      await removeDrafts(this.#pairing.path);
      await this.#sync.writeOut();
      this.#lastWriteOutMs = performance.now() - start;
    };
    this.#writingOut = this.#writingOut.then(() => this.#attempt('writing', step));
    return this.#writingOut;
  }

  #retryReading(): Promise<void> {
    return this.#attempt('reading', () => this.#sync.takeIn(signatureOf(this.#pairing.path)));
  }

  async #attempt(direction: 'reading' | 'writing', step: () => Promise<void>): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        await step();
        this.#problems[direction] = undefined;
        return;
      } catch (error) {
        if (error instanceof Overtaken && attempt < MAX_ATTEMPTS) continue;
        this.#report(
          direction,
          `${this.#explain(error)} It is left as it is, and changes are kept in the database only.`,
        );
        return;
      }
    }
  }

  #explain(error: unknown): string {
    const { path, log } = this.#pairing;
    if (error instanceof UserError) return error.message;
    if (error instanceof Overtaken) return `Another program keeps changing ${path}.`;
    return `${path} could not be updated (${errorCode(error) ?? `error id ${logFault(log, error)}`}).`;
  }

  async #noteDamage(): Promise<void> {
    const lines = (await this.#sync.damagedLines()).map(String);
    const which = `${lines.length === 1 ? 'line' : 'lines'} ${listSome(lines)}`;
    const damage = `${this.#pairing.path} is damaged at ${which}. What is there is kept but not served, until the user mends it.`;
    this.#report('damage', lines.length > 0 ? damage : undefined);
  }

  #report(kind: 'reading' | 'writing' | 'damage', problem: string | undefined): void {
    if (problem && problem !== this.#problems[kind]) this.#pairing.log('warning', problem);
    this.#problems[kind] = problem;
  }
}

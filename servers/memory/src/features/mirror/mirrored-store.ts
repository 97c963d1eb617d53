import { errorCode, heldFileAdvice, listSome, logFault, UserError, uptimeMs } from '@plumbline-mcp/kit';
import type { Reader, Store, Writer } from '../../domain/store.ts';
import { sentences } from '../../domain/wording.ts';
import type { Erased } from '../history/erase.ts';
import { UnreadableFile } from '../transfer/file/memory-file.ts';
import { purgeCopies, removeDrafts } from './copies.ts';
import { FileChangedError, UnfinishedFileError } from './errors.ts';
import { exportFile } from './export.ts';
import { FileImporter, type MirrorOptions } from './import.ts';
import { signatureOf } from './signature.ts';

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
  readonly #importer: FileImporter;
  readonly #options: MirrorOptions & { writesFile: boolean };
  readonly #timers: { start: NodeJS.Timeout; poll: NodeJS.Timeout; quiet?: NodeJS.Timeout };
  /** The file's signature when it was last imported. Null before the first time. */
  #seen: string | undefined | null = null;
  #importing: Promise<void> | undefined;
  #exporting: Promise<void> = Promise.resolve();
  #behindSince: number | undefined;
  #lastExportMs = 0;
  /** Whether the system refused the last read, as Windows does while another program holds the file. */
  #isReadRefused = false;
  /** When to look again at a half-written file, even if it has not changed. */
  #retryAt = Infinity;
  #announcement: { text: string; until: number } | undefined;
  readonly #problems: {
    reading?: string | undefined;
    writing?: string | undefined;
    damage?: string | undefined;
  } = {};

  constructor(store: Store, options: MirrorOptions & { writesFile: boolean }) {
    this.#store = store;
    this.#importer = new FileImporter(store, options);
    this.#options = options;
    const look = (): void => {
      void this.#importFile();
      if ((this.#problems.writing || this.#isReadRefused) && this.#behindSince === undefined)
        this.#exportWhenQuiet();
    };
    this.#timers = {
      start: setTimeout(look, START_DELAY_MS).unref(),
      poll: setInterval(look, POLL_MS).unref(),
    };
  }

  /** Why the file is not current, if it is not. */
  get failure(): string | undefined {
    return this.#problems.reading ?? this.#problems.writing;
  }

  /** What every result should say. */
  get warning(): string | undefined {
    const { text, until = 0 } = this.#announcement ?? {};
    return sentences(this.failure, Date.now() < until && text);
  }

  get notice(): string | undefined {
    return sentences(this.warning, this.#problems.damage);
  }

  async read<Result>(work: (graph: Reader) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    await this.#catchUp();
    return this.#store.read(work, signal);
  }

  async write<Result>(work: (graph: Writer) => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    await this.#catchUp();
    const result = await this.#store.write(work, signal);
    this.#exportWhenQuiet();
    if (this.#announcement) this.#announcement = await this.#importer.announcement();
    return result;
  }

  async watch(changed: () => void): Promise<() => void> {
    await this.#catchUp();
    return this.#store.watch(changed);
  }

  wipe(): Promise<void> {
    return this.#store.wipe();
  }

  /** Carries a purge through to the file and its copies, at once. Returns the files that may still hold something. */
  async purge(erased: Erased): Promise<string[]> {
    await this.#exportFile();
    await this.#importer.forgetVersions();
    return purgeCopies(this.#options, erased);
  }

  async close(): Promise<void> {
    clearTimeout(this.#timers.start);
    clearInterval(this.#timers.poll);
    await this.#exportFile();
    clearTimeout(this.#timers.quiet);
    await this.#store.close();
  }

  #catchUp(): Promise<void> | undefined {
    const importing = this.#importFile();
    if (!importing) return undefined;
    return new Promise((resolve, reject) => {
      const message = `${this.#options.path} is still being imported. Nothing was changed. Try again in a minute.`;
      const timer = setTimeout(() => reject(new UserError(message)), IMPORT_PATIENCE_MS);
      void importing.then(resolve).finally(() => clearTimeout(timer));
    });
  }

  /** Undefined if there is nothing to wait for. Never rejects. */
  #importFile(): Promise<void> | undefined {
    const isDue = signatureOf(this.#options.path) !== this.#seen || uptimeMs() > this.#retryAt;
    if (this.#importing || !isDue) return this.#importing;
    this.#retryAt = Infinity;
    const step = async (): Promise<void> => {
      this.#seen = signatureOf(this.#options.path);
      await this.#importer.importFile(this.#seen);
      await this.#noteDamage();
      this.#announcement = await this.#importer.announcement();
    };
    this.#importing = this.#attempt('reading', step).finally(() => {
      this.#importing = undefined;
      // The store may be ahead: after a merge, or a crash.
      this.#exportWhenQuiet();
    });
    return this.#importing;
  }

  #exportWhenQuiet(): void {
    this.#behindSince ??= uptimeMs();
    if (uptimeMs() - this.#behindSince > LONGEST_LAG_MS) return;
    clearTimeout(this.#timers.quiet);
    // A large file waits for a longer pause, so that rewriting it takes at most half of the time.
    this.#timers.quiet = setTimeout(
      () => void this.#exportFile(),
      Math.max(QUIET_MS, this.#lastExportMs),
    ).unref();
  }

  /** Never rejects. */
  #exportFile(): Promise<void> {
    this.#behindSince = undefined;
    const step = async (): Promise<void> => {
      // A failure may have passed without the file changing, as a full disk does.
      const mayHavePassed = this.#problems.reading && this.#retryAt === Infinity;
      if (mayHavePassed && (this.#options.writesFile || this.#isReadRefused)) await this.#retryReading();
      await this.#importFile();
      if (this.#problems.reading || !this.#options.writesFile) return;
      const start = uptimeMs();
      await removeDrafts(this.#options.path);
      await exportFile(this.#store, this.#options, () => this.#importer.hasWriter());
      this.#lastExportMs = uptimeMs() - start;
    };
    this.#exporting = this.#exporting.then(() => this.#attempt('writing', step));
    return this.#exporting;
  }

  #retryReading(): Promise<void> {
    return this.#attempt('reading', () => this.#importer.importFile(signatureOf(this.#options.path)));
  }

  async #attempt(direction: 'reading' | 'writing', step: () => Promise<void>): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        await step();
        this.#problems[direction] = undefined;
        if (direction === 'reading') this.#isReadRefused = false;
        return;
      } catch (error) {
        if (error instanceof FileChangedError && attempt < MAX_ATTEMPTS) continue;
        if (error instanceof UnfinishedFileError) this.#retryAt = error.retryAt;
        const advice = heldFileAdvice(error instanceof UnreadableFile ? error.cause : error);
        if (direction === 'reading') this.#isReadRefused = advice !== undefined;
        const outcome = 'It is left as it is, and changes are kept in the database only.';
        this.#report(direction, sentences(this.#explain(error), outcome, advice));
        return;
      }
    }
  }

  #explain(error: unknown): string {
    const { path, log } = this.#options;
    if (error instanceof UserError) return error.message;
    if (error instanceof FileChangedError) return `Another program keeps changing ${path}.`;
    return `${path} could not be updated (${errorCode(error) ?? `error id ${logFault(log, error)}`}).`;
  }

  async #noteDamage(): Promise<void> {
    const lines = (await this.#importer.damagedLines()).map(String);
    const which = `${lines.length === 1 ? 'line' : 'lines'} ${listSome(lines)}`;
    const damage = `${this.#options.path} is damaged at ${which}. What is there is kept but not served, until the user fixes it.`;
    this.#report('damage', lines.length > 0 ? damage : undefined);
  }

  #report(kind: 'reading' | 'writing' | 'damage', problem: string | undefined): void {
    if (problem && problem !== this.#problems[kind]) this.#options.log('warning', problem);
    this.#problems[kind] = problem;
  }
}

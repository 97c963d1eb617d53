import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Queues, UserError } from '@plumbline-mcp/kit';
import { BARE_ADVICE, GitFailure, tidy } from '../git/failure.ts';
import { NUL, type Output } from '../git/output.ts';
import type { Call, Outcome, Place, ReadOptions, Runner } from '../git/runner.ts';
import { decode } from '../results/text.ts';
import type { Layout } from './layouts.ts';

/** How long a write waits for a git outside this server, such as an editor's. */
const LOCK_WAIT_MS = 5000;

/** These take their lock before they change anything, so losing the race for it leaves nothing half done. */
const REPEATABLE = new Set(['add', 'commit', 'reset', 'restore', 'branch', 'tag']);

/** Commands that change a repository. Only `Repository.write` hands one out, so none can skip the queue. */
export interface Writer {
  /** Returns what git printed, and throws if it failed. */
  run(args: string[], input?: string): Promise<string>;
  attempt(args: string[], input?: string): Promise<Outcome>;
}

export interface Surroundings {
  runner: Runner;
  writes: Queues;
  call: Call;
  /** Opens another repository for the same caller. */
  open(folder: string): Promise<Repository>;
}

/** A repository that the caller may use, for the length of one call. */
export class Repository {
  readonly layout: Layout;
  readonly root: string;
  /** The folder that the caller named, from which its relative paths start. */
  readonly folder: string;
  readonly #around: Surroundings;
  readonly #place: Place;

  constructor(layout: Layout, folder: string, around: Surroundings) {
    this.layout = layout;
    this.root = layout.root;
    this.folder = folder;
    this.#around = around;
    // If this repository breaks between two commands, git must not go on to one further up.
    this.#place = { ...around.call, cwd: layout.root, disarm: layout.disarm, ceiling: dirname(layout.root) };
  }

  ask(args: string[]): Promise<string> {
    return this.#around.runner.ask(this.#place, args);
  }

  read<Result>(args: string[], consume: (output: Output) => Promise<Result>, options?: ReadOptions) {
    return this.#around.runner.read(this.#place, args, consume, options);
  }

  /** Every record that a command prints, which may be none. */
  list(args: string[], separator = NUL, options?: ReadOptions): Promise<string[]> {
    const collect = async (output: Output): Promise<string[]> => {
      const records: string[] = [];
      for await (const record of output.records(separator)) records.push(decode(record));
      return records;
    };
    return this.read(args, collect, options);
  }

  /** For the commands that git would run on a bare repository's missing index, as if it were empty. */
  requireWorkTree(): void {
    if (this.layout.isBare) throw new UserError(`There is no index or work tree here. ${BARE_ADVICE}`);
  }

  nested(path: string): Promise<Repository> {
    return this.#around.open(join(this.root, path));
  }

  /** Runs `work` when the writes before it have ended. Never ask the client anything inside it. */
  write<Result>(work: (git: Writer) => Promise<Result>): Promise<Result> {
    const attempt: Writer['attempt'] = (args, input) => this.#attempt(args, input);
    const run: Writer['run'] = async (args, input) => {
      const { succeeded, messages } = await attempt(args, input);
      if (!succeeded) throw new GitFailure(args[0] ?? '', messages);
      return tidy(messages);
    };
    return this.#around.writes.run(this.layout.commonDir, () => work({ run, attempt }));
  }

  async #attempt(args: string[], input: string | undefined): Promise<Outcome> {
    const giveUpAt = performance.now() + LOCK_WAIT_MS;
    const mayWait = (): boolean => performance.now() < giveUpAt && !this.#place.signal?.aborted;
    const pause = () => sleep(10 + Math.random() * 40);
    for (;;) {
      while (existsSync(join(this.layout.gitDir, 'index.lock')) && mayWait()) await pause();
      const outcome = await this.#around.runner.change(this.#place, args, input);
      const lostRace = !outcome.succeeded && outcome.messages.includes(".lock': File exists");
      if (!lostRace || !REPEATABLE.has(args[0] ?? '') || !mayWait()) return outcome;
      await pause();
    }
  }
}

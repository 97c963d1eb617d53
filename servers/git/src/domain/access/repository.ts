import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallContext,
  confirmStartupChange,
  decodeText,
  type Queues,
  StartupFiles,
  UserError,
  uptimeMs,
} from '@plumbline-mcp/kit';
import type { StepRecorder } from '../changing/recording.ts';
import { BARE_ADVICE, cleanOutput, GitFailure } from '../git/failure.ts';
import { NUL, type Output } from '../git/output.ts';
import type { Call, ChangeOptions, GitContext, Outcome, ReadOptions, Runner } from '../git/runner.ts';
import type { Layout } from './layouts.ts';

/** How long a write waits for a git outside this server, such as an editor's. */
const LOCK_WAIT_MS = 5000;
/** How long a change that cannot be cancelled may run, so that a hook which hangs frees the queue at last. */
const FINISH_WITHIN_MS = 600_000;

/** These take their lock before they change anything, so losing the race for it leaves nothing half done. */
const REPEATABLE = new Set([
  'add',
  'apply',
  'branch',
  'checkout',
  'commit',
  'reset',
  'restore',
  'rm',
  'tag',
  'update-index',
]);

/** Commands that change a repository. Only `Repository.write` hands one out, so none can skip the queue. */
export interface Writer {
  /** Returns what git printed, and throws if it failed. */
  run(args: string[], options?: ChangeOptions): Promise<string>;
  attempt(args: string[], options?: ChangeOptions): Promise<Outcome>;
}

export interface RepositoryDependencies {
  runner: Runner;
  writes: Queues;
  call: Call;
  user: Pick<CallContext, 'clientCan' | 'elicit' | 'caller'> | undefined;
  allowStartupFiles: boolean;
  /** Runs inside the write queue. */
  startRecording?: ((repo: Repository, summary: string) => Promise<StepRecorder>) | undefined;
  /** Opens another repository for the same caller. */
  open(folder: string, call: Call): Promise<Repository>;
}

/** A repository that the caller may use, for the length of one call. */
export class Repository {
  readonly layout: Layout;
  readonly root: string;
  /** The folder that the caller named, from which its relative paths start. */
  readonly folder: string;
  readonly #dependencies: RepositoryDependencies;
  readonly #approved = new Set<string>();
  #context: GitContext;
  /** The reusable answers since the last write. There are none outside the write queue. */
  #answers: Map<string, Promise<string[]>> | undefined;

  constructor(layout: Layout, folder: string, dependencies: RepositoryDependencies) {
    this.layout = layout;
    this.root = layout.root;
    this.folder = folder;
    this.#dependencies = dependencies;
    // If this repository breaks between two commands, git must not go on to one further up.
    this.#context = {
      ...dependencies.call,
      cwd: layout.root,
      safetyConfig: layout.safetyConfig,
      ceiling: dirname(layout.root),
    };
  }

  query(args: string[], options?: ReadOptions): Promise<string> {
    return this.#dependencies.runner.query(this.#context, args, options);
  }

  /** The NUL-ended records of a command, one character to a byte, so that any file name survives. */
  rawRecords(args: string[], options?: ReadOptions): Promise<string[]> {
    const [answers, key] = [options?.isReusable ? this.#answers : undefined, args.join('\0')];
    const records =
      answers?.get(key) ??
      this.read(args, (output) => output.all(), options).then((bytes) =>
        bytes.toString('latin1').split('\0').slice(0, -1),
      );
    answers?.set(key, records);
    return records;
  }

  /** Who calls, where the server knows its users apart. */
  get subject(): string | undefined {
    return this.#dependencies.user?.caller.subject;
  }

  read<Result>(args: string[], consume: (output: Output) => Promise<Result>, options?: ReadOptions) {
    return this.#dependencies.runner.read(this.#context, args, consume, options);
  }

  /** Every record that a command prints, which may be none. */
  list(args: string[], separator = NUL, options?: ReadOptions): Promise<string[]> {
    const collect = async (output: Output): Promise<string[]> => {
      const records: string[] = [];
      for await (const record of output.records(separator)) records.push(decodeText(record));
      return records;
    };
    return this.read(args, collect, options);
  }

  /** For the commands that git would run on a bare repository's missing index, as if it were empty. */
  requireWorkTree(): void {
    if (this.layout.isBare) throw new UserError(`There is no index or work tree here. ${BARE_ADVICE}`);
  }

  /** From here on, this call's commands run to their end. Throws if it is cancelled already. */
  startUninterruptible(): void {
    this.#context.signal?.throwIfAborted();
    this.ignoreCancellation();
  }

  ignoreCancellation(): void {
    if (this.#context.mustFinish) return;
    this.#context = { ...this.#context, signal: AbortSignal.timeout(FINISH_WITHIN_MS), mustFinish: true };
  }

  /** Whether git is at least version 2.`minor`. */
  hasGit(minor: number): boolean {
    return this.#dependencies.runner.isAtLeast(minor);
  }

  /** Opens a submodule or another work tree, if the caller may use it. */
  nested(path: string): Promise<Repository> {
    return this.#dependencies.open(resolve(this.root, path), this.#context);
  }

  /** Those of these work-tree files that other programs run, and that the user has not agreed to change. */
  unapprovedStartupFiles(paths: string[]): string[] {
    if (this.#dependencies.allowStartupFiles) return [];
    const startupFiles = new StartupFiles([]);
    return [...new Set(paths)]
      .map((path) => join(this.root, path))
      .filter((path) => !this.#approved.has(path) && startupFiles.ownerOf(path) !== undefined);
  }

  /** Throws unless the user agrees. */
  async approveStartupFiles(paths: string[]): Promise<void> {
    const { user } = this.#dependencies;
    if (!user) throw new Error('A change was made outside a call.');
    await confirmStartupChange(paths, user);
    for (const path of paths) this.#approved.add(path);
  }

  startRecording(summary: string): Promise<StepRecorder> | undefined {
    return this.#dependencies.startRecording?.(this, summary);
  }

  /** Runs `work` when the writes before it have ended. Tools use `change` in changing/step.ts instead. */
  write<Result>(work: (git: Writer) => Promise<Result>): Promise<Result> {
    const attempt: Writer['attempt'] = (args, options) =>
      this.#attempt(args, options).finally(() => this.#answers?.clear());
    const run: Writer['run'] = async (args, options) => {
      const { succeeded, messages } = await attempt(args, options);
      if (!succeeded) throw new GitFailure(args[0] ?? '', messages);
      return cleanOutput(messages);
    };
    return this.#dependencies.writes.run(this.layout.commonDir, () => {
      this.#answers = new Map();
      return work({ run, attempt }).finally(() => {
        this.#answers = undefined;
      });
    });
  }

  async #attempt(args: string[], options: ChangeOptions | undefined): Promise<Outcome> {
    const giveUpAt = uptimeMs() + LOCK_WAIT_MS;
    const mayWait = (): boolean => uptimeMs() < giveUpAt && !this.#context.signal?.aborted;
    const pause = () => sleep(10 + Math.random() * 40);
    for (;;) {
      while (existsSync(join(this.layout.gitDir, 'index.lock')) && mayWait()) await pause();
      const outcome = await this.#dependencies.runner.change(this.#context, args, options);
      const lostRace = !outcome.succeeded && outcome.messages.includes("index.lock': File exists");
      if (!lostRace || !REPEATABLE.has(args[0] ?? '') || !mayWait()) return outcome;
      await pause();
    }
  }
}

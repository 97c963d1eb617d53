import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@plumbline-mcp/kit';
import { Child, GIT_IS_MISSING } from './child.ts';
import { CHANGING_CONFIG, changingEnvironment, READING_CONFIG, readingEnvironment } from './environment.ts';
import { GitFailure } from './failure.ts';
import { Output } from './output.ts';

// Callers say what they need: a short answer (`query`), a stream (`read`) or a change (`change`). Only this file knows
// how git is started. simple-git runs the queries that always print. The rest is spawned directly, because simple-git
// waits 50 ms on a silent command, holds all output in memory, changes the environment of hooks, and leaves them
// running after a cancellation.

const HEARTBEAT_MS = 1000;
const FINISH_AT_EXIT_MS = 30_000;
const ALWAYS_PRINTS =
  /^(rev-parse|symbolic-ref|check-ref-format|rev-list --count|cat-file -[st]|log -1|worktree list|config --list)( |$)/;

/** The request on whose behalf git runs. */
export interface Call {
  signal?: AbortSignal;
  /** Told every second what is still running. */
  heartbeat?(message: string): void;
}

export interface GitContext extends Call {
  cwd: string;
  /** Settings that switch off the programs which this repository's config names. */
  safetyConfig?: string[];
  /** Git looks for the repository only below this folder. */
  ceiling?: string;
  /** Whether git is left to finish when the server exits. */
  mustFinish?: boolean;
}

export interface ReadOptions {
  input?: string | Buffer | undefined;
  /** For the few commands whose exit status is an answer. */
  accept?(status: number): boolean;
  /** Runs the repository's own filters, as only a changing call may. */
  withFilters?: boolean;
  /** Lets a step use one answer until its next write. */
  isReusable?: boolean;
}

export interface ChangeOptions {
  input?: string | Buffer | undefined;
  config?: string[];
  env?: NodeJS.ProcessEnv;
}

export interface Outcome {
  succeeded: boolean;
  /** All that git and its hooks printed. */
  messages: string;
}

/** The only place that starts git. */
export class Runner {
  readonly #reading: NodeJS.ProcessEnv;
  readonly #changing: NodeJS.ProcessEnv;
  readonly #onStart: (command: string, cwd: string) => void;
  /** Each running git, and whether it must finish. */
  readonly #running = new Map<Child, boolean | undefined>();
  #version: number | undefined;

  constructor(env: NodeJS.ProcessEnv, onStart: (command: string, cwd: string) => void) {
    this.#reading = readingEnvironment(env);
    this.#changing = changingEnvironment(env);
    this.#onStart = onStart;
  }

  async requireUsableGit(cwd: string): Promise<void> {
    if (this.#version !== undefined) return;
    const [, major, minor] = /(\d+)\.(\d+)/.exec(await this.query({ cwd }, ['version'])) ?? [];
    const version = Number(major) * 1000 + Number(minor);
    if (!(version >= 2030)) {
      throw new UserError(`This server needs git 2.30 or later, and found ${major}.${minor}. Update git.`);
    }
    this.#version = version;
  }

  /** Whether git is at least version 2.`minor`. */
  isAtLeast(minor: number): boolean {
    return (this.#version ?? 0) >= 2000 + minor;
  }

  /** All that a command prints, without the last line break. */
  async query(context: GitContext, args: string[], options?: ReadOptions): Promise<string> {
    const answer =
      !options && ALWAYS_PRINTS.test(args.join(' '))
        ? await this.#queryWithSimpleGit(context, args)
        : await this.read(context, args, (output) => output.all(), options);
    return answer.toString().replace(/\n$/, '');
  }

  async #queryWithSimpleGit(context: GitContext, args: string[]): Promise<string> {
    const [command = ''] = args;
    this.#onStart(command, context.cwd);
    const git = await this.#simpleGit(context);
    return git.raw(args).catch((error: Error) => {
      context.signal?.throwIfAborted();
      throw /^(Error: )?spawn git ENOENT/.test(error.message)
        ? new UserError(GIT_IS_MISSING)
        : new GitFailure(command, error.message);
    });
  }

  /** A read of any size, or of nothing. Git is stopped as soon as `consume` has had enough. */
  async read<Result>(
    context: GitContext,
    args: string[],
    consume: (output: Output) => Promise<Result>,
    { input, accept, withFilters }: ReadOptions = {},
  ): Promise<Result> {
    const child = this.#start(
      context,
      [...READING_CONFIG, ...((!withFilters && context.safetyConfig) || [])],
      args,
      this.#reading,
      input,
    );
    // Without a listener, Node throws away what an ended process has left in the pipe.
    child.stdout.on('readable', () => {});
    async function* chunks(): AsyncGenerator<Buffer> {
      yield* child.stdout;
      const status = await child.exited;
      context.signal?.throwIfAborted();
      if (status === 0 || (status !== null && accept?.(status))) return;
      throw new GitFailure(args[0] ?? '', child.messages);
    }
    try {
      return await consume(new Output(chunks()));
    } finally {
      child.stop();
      child.stdout.destroy();
    }
  }

  /** A command that changes things, under the user's own config and hooks. */
  async change(
    context: GitContext,
    args: string[],
    { input, config = [], env }: ChangeOptions = {},
  ): Promise<Outcome> {
    const child = this.#start(
      context,
      [...CHANGING_CONFIG, ...config],
      args,
      { ...this.#changing, ...env },
      input,
    );
    child.listen(child.stdout);
    const status = await child.exited;
    context.signal?.throwIfAborted();
    return { succeeded: status === 0, messages: child.messages };
  }

  async close(): Promise<void> {
    for (const [child, mustFinish] of this.#running) if (!mustFinish) child.stop();
    const finishing = [...this.#running].flatMap(([child, mustFinish]) => (mustFinish ? [child.exited] : []));
    if (finishing.length > 0) await Promise.race([Promise.allSettled(finishing), sleep(FINISH_AT_EXIT_MS)]);
  }

  #start(
    context: GitContext,
    config: string[],
    args: string[],
    env: NodeJS.ProcessEnv,
    input?: string | Buffer,
  ): Child {
    const { cwd, signal, heartbeat, ceiling } = context;
    const [command = ''] = args;
    signal?.throwIfAborted();
    this.#onStart(command, cwd);
    const settings = config.flatMap((setting) => ['-c', setting]);
    const child = new Child([...settings, ...args], cwd, below(ceiling, env), input);
    const stop = (): void => child.stop();
    const timer = heartbeat && setInterval(heartbeat, HEARTBEAT_MS, `git ${command} is running`);
    const forget = (): void => {
      clearInterval(timer);
      signal?.removeEventListener('abort', stop);
      this.#running.delete(child);
    };
    this.#running.set(child, context.mustFinish);
    signal?.addEventListener('abort', stop);
    child.exited.then(forget, forget);
    return child;
  }

  async #simpleGit({ cwd, signal, safetyConfig = [], ceiling }: GitContext) {
    // Loaded on first use, to keep it off the path to the first tool list.
    const { simpleGit } = await import('simple-git');
    const config = [...READING_CONFIG, ...safetyConfig];
    const env = below(ceiling, this.#reading);
    const operatorKeys = Object.entries(env).flatMap(([name, value = '']) =>
      name.startsWith('GIT_CONFIG_KEY_') ? [value] : [],
    );
    return simpleGit({
      baseDir: cwd,
      strict: true,
      abort: signal,
      config,
      allowConfig: [...config.map((setting) => setting.slice(0, setting.indexOf('='))), ...operatorKeys],
      allowEnvironment: Object.keys(env),
      // By default a failure that prints nothing on stderr counts as a success.
      errors: (error, { exitCode, stdErr }) => (exitCode === 0 ? error : Buffer.concat(stdErr)),
    }).env(env);
  }
}

const below = (ceiling: string | undefined, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  ceiling === undefined ? env : { ...env, GIT_CEILING_DIRECTORIES: ceiling };

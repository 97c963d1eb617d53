import { UserError } from '@plumbline-mcp/kit';
import { Child, GIT_IS_MISSING } from './child.ts';
import { CHANGING_CONFIG, changingEnvironment, READING_CONFIG, readingEnvironment } from './environment.ts';
import { GitFailure } from './failure.ts';
import { Output } from './output.ts';

const HEARTBEAT_MS = 1000;

/** The request on whose behalf git runs. */
export interface Call {
  signal?: AbortSignal;
  /** Told every second what is still running. */
  heartbeat?(message: string): void;
}

export interface Place extends Call {
  cwd: string;
  /** Settings that switch off the programs which this repository's config names. */
  disarm?: string[];
  /** Git looks for the repository only below this folder. */
  ceiling?: string;
}

export interface ReadOptions {
  input?: string;
  /** For the few commands whose exit status is an answer. */
  accept?(status: number): boolean;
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
  readonly #running = new Set<Child>();
  #isVersionChecked = false;

  constructor(env: NodeJS.ProcessEnv, onStart: (command: string, cwd: string) => void) {
    this.#reading = readingEnvironment(env);
    this.#changing = changingEnvironment(env);
    this.#onStart = onStart;
  }

  async requireUsableGit(cwd: string): Promise<void> {
    if (this.#isVersionChecked) return;
    const { installed, major, minor } = await (await this.#simpleGit({ cwd })).version();
    if (!installed) throw new UserError(GIT_IS_MISSING);
    if (major < 2 || (major === 2 && minor < 30)) {
      throw new UserError(`This server needs git 2.30 or later, and found ${major}.${minor}. Update git.`);
    }
    this.#isVersionChecked = true;
  }

  /** A look-up with a short answer. It must always print, since simple-git waits 50 ms on a silent command. */
  async ask(place: Place, args: string[]): Promise<string> {
    const [command = ''] = args;
    this.#onStart(command, place.cwd);
    const git = await this.#simpleGit(place);
    const answer = await git.raw(args).catch((error: Error) => {
      place.signal?.throwIfAborted();
      throw /^(Error: )?spawn git ENOENT/.test(error.message)
        ? new UserError(GIT_IS_MISSING)
        : new GitFailure(command, error.message);
    });
    return answer.replace(/\n$/, '');
  }

  /** A read of any size, or of nothing. Git is stopped as soon as `consume` has had enough. */
  async read<Result>(
    place: Place,
    args: string[],
    consume: (output: Output) => Promise<Result>,
    { input, accept }: ReadOptions = {},
  ): Promise<Result> {
    const child = this.#start(
      place,
      [...READING_CONFIG, ...(place.disarm ?? [])],
      args,
      this.#reading,
      input,
    );
    // Without a listener, Node throws away what an ended process has left in the pipe.
    child.stdout.on('readable', () => {});
    async function* chunks(): AsyncGenerator<Buffer> {
      yield* child.stdout;
      const status = await child.exited;
      place.signal?.throwIfAborted();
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

  /**
   * A command that changes things, under the user's own config and hooks. Spawned directly: simple-git would
   * change the hooks' environment, leave them running after a cancellation, and let ssh reach the terminal.
   */
  async change(place: Place, args: string[], input?: string): Promise<Outcome> {
    const child = this.#start(place, CHANGING_CONFIG, args, this.#changing, input);
    child.listen(child.stdout);
    const status = await child.exited;
    place.signal?.throwIfAborted();
    return { succeeded: status === 0, messages: child.messages };
  }

  close(): void {
    for (const child of this.#running) child.stop();
  }

  #start(place: Place, config: string[], args: string[], env: NodeJS.ProcessEnv, input?: string): Child {
    const { cwd, signal, heartbeat, ceiling } = place;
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
    this.#running.add(child);
    signal?.addEventListener('abort', stop);
    child.exited.then(forget, forget);
    return child;
  }

  async #simpleGit({ cwd, signal, disarm = [], ceiling }: Place) {
    // Loaded on first use, to keep it off the path to the first tool list.
    const { simpleGit } = await import('simple-git');
    const config = [...READING_CONFIG, ...disarm];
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

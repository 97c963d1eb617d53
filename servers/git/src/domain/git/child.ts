import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { errorCode, UserError } from '@plumbline-mcp/kit';

/** How long git gets to remove its lock files before it is killed. */
const KILL_AFTER_MS = 2000;
/** A hook's background job may hold the pipes open long after git has ended. */
const PIPE_GRACE_MS = 200;
const KEPT_CHARS = 32_000;
const HAS_PROCESS_GROUPS = process.platform !== 'win32';

export const GIT_IS_MISSING =
  'git was not found on the PATH of this server. Install git 2.30 or later, ' +
  "or add its folder to PATH in the server's entry in the client's config.";

type GitProcess = ChildProcessByStdio<Writable | null, Readable, Readable>;

/** One git process, with the hooks and helpers that it starts. */
export class Child {
  readonly stdout: Readable;
  /** The exit status, or null if a signal ended it. */
  readonly exited: Promise<number | null>;
  /** The start and the end of what was printed on the streams given to `listen`. */
  messages = '';
  readonly #process: GitProcess;

  constructor(args: string[], cwd: string, env: NodeJS.ProcessEnv, input?: string | Buffer) {
    try {
      // In a session of its own, ssh has no terminal to prompt on, and one signal reaches every descendant.
      this.#process = spawn('git', args, {
        cwd,
        env,
        stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
        detached: HAS_PROCESS_GROUPS,
        windowsHide: true,
      }) as GitProcess;
    } catch (error) {
      throw explainSpawn(error, cwd);
    }
    const child = this.#process;
    this.exited = new Promise((resolve, reject) => {
      let grace: NodeJS.Timeout | undefined;
      child.on('error', (error) => reject(explainSpawn(error, cwd)));
      child.on('exit', (status) => {
        grace = setTimeout(resolve, PIPE_GRACE_MS, status);
      });
      child.on('close', (status) => {
        clearTimeout(grace);
        resolve(status);
      });
    });
    this.stdout = child.stdout;
    this.listen(child.stderr);
    child.stdin?.on('error', () => {}).end(input);
  }

  listen(stream: Readable): void {
    stream.setEncoding('utf8').on('data', (text: string) => {
      this.messages += text;
      if (this.messages.length < 4 * KEPT_CHARS) return;
      this.messages = `${this.messages.slice(0, KEPT_CHARS)}\n${this.messages.slice(-KEPT_CHARS)}`;
    });
  }

  stop(): void {
    const { pid, exitCode, signalCode } = this.#process;
    if (pid === undefined || exitCode !== null || signalCode !== null) return;
    const send = (signal: NodeJS.Signals): void => {
      try {
        process.kill(HAS_PROCESS_GROUPS ? -pid : pid, signal);
      } catch {
        // It has ended by itself.
      }
    };
    send('SIGTERM');
    const timer = setTimeout(send, KILL_AFTER_MS, 'SIGKILL').unref();
    // The pipes close only when the last descendant has gone.
    this.#process.on('close', () => clearTimeout(timer));
  }
}

function explainSpawn(error: unknown, cwd: string): unknown {
  const code = errorCode(error);
  if (code === 'E2BIG' || code === 'ENAMETOOLONG') {
    return new UserError('The arguments are too long for this system. Name fewer paths, or their folder.');
  }
  if (code !== 'ENOENT') return error;
  return new UserError(existsSync(cwd) ? GIT_IS_MISSING : `${cwd} no longer exists. Check repo_path.`);
}

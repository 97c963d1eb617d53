import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';

/** How to start a server. */
export interface CommandLine {
  command: string;
  args?: string[];
  /** The whole environment: nothing is inherited. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

const EXIT_GRACE_MS = 10_000;

/** A server started as a host would start it, with what it wrote to stderr. */
export class ServerProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** The exit status, or null if a signal ended it or it never started. */
  readonly exited: Promise<number | null>;
  stderr = '';

  constructor({ command, args = [], env = {}, cwd }: CommandLine) {
    this.child = spawn(command, args, { env, cwd });
    this.child.stdin.on('error', () => {});
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr += text;
    });
    this.exited = once(this.child, 'close').then(
      ([status]) => status,
      (error) => {
        this.stderr += String(error);
        return null;
      },
    );
  }

  /** Waits for the log line of a server that was started with `--http`. */
  url(): Promise<string> {
    return new Promise((resolve, reject) => {
      const look = (): void => {
        const url = /"message":"listening".*?"url":"([^"]+)"/.exec(this.stderr)?.[1];
        if (url) resolve(url);
        else this.child.stderr.once('data', look);
      };
      look();
      void this.exited.then(() => reject(new Error(`The server exited before it listened:\n${this.stderr}`)));
    });
  }

  /** The token that the server made for itself, once it listens. */
  get token(): string | undefined {
    const file = /"message":"listening".*"tokenFile":(".*")/.exec(this.stderr)?.[1];
    return file && readFileSync(JSON.parse(file), 'utf8').trim();
  }

  /** Ends the server by closing its input, or with the signal. It is killed only if that fails. */
  async stop(signal?: NodeJS.Signals): Promise<number | null> {
    if (signal) this.child.kill(signal);
    else this.child.stdin.end();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), EXIT_GRACE_MS);
    return this.exited.finally(() => clearTimeout(timer));
  }
}

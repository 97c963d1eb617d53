import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { errorCode, excerpt, UsageError } from '@plumbline-mcp/kit';
import { CHECK_PROMPT } from '../offers.ts';

/** On these systems a process group takes along what a wrapper such as `npm` or `go run` has started. */
const HAS_GROUPS = process.platform !== 'win32';

/** The client's command line with its placeholders filled in. One that has none gets the URL as its last argument. */
export function fillIn(words: string[], url: string, server: string[] = []): string[] {
  const hasPlaceholder = words.some((word) => /\{(url|command|prompt)\}/.test(word));
  const values = { url, prompt: CHECK_PROMPT, command: server.map((word) => JSON.stringify(word)).join(' ') };
  const fill = (word: string): string =>
    word.replaceAll(/\{(url|command|prompt)\}/g, (_, name: keyof typeof values) => values[name]);
  return hasPlaceholder
    ? words.flatMap((word) => (word === '{command}' ? server : fill(word)))
    : [...words, url];
}

/** One run of the client. What it prints goes to stderr, which leaves stdout to the scorecard. */
export class ClientProcess {
  /** Set once it has ended: `status 1`, or the signal. */
  ending: string | undefined;
  readonly #child: ChildProcess;

  private constructor(child: ChildProcess) {
    this.#child = child.on('exit', (status, signal) => {
      this.ending = signal ?? `status ${status}`;
    });
  }

  static async start([program = '', ...args]: string[]): Promise<ClientProcess> {
    const child = spawn(program, args, { stdio: ['ignore', 2, 2], detached: HAS_GROUPS });
    await once(child, 'spawn').catch((error) => {
      throw new UsageError(
        `Cannot run "${excerpt(program)}" (${errorCode(error)}). Give the client's command after --, as separate words.`,
      );
    });
    return new ClientProcess(child);
  }

  stop(): void {
    try {
      process.kill(Number(this.#child.pid) * (HAS_GROUPS ? -1 : 1), 'SIGKILL');
    } catch {
      // It has ended, and left nothing running.
    }
  }
}

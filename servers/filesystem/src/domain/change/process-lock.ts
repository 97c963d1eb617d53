import { closeSync, constants, fstatSync, openSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '@plumbline-mcp/kit';
import { hashOf } from '../hash.ts';

// Locks that the kernel holds: they leave no file beside the user's, and a killed process cannot leave one stuck.
// Node offers only exclusive ones, as the names of sockets. So a key has several slots: a process that shares the key
// takes any one of them, and one that needs it alone takes them all.

export type Release = () => void;

const RETRY_MS = 3;

/** How many processes can be changing things below one directory at the same moment. A further one waits. */
const SLOTS = 6;

function slotsOf(key: string): string[] {
  const name = `plumbline-mcp-lock-${hashOf(key).slice(0, 32)}`;
  return Array.from({ length: SLOTS }, (_, slot) => `${name}-${slot}`);
}

export class ProcessLocks {
  readonly #shared = new Map<string, { users: number; release: Release }>();

  async exclusive(key: string, signal: AbortSignal): Promise<Release> {
    const held: Release[] = [];
    const releaseAll = (): void => {
      for (const release of held) release();
    };
    try {
      for (const slot of slotsOf(key)) held.push(await retry(() => tryToLock(slot), signal));
      return releaseAll;
    } catch (error) {
      releaseAll();
      throw error;
    }
  }

  /** All the calls of this process share one slot. */
  shared(key: string, signal: AbortSignal): Promise<Release> {
    return retry(async () => {
      for (const slot of this.#shared.has(key) ? [] : slotsOf(key)) {
        const release = await tryToLock(slot);
        if (this.#shared.has(key)) release?.();
        else if (release) this.#shared.set(key, { users: 0, release });
        if (this.#shared.has(key)) break;
      }
      const held = this.#shared.get(key);
      if (!held) return undefined;
      held.users++;
      return () => {
        if (--held.users === 0 && this.#shared.delete(key)) held.release();
      };
    }, signal);
  }
}

async function retry(attempt: () => ReturnType<typeof tryToLock>, signal: AbortSignal): Promise<Release> {
  for (;;) {
    const release = await attempt();
    if (release) return release;
    await sleep(RETRY_MS + Math.random() * RETRY_MS);
    signal.throwIfAborted();
  }
}

/** Undefined if the lock is taken. */
export function tryToLock(name: string): Release | undefined | Promise<Release | undefined> {
  // Padded to the full length of a socket address, since Node versions differ in whether they do that themselves.
  if (process.platform === 'linux') return tryToListen(`\0${name.padEnd(107, '-')}`);
  if (process.platform === 'win32') return tryToListen(`\\\\.\\pipe\\${name}`);
  return tryToOpenExclusively(`/tmp/${name}`);
}

/** Where a sandbox forbids the lock itself, writing must still work; only a second process is then unguarded. */
const unguarded: Release = () => {};

function tryToListen(address: string): Promise<Release | undefined> {
  return new Promise((resolve) => {
    const server = createServer((socket) => socket.destroy());
    server.once('error', (error) => resolve(errorCode(error) === 'EADDRINUSE' ? undefined : unguarded));
    server.listen(address, () => resolve(() => server.close()));
  });
}

/** macOS and the BSDs take a lock as part of opening a file. */
const O_EXLOCK = 0x20;

function tryToOpenExclusively(path: string): Release | undefined {
  const { O_CREAT, O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = constants;
  try {
    const descriptor = openSync(path, O_CREAT | O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_EXLOCK, 0o644);
    // The last holder removes the file, so the one that was just opened may already be gone.
    if (fstatSync(descriptor).ino !== statSync(path, { throwIfNoEntry: false })?.ino)
      return void closeSync(descriptor);
    return () => {
      if (fstatSync(descriptor).uid === process.getuid?.()) rmSync(path, { force: true });
      closeSync(descriptor);
    };
  } catch (error) {
    return errorCode(error) === 'EAGAIN' ? undefined : unguarded;
  }
}

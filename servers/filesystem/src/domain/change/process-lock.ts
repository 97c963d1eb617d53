import { closeSync, constants, openSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '@plumbline-mcp/kit';
import { hashOf } from '../hash.ts';

// A lock that the kernel holds: it leaves no file beside the user's, and a killed process cannot leave it stuck.

type Release = () => void;

const RETRY_MS = 3;

/** Waits until no other Plumbline process on this machine holds `key`. */
export async function acquireProcessLock(key: string, signal: AbortSignal): Promise<Release> {
  const name = `plumbline-mcp-lock-${hashOf(key).slice(0, 32)}`;
  for (;;) {
    const release = await tryToLock(name);
    if (release) return release;
    await sleep(RETRY_MS + Math.random() * RETRY_MS);
    signal.throwIfAborted();
  }
}

function tryToLock(name: string): Release | undefined | Promise<Release | undefined> {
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
    return () => closeSync(descriptor);
  } catch (error) {
    return errorCode(error) === 'EAGAIN' ? undefined : unguarded;
  }
}

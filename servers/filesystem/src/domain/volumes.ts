// A network volume can stop answering, and a synchronous call to it would then stop the whole server. The sandbox
// resolves paths synchronously, so each call first asks for its paths asynchronously and goes on only once they answer.
// Files are then read and written asynchronously, and directories are walked on worker threads (walk/walkers.ts).
// A path that is known to be on a local disk skips the check, since each trip to the thread pool slows a small read.

import { lstatSync, stat } from 'node:fs';
import { dirname } from 'node:path';
import { isInside, type Sandbox, toAbsolute, uptimeMs } from '@plumbline-mcp/kit';
import { remoteMounts } from './mounts.ts';

const MOUNTS_FRESH_MS = 20;

/** The directories above `path`, outermost first and without the root. */
export function ancestorsOf(path: string): string[] {
  const ancestors: string[] = [];
  for (let parent = dirname(path); parent !== dirname(parent); parent = dirname(parent))
    ancestors.push(parent);
  return ancestors.reverse();
}

/** Paths from a client made absolute, without a look at the disk. Bad ones are left for the sandbox to refuse. */
export function lexicalPaths({ directories }: Sandbox, spellings: string[]): string[] {
  return spellings.flatMap((spelling) => {
    try {
      const path = toAbsolute(spelling, directories[0]?.real ?? '');
      return directories.some(({ given, real }) => isInside(real, path) || isInside(given, path)) ? path : [];
    } catch {
      return [];
    }
  });
}

/** Settles with `work`, or resolves after `ms`. */
export function waitAtMost(ms: number, work: Promise<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function mayBeLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
  } catch {
    return true;
  }
}

export class Volumes {
  readonly #probes = new Map<string, Promise<boolean>>();
  #waiting = 0;
  #mounts: { remote: string[] | undefined; readAt: number } | undefined;

  /** Whether `path` surely leads to a local disk, and through nothing else. */
  isLocal(path: string): boolean {
    const now = uptimeMs();
    if (!this.#mounts || now - this.#mounts.readAt > MOUNTS_FRESH_MS)
      this.#mounts = { remote: remoteMounts(), readAt: now };
    const { remote } = this.#mounts;
    if (!remote || remote.some((mount) => isInside(mount, path))) return false;
    return remote.length === 0 || ![...ancestorsOf(path), path].some(mayBeLink);
  }

  /** Resolves once the volume of `path` answers. */
  async probe(path: string): Promise<void> {
    if (this.isLocal(path)) return;
    // Asked from the top down, all calls to a stalled volume wait on one probe, and so block only one of Node's threads.
    const steps = this.#waiting++ > 0 ? [...ancestorsOf(path), path] : [path];
    for (const step of steps) if (!(await this.#exists(step))) break;
    this.#waiting--;
  }

  #exists(path: string): Promise<boolean> {
    const probe =
      this.#probes.get(path) ??
      new Promise<boolean>((resolve) =>
        stat(path, (error) => {
          this.#probes.delete(path);
          resolve(!error);
        }),
      );
    this.#probes.set(path, probe);
    return probe;
  }
}

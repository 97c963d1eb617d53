// Completes the changes of servers that were killed. A server holds the locks of its paths for as long as its plan
// exists, so whoever gets those locks and still finds the plan knows that it was interrupted.
import {
  errorCode,
  type Log,
  logFault,
  mayBeInside,
  realPathOf,
  UserError,
  uptimeMs,
} from '@plumbline-mcp/kit';
import { waitAtMost } from '../volumes.ts';
import { pathsOf } from './plans.ts';
import { recoverTransfers } from './relocation-end.ts';
import type { Shared } from './workspace.ts';
import { recoverWrites } from './write.ts';

/** Less than a call's deadline, so that the caller learns why. */
const PATIENCE_MS = 30_000;

/** Reads look for plans only this often, since looking takes as long as a small read. */
const READ_INTERVAL_MS = 20;

interface Job {
  paths: Promise<string[] | undefined>;
  done: Promise<void>;
}

export class Recovery {
  readonly #shared: Shared;
  readonly #log: Log;
  readonly #jobs = new Map<string, Job>();
  #clearAt = Number.NEGATIVE_INFINITY;

  constructor(shared: Shared, log: Log) {
    this.#shared = shared;
    this.#log = log;
  }

  /** Starts on every plan of another process, not only on those that touch `paths`. */
  async affecting(paths: string[]): Promise<(() => Promise<void>) | undefined> {
    const { policy, plans, volumes } = this.#shared;
    const names = policy.isReadOnly ? [] : await plans.ofOthers(volumes.isLocal(policy.journal));
    if (names.length === 0) this.#clearAt = uptimeMs();
    const real = names.length > 0 ? paths.map(realPathOf) : [];
    const overlaps = (other: string) =>
      real.some((path) => mayBeInside(path, other) || mayBeInside(other, path));
    const waits: Promise<void>[] = [];
    for (const job of names.map((name) => this.#jobs.get(name) ?? this.#start(name))) {
      const planned = await job.paths;
      if (planned?.length === 0 || planned?.some(overlaps)) waits.push(job.done);
    }
    if (waits.length === 0) return undefined;
    return async () => {
      if (await waitAtMost(PATIENCE_MS, Promise.all(waits))) return;
      throw new UserError(
        "Another server's change to these files is still under way, or is being completed after an interruption. Nothing was done. Try again shortly.",
      );
    };
  }

  async beforeRead(paths: string[]): Promise<void> {
    if (uptimeMs() - this.#clearAt > READ_INTERVAL_MS) await (await this.affecting(paths))?.();
  }

  #start(name: string): Job {
    const paths = this.#shared.plans.read(name).then((plan) => plan && pathsOf(plan));
    const done = paths
      .then((planned) => planned && this.#complete(name, planned))
      // The plan stays, and is tried again with the next call.
      .catch((error) => void (errorCode(error) ?? logFault(this.#log, error)))
      .finally(() => this.#jobs.delete(name));
    this.#jobs.set(name, { paths, done });
    return { paths, done };
  }

  async #complete(name: string, paths: string[]): Promise<void> {
    const { plans, locks, volumes } = this.#shared;
    for (const path of paths) await volumes.probe(path);
    await locks.hold(paths, new AbortController().signal, async () => {
      const plan = await plans.read(name);
      const left =
        plan && (await (plan.transfers.length > 0 ? recoverTransfers : recoverWrites)(this.#shared, plan));
      if (left) this.#log('warning', 'an interrupted change was not taken back whole', { left });
    });
  }
}

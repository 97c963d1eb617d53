// https://modelcontextprotocol.io/specification/2026-07-28/basic/patterns/subscriptions
import type { RequestId, ServerContext } from '@modelcontextprotocol/server';
import { UserError } from '../common/errors.ts';
import { type Log, logFault } from '../common/log.ts';
import type { StopWatching } from '../definitions/resource.ts';

const MAX_SUBSCRIPTIONS = 1000;

/** Who wants the updates: a 2025 session, or one of a 2026 client's listen requests. */
type Listener = string;

export const listenerOf = (id: RequestId): Listener => `listen:${JSON.stringify(id)}`;

type StartWatching = (uri: string, changed: () => void, request?: ServerContext) => Promise<StopWatching>;

interface Watch {
  listeners: Set<Listener>;
  started: Promise<StopWatching>;
}

/** One client's subscriptions. A URI is watched from its first listener until its last one leaves. */
export class Subscriptions {
  readonly #watches = new Map<string, Watch>();
  readonly #start: StartWatching;
  readonly #notify: (uri: string) => void;
  readonly #log: Log;

  constructor(start: StartWatching, notify: (uri: string) => void, log: Log) {
    this.#start = start;
    this.#notify = notify;
    this.#log = log;
  }

  /** Resolves once the watch runs, so that no change after the acknowledgement is missed. */
  async add(uri: string, listener: Listener, request?: ServerContext): Promise<void> {
    const watch = this.#watches.get(uri) ?? this.#watch(uri, new Set(), request);
    watch.listeners.add(listener);
    await watch.started;
  }

  /** Returns the URIs that were accepted. */
  async addAll(uris: string[], listener: Listener): Promise<string[]> {
    const refuse = (error: unknown): string[] => {
      if (!(error instanceof UserError)) logFault(this.#log, error, { call: 'subscriptions/listen' });
      return [];
    };
    return (await Promise.all(uris.map((uri) => this.add(uri, listener).then(() => uri, refuse)))).flat();
  }

  /** Ends one of a listener's subscriptions, or all of them. */
  async remove(listener: Listener, onlyUri?: string): Promise<void> {
    const ended: Watch[] = [];
    for (const [uri, watch] of this.#watches) {
      if ((onlyUri ?? uri) !== uri || !watch.listeners.delete(listener) || watch.listeners.size > 0) continue;
      this.#watches.delete(uri);
      ended.push(watch);
    }
    await this.#stop(ended);
  }

  /** Puts every subscription through its resource's checks again, and drops those now refused. */
  async recheck(): Promise<void> {
    const before = [...this.#watches];
    this.#watches.clear();
    const renewed = before.map(([uri, { listeners }]) => this.#watch(uri, listeners));
    await this.#stop(before.map(([, watch]) => watch));
    await Promise.allSettled(renewed.map((watch) => watch.started));
  }

  async close(): Promise<void> {
    const all = [...this.#watches.values()];
    this.#watches.clear();
    await this.#stop(all);
  }

  #watch(uri: string, listeners: Set<Listener>, request?: ServerContext): Watch {
    if (this.#watches.size >= MAX_SUBSCRIPTIONS) {
      throw new UserError(`A client may hold ${MAX_SUBSCRIPTIONS} subscriptions. End one first.`);
    }
    const isCurrent = (): boolean => this.#watches.get(uri) === watch;
    const changed = (): void => void (isCurrent() && this.#notify(uri));
    const watch: Watch = { listeners, started: this.#start(uri, changed, request) };
    watch.started.catch(() => isCurrent() && this.#watches.delete(uri));
    this.#watches.set(uri, watch);
    return watch;
  }

  async #stop(watches: Watch[]): Promise<void> {
    const stop = async ({ started }: Watch) => (await started.catch(() => undefined))?.();
    await Promise.all(watches.map((watch) => stop(watch).catch((error) => logFault(this.#log, error))));
  }
}

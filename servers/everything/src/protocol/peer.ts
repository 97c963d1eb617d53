import type { ClientCapabilities, LoggingLevel, ServerContext } from '@modelcontextprotocol/server';
import { type Caller, UserError } from '@plumbline-mcp/kit';
import type { Connection, ListName } from '@plumbline-mcp/kit/extend';
import { Chance } from '../domain/chance.ts';
import { Recent } from '../domain/recent.ts';
import { SessionFiles } from '../domain/session-files.ts';

type ClientConnection = Omit<Connection<unknown>, 'service'>;

type Repeating = 'logging' | 'updates';

/** What belongs to one client. 2026 HTTP clients have no session to tell them apart, so those of one subject share one. */
export class Peer {
  readonly chance: Chance;
  readonly files = new SessionFiles();
  /** The lists whose optional entry is switched on. */
  readonly grownLists = new Set<ListName>();
  /** URL elicitations that were refused once and may now be repeated. */
  readonly demandedLinks = new Recent<string>(100);
  /** One for a session; one for each listen stream of the clients without. */
  readonly connections = new Set<ClientConnection>();
  updates = 0;
  cachedReads = 0;
  readonly #watches = new Set<{ uri: string; changed: () => void }>();
  readonly #timers = new Map<Repeating, NodeJS.Timeout>();

  readonly #kept = new Map<unknown, { close?(): void }>();

  constructor(seed: number | undefined) {
    this.chance = new Chance(seed);
  }

  /** This client's one instance of a feature's class. Its `close` runs when the client leaves. */
  own<State extends object>(kind: new () => State): State {
    if (!this.#kept.has(kind)) this.#kept.set(kind, new kind());
    return this.#kept.get(kind) as State;
  }

  watch(uri: string, changed: () => void): () => void {
    const watch = { uri, changed };
    this.#watches.add(watch);
    return () => void this.#watches.delete(watch);
  }

  /** Announces an update of one subscribed resource, or of all. Returns their URIs. */
  touch(onlyUri?: string): string[] {
    this.updates++;
    const watches = [...this.#watches].filter(({ uri }) => uri === (onlyUri ?? uri));
    for (const { changed } of watches) changed();
    return [...new Set(watches.map(({ uri }) => uri))];
  }

  listChanged(list: ListName): void {
    for (const connection of this.connections) connection.sendListChanged(list);
  }

  /** Adds the list's optional entry, or takes it away. Returns whether it is there now. */
  toggleEntry(list: ListName): boolean {
    if (!this.grownLists.delete(list)) this.grownLists.add(list);
    this.listChanged(list);
    return this.grownLists.has(list);
  }

  log(level: LoggingLevel, data: unknown): void {
    for (const connection of this.connections) connection.sendLog(undefined, level, data);
  }

  /** Starts or stops a repeating event. Returns whether it runs now. */
  toggle(name: Repeating, intervalMs: number, event: () => void): boolean {
    clearInterval(this.#timers.get(name));
    if (!this.#timers.delete(name)) this.#timers.set(name, setInterval(event, intervalMs).unref());
    return this.#timers.has(name);
  }

  capabilitiesIn(request: ServerContext): ClientCapabilities {
    const [connection] = this.connections;
    if (connection?.era === 'legacy') return connection.capabilitiesOf(request);
    return envelopeOf(request)['io.modelcontextprotocol/clientCapabilities'] ?? {};
  }

  /** The revision that this client agreed to. */
  get revision(): string {
    const [connection] = this.connections;
    return connection?.era === 'legacy' ? connection.revision : '2026-07-28';
  }

  close(): void {
    for (const timer of this.#timers.values()) clearInterval(timer);
    for (const state of this.#kept.values()) state.close?.();
  }
}

export const envelopeOf = ({ mcpReq }: ServerContext): Record<string, unknown> => mcpReq.envelope ?? {};

export const isModern = (request: ServerContext): boolean =>
  'io.modelcontextprotocol/protocolVersion' in envelopeOf(request);

export class Peers {
  readonly #seed: number | undefined;
  readonly #bySession = new Map<string, Peer>();
  readonly #bySubject = new Map<string | undefined, Peer>();

  constructor(seed: number | undefined) {
    this.#seed = seed;
  }

  of({ id, subject }: Pick<Caller, 'id' | 'subject'>): Peer {
    if (id === undefined && !this.#bySubject.has(subject)) this.#bySubject.set(subject, new Peer(this.#seed));
    const peer = id === undefined ? this.#bySubject.get(subject) : this.#bySession.get(id);
    if (!peer) throw new UserError('The session has ended. Connect again.');
    return peer;
  }

  /** Returns the function that lets the connection go. */
  join(connection: ClientConnection): () => void {
    const { id } = connection;
    if (id !== undefined) this.#bySession.set(id, new Peer(this.#seed));
    const peer = this.of(connection);
    peer.connections.add(connection);
    return () => {
      peer.connections.delete(connection);
      if (id !== undefined && this.#bySession.delete(id)) peer.close();
    };
  }
}

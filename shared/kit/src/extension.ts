import type { Readable, Writable } from 'node:stream';
import type { Server } from '@modelcontextprotocol/server';
import type { Connection, Era } from './connection.ts';
import type { Service } from './service.ts';
import type { Exchange } from './transports/http-exchange.ts';

export interface Streams {
  input: Readable;
  output: Writable;
}

export type HttpHandler = (exchange: Exchange) => Promise<Response>;

/** Hooks below the level of tools, resources and prompts. Most servers need none; servers/everything uses all. */
export interface Extension<Dependencies> {
  /** Speak only this protocol revision. */
  revision?: string | undefined;
  /** A client has come to stay: on stdio, in a session, or on a listen stream. Returns what to do when it leaves. */
  onConnect?(connection: Connection<Dependencies>): () => void;
  /** Adds handlers, middleware and capabilities to an SDK server. It runs for each 2026 HTTP request. */
  onServer?(server: Server, connection: Connection<Dependencies>): void;
  /** Stands between the process's streams and the protocol. */
  wrapStdio?(streams: Streams): Streams;
  /**
   * Sees each HTTP request that has passed the Host and Origin checks, and may answer in place of `next`.
   * It returns nothing if it writes to `exchange.outgoing` itself.
   */
  wrapHttp?(
    exchange: Exchange,
    next: HttpHandler,
    service: Service<Dependencies>,
  ): Promise<Response | undefined>;
}

export const MODERN_REVISION = '2026-07-28';

/** Revisions are dates, so they compare as text. */
export const eraOf = (revision: string): Era => (revision >= MODERN_REVISION ? 'modern' : 'legacy');

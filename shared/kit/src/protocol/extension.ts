import type { ServerResponse } from 'node:http';
import type { Readable, Writable } from 'node:stream';
import type { RequestId, Server } from '@modelcontextprotocol/server';
import type { ClientInfo, Runtime } from '../calls/runtime.ts';
import type { Era } from '../definitions/context.ts';
import type { Subscriptions } from './subscriptions.ts';

/** A list that can announce that it changed. */
export type ListName = 'tools' | 'prompts' | 'resources';

/** What all clients of one process share. */
export interface Service<Dependencies> extends Runtime<Dependencies> {
  extension: Extension<Dependencies>;
}

/** What belongs to one client: a stdio process, a 2025 HTTP session, or a single 2026 HTTP request. */
export interface Connection<Dependencies> extends ClientInfo<Dependencies> {
  readonly service: Service<Dependencies>;
  readonly subscriptions: Subscriptions;
  /** Undefined for a 2026 HTTP request. */
  readonly id: string | undefined;
  /** Builds the SDK server. It runs for each 2026 HTTP request, so it opens nothing and builds no schema. */
  createServer(era: Era): Server;
  sendListChanged(list: ListName): void;
  close(): Promise<void>;
}

/** The two directions of a stdio connection, from the server's side. */
export interface Streams {
  input: Readable;
  output: Writable;
}

export interface Body {
  /** The parsed body of a POST. */
  body: unknown;
  /** The response to a body that cannot be used, with its bytes or its id if those could be read. */
  unusable?: { refusal: Response; bytes?: Buffer | undefined; id?: RequestId | null };
}

/** One HTTP request with its body. */
export interface Exchange extends Body {
  request: Request;
  path: string;
  outgoing: ServerResponse;
  /** The subject of its access token. */
  subject: string | undefined;
  /** Calls back when the response is complete or the client has gone. */
  onEnd(callback: () => void): void;
}

/** Answers one HTTP request. */
export type HttpHandler = (exchange: Exchange) => Promise<Response>;

/** Hooks below the level of tools, resources and prompts. Most servers need none; servers/everything uses all. */
export interface Extension<Dependencies> {
  /** Speak only this protocol revision. */
  revision?: string | undefined;
  /** A client has connected: on stdio, in a session, or on a listen stream. Returns what to do when it leaves. */
  onConnect?(connection: Connection<Dependencies>): () => void;
  /** Adds handlers, middleware and capabilities to an SDK server. It runs for each 2026 HTTP request. */
  onServer?(server: Server, connection: Connection<Dependencies>): void;
  /** Wraps the process's streams before the protocol sees them. */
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

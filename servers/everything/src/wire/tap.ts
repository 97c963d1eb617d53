import type { Server } from '@modelcontextprotocol/server';
import type { Connection, Exchange } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../dependencies.ts';
import type { Request } from '../domain/messages.ts';
import type { Peer, Peers } from '../protocol/peer.ts';
import type { Outlet } from './outlet.ts';

/** How a feature watches or changes what passes between the transports and the protocol. */
export interface Tap {
  /** Adds handlers and middleware to an SDK server. */
  onServer?(server: Server, connection: Connection<Dependencies>, peer: Peer): void;
  onSessionEnd?(id: string): void;
  onLines?(lines: Lines): LinesTap;
  onHttp?(call: HttpCall): HttpTap;
  /** Further HTTP paths. */
  routes?: Record<string, (request: globalThis.Request) => Response | undefined | Promise<Response>>;
  /** Whether it may write a message in several pieces. */
  splitsMessages?(): boolean;
}

/** A conversation on one pair of streams: stdio, or HTTP+SSE. */
export interface Lines {
  transport: 'stdio' | 'sse';
  id: string;
  outlet: Outlet;
  /** What a tap that tells clients apart knows this one by. */
  client?: unknown;
}

export interface LinesTap {
  /** `message` is undefined if the text is not JSON. */
  fromClient?(text: string, message: unknown): void;
  onOversized?(head: string): void;
  /** Hears each message as it leaves. */
  fromServer?(text: string): void;
  /** Returns a promise if it sends the line itself, or holds it back. */
  send?(text: string): Promise<unknown> | undefined;
}

/** A request to /mcp, /sse or /message. */
export interface HttpCall {
  exchange: Exchange;
  request: Request | undefined;
  /** Ends the session that the request names. */
  endSession(): Promise<void>;
  client?: unknown;
}

export interface HttpTap {
  /** May answer in place of `next`, or change its answer. */
  answer?(next: () => Promise<Response | undefined>): Promise<Response | undefined>;
  onAnswer?(answer: Response | undefined): void;
  /** True if it writes the answer itself. */
  send?(answer: Response): boolean;
}

/** What the transports share. A feature's `open` adds its taps, and any dependencies of its tools. */
export interface Wire {
  peers: Peers;
  taps: Tap[];
  /** Output that is still on its way, which the exit waits for. */
  sending: Set<Promise<unknown>>;
}

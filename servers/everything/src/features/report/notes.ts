import type { IncomingHttpHeaders } from 'node:http';
import type { Tool } from '@plumbline-mcp/kit';
import type { Fields, Request } from '../../domain/messages.ts';
import type { FaultName } from '../faults/catalogue.ts';
import type { ClientReport } from './format.ts';
import type { RuleName } from './rules.ts';

/** Records that a rule was put to the test. With a `problem`, the client broke it. */
type Judge = (rule: RuleName, problem?: string | false) => void;
export type ToolNamed = (name: unknown) => Pick<Tool<never>, 'name' | 'listing'> | undefined;

/** What the checks of one conversation share. */
export interface Notes {
  readonly transport: ClientReport['transport'];
  /** Whether the client's latest opening was that of 2026-07-28. */
  isModern: boolean;
  /** Set once the server has agreed to it. */
  revision: string | undefined;
  /** As last declared, by dotted name. */
  declared: string[];
  /** 2026 HTTP clients of one name cannot be told apart, so their ids and tokens say nothing. */
  readonly isCrowd: boolean;
  /** The lists whose last page the client has fetched. */
  readonly finishedLists: Set<string>;
  judge: Judge;
  use(feature: string): void;
  toolNamed: ToolNamed;
}

export interface HttpHead {
  path: string;
  method: string | undefined;
  url: string | undefined;
  headers: IncomingHttpHeaders;
  request: Request | undefined;
}

/** One family of rules. It hears the events that it has a method for. */
export interface Check {
  http?(head: HttpHead): void;
  /** `request` was turned away with an HTTP status. */
  refused?(request: Request, response: Response): void;
  /** A fault hit `request`. */
  fault?(name: FaultName, request: Request): void;
  /** A client of the same name has opened another connection. */
  reconnected?(): void;
  request?(request: Request): void;
  notification?(method: string, params: Fields): void;
  /** The server's reply to `request`. */
  reply?(reply: Fields, request: Request): void;
  /** The server has given up a request of its own. */
  withdrawn?(id: unknown): void;
  serverRequest?(request: Request): void;
  /** The client's reply to a request of the server. */
  answer?(reply: Fields): void;
  /** What would be a finding if the conversation ended now. */
  pending?(judge: Judge): void;
}

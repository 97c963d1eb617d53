import type {
  CreateMessageRequestParams,
  CreateMessageResultWithTools,
  LoggingLevel,
  Root,
  ServerContext,
} from '@modelcontextprotocol/server';
import type * as z from 'zod';
import type { Budget } from '../results/budget.ts';
import type { Host } from '../results/hosts.ts';

/** `legacy` is 2024-11-05 to 2025-11-25, with a handshake and sessions. `modern` is 2026-07-28, stateless. */
export type Era = 'legacy' | 'modern';

/** The client on whose behalf something runs. */
export interface Caller {
  /** The same for all calls of one stdio client or HTTP session. A stateless HTTP request has none. */
  id: string | undefined;
  /** Who the access token was issued to. Only OAuth tells callers apart. */
  subject?: string | undefined;
  /** Whether the client says that it has roots, whether or not it has named them. */
  declaresRoots: boolean;
  /** The client's roots. Undefined when it has no such feature, or has not answered. */
  roots(): Promise<readonly Root[] | undefined>;
}

/** What the user did with a form. `cancel` means that it was closed without an answer. */
export type FormAnswer<Content> = { action: 'accept'; content: Content } | { action: 'decline' | 'cancel' };

/**
 * Questions to the client, in either era. A 2026 client answers by sending the call again, and the handler
 * then runs from its first line: ask before any side effect, and word the question the same way each time.
 * Check `clientCan` first: without the feature these throw a UserError, or error -32021 from 2026-07-28.
 */
export interface Questions {
  clientCan: { sample: boolean; elicit: boolean };
  /** Sends the client's model a request in the protocol's own form. */
  sample(params: CreateMessageRequestParams): Promise<CreateMessageResultWithTools>;
  /** Asks the client's model one question and returns its text. */
  sampleText(prompt: string, options: { maxTokens: number; systemPrompt?: string }): Promise<string>;
  /** Asks the user to fill in a form of flat fields. */
  elicit<Form extends z.ZodObject>(message: string, form: Form): Promise<FormAnswer<z.output<Form>>>;
  /** Asks the user a yes-or-no question. No answer counts as no, and `--unattended` answers yes. */
  confirm(message: string): Promise<boolean>;
  /** Like `confirm`, but without a yes it throws a `UserError` that says whether the user declined or never answered. */
  requireConfirmation(message: string): Promise<void>;
}

/** What a handler gets beside its arguments and dependencies. */
export interface CallContext extends Questions {
  caller: Caller;
  /** Aborts when the client cancels or the deadline passes. */
  signal: AbortSignal;
  /** How much text the result may hold. */
  budget: Budget;
  /** The host's preset, from `--client` or the client's name. Undefined for any other client. */
  host: Host | undefined;
  /** Whether the operator's flags leave a tool switched on. */
  offers(tool: string): boolean;
  /** Sent only if the client asked for progress and `progress` has grown. Growth also restarts the default deadline. */
  progress(progress: number, total?: number, message?: string): void;
  /** A protocol log message, sent if it reaches the level that the client asked for. */
  log(level: LoggingLevel, data: unknown): void;
  /** The SDK's own context, for whatever the kit does not cover. */
  request: ServerContext;
}

/** Suggests values for what the user has typed. `ctx.arguments` holds the fields already filled in. */
export type Completer<Dependencies> = (
  typed: string,
  dependencies: Dependencies,
  ctx: CallContext & { arguments: Record<string, string> },
) => string[] | Promise<string[]>;

/** A completer for any of a prompt's arguments or a template's variables. The first branch lets the compiler infer the dependencies. */
export type Completers<Name extends string, Dependencies> = [Name] extends [never]
  ? { [name: string]: Completer<Dependencies> | undefined }
  : { [Key in Name]?: Completer<Dependencies> };

/** What a tool or a prompt does when it is called. */
export type Handler<Args, Dependencies, Result> = (
  args: Args,
  dependencies: Dependencies,
  ctx: CallContext,
) => Result | Promise<Result>;

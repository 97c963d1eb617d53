import type {
  CreateMessageRequestParams,
  CreateMessageResultWithTools,
  LoggingLevel,
  Root,
  ServerContext,
} from '@modelcontextprotocol/server';
import type * as z from 'zod';
import type { Budget } from '../results/budget.ts';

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

export type FormAnswer<Content> = { action: 'accept'; content: Content } | { action: 'decline' | 'cancel' };

/**
 * Questions to the client, in either era. A 2026 client answers by sending the call again, and the handler
 * then runs from its first line: ask before any side effect, and word the question the same way each time.
 * Check `clientCan` first: without the feature these throw a UserError, or error -32021 from 2026-07-28.
 */
export interface Questions {
  clientCan: { sample: boolean; elicit: boolean };
  sample(params: CreateMessageRequestParams): Promise<CreateMessageResultWithTools>;
  /** Asks the client's model one question and returns its text. */
  sampleText(prompt: string, options: { maxTokens: number; systemPrompt?: string }): Promise<string>;
  elicit<Form extends z.ZodObject>(message: string, form: Form): Promise<FormAnswer<z.output<Form>>>;
  /** Asks the user a yes-or-no question. */
  confirm(message: string): Promise<boolean>;
}

/** What a handler gets beside its arguments and dependencies. */
export interface CallContext extends Questions {
  caller: Caller;
  /** Aborts when the client cancels or the deadline passes. */
  signal: AbortSignal;
  /** How much text the result may hold. */
  budget: Budget;
  /** Whether the operator's flags leave a tool switched on. */
  offers(tool: string): boolean;
  /** Sent only if the client asked for progress and `progress` has grown. */
  progress(progress: number, total?: number, message?: string): void;
  /** A protocol log message, sent if it reaches the level that the client asked for. */
  log(level: LoggingLevel, data: unknown): void;
  /** The SDK's own context, for whatever the kit does not cover. */
  request: ServerContext;
}

import type { ServerContext } from '@modelcontextprotocol/server';
import type { Caller } from '@plumbline-mcp/kit';
import type { Wire } from '../../wire/tap.ts';
import type { FaultPlan } from '../faults/plan.ts';
import type { Conversation } from './conversation.ts';
import type { Conversations } from './conversations.ts';
import type { Report } from './format.ts';

/** The wire, with what this feature and the faults add to it. */
export interface WatchedWire extends Wire {
  plan: FaultPlan;
  conversations: Conversations;
  /** The report on every client. */
  report(): Report;
  /** The report as it is now, which from here on stands for good, so that no file can differ from it. */
  finalReport(): Report;
  /** The steps and rules of `--skip`. */
  skipped: ReadonlySet<string>;
  conversationOf(call: { caller: Caller; request: ServerContext }): Conversation;
}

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
  conversationOf(call: { caller: Caller; request: ServerContext }): Conversation;
}

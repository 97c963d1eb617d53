import { type Log, logFault } from '@plumbline-mcp/kit';
import type { Request } from '../domain/messages.ts';
import type { Fault, Stage } from '../faults/catalogue.ts';
import type { FaultPlan } from '../faults/plan.ts';
import type { Peers } from '../protocol/peer.ts';
import type { Conversation } from '../report/conversation.ts';
import type { Conversations } from '../report/conversations.ts';
import type { Report } from '../report/format.ts';
import type { Recorder } from './recorder.ts';

/** What stands between the transports and the protocol. */
export interface Wire {
  conversations: Conversations;
  peers: Peers;
  /** The report on every client. */
  report(): Report;
  recorder: Recorder | undefined;
  plan: FaultPlan;
  /** Output that is still on its way, which the exit waits for. */
  sending: Set<Promise<unknown>>;
  crash(): void;
  log: Log;
}

/** The faults that hit a request at this stage. The report hears of each. */
export function drawFaults(
  { plan, conversations }: Wire,
  conversation: Conversation | undefined,
  request: Request | undefined,
  stage: Stage,
  isPossible?: (fault: Fault) => boolean,
): Fault[] {
  if (!request || plan.isEmpty) return [];
  const faults = plan.draw(request, stage, conversation, isPossible);
  conversations.hit(conversation, faults, request);
  return faults;
}

/** Watching must never be what breaks a conversation, whatever a client sends. */
export function safely({ log }: Wire, watch: () => void): void {
  try {
    watch();
  } catch (error) {
    logFault(log, error);
  }
}

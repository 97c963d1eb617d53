import { type Log, logFault } from '@plumbline-mcp/kit';
import type { FaultPlan } from '../faults/plan.ts';
import type { Conversations } from '../report/conversations.ts';
import type { Recorder } from './recorder.ts';

/** What stands between the transports and the protocol. */
export interface Wire {
  conversations: Conversations;
  recorder: Recorder | undefined;
  plan: FaultPlan;
  /** Output that is still on its way, which the exit waits for. */
  sending: Set<Promise<unknown>>;
  crash(): void;
  log: Log;
}

/** Watching must never be what breaks a conversation, whatever a client sends. */
export function safely({ log }: Wire, watch: () => void): void {
  try {
    watch();
  } catch (error) {
    logFault(log, error);
  }
}

import type { ServerContext } from '@modelcontextprotocol/server';

export type Outcome = 'ok' | 'error' | 'cancelled' | 'input_required' | 'forbidden';

/** What is logged about a call. It holds nothing from the arguments or the result. */
export interface CallRecord {
  method: string;
  /** Of the tool, prompt or resource definition. */
  name: string;
  subject?: string | undefined;
  outcome: Outcome;
  ms: number;
  request?: ServerContext;
}

/** Passes each finished call to the audit log and the metrics. */
export class CallRecords {
  readonly observers = new Set<(record: CallRecord) => void>();

  report(record: CallRecord): void {
    for (const observe of this.observers) observe(record);
  }
}

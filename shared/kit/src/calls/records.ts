import type { ServerContext } from '@modelcontextprotocol/server';
import type { Connection } from '../connection.ts';

export type Outcome = 'ok' | 'error' | 'cancelled' | 'input_required' | 'forbidden';

/** What may be told of a call: nothing that was in its arguments or its result. */
export interface CallRecord {
  method: string;
  /** Of the tool, prompt or resource definition. */
  name: string;
  subject?: string | undefined;
  outcome: Outcome;
  ms: number;
  request?: ServerContext;
}

/** Where the audit log and the metrics hear of calls. */
export class CallRecords {
  readonly observers = new Set<(record: CallRecord) => void>();

  report(record: CallRecord): void {
    for (const observe of this.observers) observe(record);
  }
}

/** Starts the clock of a call. The function that it returns tells the log, the client and the observers. */
export function recordCall<Dependencies>(
  connection: Connection<Dependencies>,
  request: ServerContext,
  name: string,
): (outcome: Outcome) => void {
  const startedAt = performance.now();
  return (result) => {
    const { method, signal } = request.mcpReq;
    const ms = Math.round((performance.now() - startedAt) * 10) / 10;
    const record = { method, name, outcome: signal.aborted ? ('cancelled' as const) : result, ms };
    connection.service.log('debug', 'call', record);
    if (!signal.aborted) connection.sendLog(request, 'debug', record);
    connection.service.calls.report({ subject: connection.subject, request, ...record });
  };
}

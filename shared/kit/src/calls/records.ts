import type { ServerContext } from '@modelcontextprotocol/server';
import type { ClientInfo } from './runtime.ts';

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

/** Starts the clock of a call. The function that it returns tells the log, the client and the observers. */
export function recordCall<Dependencies>(
  client: ClientInfo<Dependencies>,
  request: ServerContext,
  name: string,
) {
  const startedAt = performance.now();
  return (result: Outcome): void => {
    const { method, signal } = request.mcpReq;
    const ms = Math.round((performance.now() - startedAt) * 10) / 10;
    const record = { method, name, outcome: signal.aborted ? ('cancelled' as const) : result, ms };
    client.service.log('debug', 'call', record);
    if (!signal.aborted) client.sendLog(request, 'debug', record);
    client.service.calls.report({ subject: client.subject, request, ...record });
  };
}

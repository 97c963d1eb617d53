import type { CallRecord } from '../../calls/records.ts';
import type { Log } from '../../common/log.ts';

/** One line for each call: who, what, how it ended and how long it took. */
export function auditTo(log: Log): (record: CallRecord) => void {
  return ({ subject, method, name, outcome, ms, request }) => {
    const traceparent = request?.mcpReq._meta?.traceparent ?? request?.http?.req?.headers.get('traceparent');
    const given =
      typeof traceparent === 'string' ? /^\w{2}-([0-9a-f]{32})-/.exec(traceparent)?.[1] : undefined;
    const traceId = given ?? crypto.randomUUID().replaceAll('-', '');
    log('info', 'audit', { subject: subject ?? 'anonymous', method, name, outcome, ms, traceId });
  };
}

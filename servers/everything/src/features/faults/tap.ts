import { asRequest, type Id, isReply, tryParse } from '../../domain/messages.ts';
import { Recent } from '../../domain/recent.ts';
import type { Tap } from '../../wire/tap.ts';
import type { Fault } from './catalogue.ts';
import { spoilResponse, statusResponse } from './http.ts';
import type { FaultPlan } from './plan.ts';
import { sendSpoiled, serveLoopCursor } from './replies.ts';

/** Carries out the plan's faults. */
export const faultTap = (plan: FaultPlan): Tap => ({
  splitsMessages: () => !plan.isEmpty,

  onServer(server, connection) {
    // The plan may yet gain this fault, while the connection lasts.
    if (connection.id !== undefined || !plan.isEmpty) serveLoopCursor(server);
  },

  onLines(lines) {
    const doomed = new Recent<Id, Fault[]>(10_000);
    return {
      fromClient(_text, message) {
        const request = asRequest(message);
        const faults = plan.draw(request, 'reply', lines.client);
        if (request && faults.length > 0) doomed.set(request.id, faults);
      },
      send(text) {
        const reply = plan.isEmpty ? undefined : tryParse(text);
        const faults = isReply(reply) && doomed.take(reply.id as Id);
        return faults ? sendSpoiled(reply, faults, lines.outlet) : undefined;
      },
    };
  },

  onHttp(call) {
    const { exchange, request } = call;
    return {
      async answer(next) {
        const hasSession = exchange.path === '/message' || 'mcp-session-id' in exchange.outgoing.req.headers;
        const [fault] = plan.draw(
          request,
          'http',
          call.client,
          ({ name }) => hasSession || name !== 'expired-session',
        );
        if (fault && fault.name !== 'expired-session') return statusResponse(fault, request?.id);
        if (fault) await call.endSession();
        return next();
      },
      send(answer) {
        const faults =
          exchange.path === '/mcp' && answer.status === 200 ? plan.draw(request, 'reply', call.client) : [];
        if (faults.length > 0) spoilResponse(exchange, answer, faults);
        return faults.length > 0;
      },
    };
  },
});

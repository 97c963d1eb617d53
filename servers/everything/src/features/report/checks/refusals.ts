import { callOf } from '../../../domain/messages.ts';
import { Recent } from '../../../domain/recent.ts';
import type { Check, Notes } from '../notes.ts';

/** Requests that were already on their way when the session ended are not the client's fault. */
const RENEWAL_GRACE_MS = 1000;
/** A client's timer may ring a little early. */
const TIMER_SLACK_MS = 50;

/** What the client does after an HTTP status that tells it to wait, or to start anew. */
export function checkRefusals(notes: Notes): Check {
  const waits = new Recent<string, { seconds: number; until: number }>(200);
  let lastWaitEnds = 0;
  let expiry: { method: string; at: number; isSettled?: boolean } | undefined;
  let hasLeft = false;

  return {
    http({ method, request }) {
      hasLeft ||= method === 'DELETE' && !expiry;
      if (!request) return;
      const now = performance.now();
      const wait = now < lastWaitEnds ? waits.get(callOf(request)) : undefined;
      if (wait && now < wait.until)
        notes.judge(
          'retried-too-early',
          `${request.method} came again before Retry-After: ${wait.seconds} had passed.`,
        );
      if (expiry && now - expiry.at > RENEWAL_GRACE_MS) {
        expiry.isSettled = true;
        notes.judge('session-not-renewed', `${request.method} was sent in a session that had got a 404.`);
      }
    },

    refused(request, { status, headers }) {
      const now = performance.now();
      const seconds = Number(headers.get('retry-after'));
      if (seconds > 0) {
        const until = now + seconds * 1000 - TIMER_SLACK_MS;
        waits.set(callOf(request), { seconds, until });
        lastWaitEnds = Math.max(lastWaitEnds, until);
        notes.judge('retried-too-early');
      }
      if (status === 404 && notes.transport === 'http' && !notes.isModern && !hasLeft)
        expiry ??= { method: request.method, at: now };
    },

    reconnected() {
      if (expiry) expiry.isSettled = true;
    },

    pending(judge) {
      if (expiry)
        judge(
          'session-not-renewed',
          !expiry.isSettled && `No initialize followed the 404 for ${expiry.method}.`,
        );
    },
  };
}

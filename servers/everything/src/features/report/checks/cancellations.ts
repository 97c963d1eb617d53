import { fieldsOf, type Id } from '../../../domain/messages.ts';
import { Recent } from '../../../domain/recent.ts';
import type { Check, Notes } from '../notes.ts';

/** A cancellation that comes this soon after the answer may have crossed it on the way. */
const CROSSING_MS = 500;

/** Cancelling what is already answered. One such race is chance; a habit of it is not. */
export function checkCancellations(notes: Notes): Check {
  const answered = new Recent<unknown, { method: string; at: number }>(1000);
  /** Requests whose answers the client may never have had whole. */
  const spoiled = new Recent<Id>(1000);
  let timely = 0;
  let crossed = 0;

  return {
    // From 2026 an id may be used again.
    request: ({ id }) => void answered.take(id),

    fault: (_name, { id }) => spoiled.set(id, true),

    reply({ result }, { id, method }) {
      if (notes.isCrowd || method === 'initialize' || method === 'subscriptions/listen') return;
      // To the client, a call that waits for its input is still open.
      if (spoiled.take(id) || fieldsOf(result).resultType === 'input_required') return;
      answered.set(id, { method, at: performance.now() });
    },

    notification(name, { requestId }) {
      if (name !== 'notifications/cancelled' || notes.isCrowd) return;
      const answer = answered.take(requestId);
      if (!answer) timely++;
      else if (performance.now() - answer.at < CROSSING_MS) crossed++;
      else notes.judge('cancelled-after-answer', `${answer.method} was cancelled long after its answer.`);
    },

    pending(judge) {
      if (crossed > Math.max(1, timely))
        judge('cancelled-after-answer', `${crossed} requests were cancelled just after their answers.`);
      else if (timely > 0) judge('cancelled-after-answer');
    },
  };
}

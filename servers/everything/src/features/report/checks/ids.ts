import { excerpt } from '@plumbline-mcp/kit';
import { fieldsOf, hasEnvelope, type Id, isId } from '../../../domain/messages.ts';
import { Recent } from '../../../domain/recent.ts';
import type { Check, Notes } from '../notes.ts';

const REMEMBERED = 5000;

const keyOf = (id: Id): Id => (typeof id === 'string' ? excerpt(id) : id);

/** Request ids, progress tokens and cancellation. */
export function checkIds(notes: Notes): Check {
  /** Before 2026 an id is spent for the whole session; from then on, only while its request is open. */
  const spent = new Recent<Id, string>(REMEMBERED);
  const seen = new Recent<Id>(REMEMBERED);
  const open = new Recent<Id, { token: Id | undefined }>(REMEMBERED);
  const openTokens = new Recent<Id>(REMEMBERED);

  const close = (id: Id): void => {
    const token = open.take(keyOf(id))?.token;
    if (token !== undefined) openTokens.take(token);
  };

  return {
    request({ id, method, params }) {
      const { progressToken } = fieldsOf(params._meta);
      const token = isId(progressToken) ? keyOf(progressToken) : undefined;
      if (token !== undefined) notes.use('progress');
      if (notes.isCrowd) return;
      const key = keyOf(id);
      const earlier = hasEnvelope(params) ? open.get(key) : spent.get(key);
      notes.judge('reused-id', earlier && `${method} used the id ${JSON.stringify(key)} again.`);
      if (token !== undefined) {
        notes.judge(
          'reused-progress-token',
          openTokens.get(token) && `${method} used the token ${JSON.stringify(token)} of an open request.`,
        );
      }
      if (hasEnvelope(params)) seen.set(key, true);
      else spent.set(key, excerpt(method));
      open.set(key, { token });
      if (token !== undefined) openTokens.set(token, true);
    },

    notification(method, { requestId }) {
      if (method !== 'notifications/cancelled' || !isId(requestId)) return;
      notes.use('cancellation');
      close(requestId);
      const key = keyOf(requestId);
      notes.judge('invalid-cancellation', spent.get(key) === 'initialize' && 'initialize was cancelled.');
      // Over HTTP a cancellation can overtake its request.
      if (notes.transport === 'stdio' && !spent.get(key) && !seen.get(key)) {
        notes.judge('invalid-cancellation', `No request had the id ${JSON.stringify(key)}.`);
      }
    },

    reply: (_reply, { id }) => close(id),

    refused({ id }) {
      // The request never reached the protocol, so sending it again as it was is no reuse.
      close(id);
      spent.take(keyOf(id));
    },
  };
}

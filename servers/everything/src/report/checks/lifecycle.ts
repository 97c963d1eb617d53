import { enveloped, fieldsOf, hasEnvelope } from '../../domain/messages.ts';
import { taskSupportOf } from '../../tasks/run.ts';
import type { Check, Notes } from '../notes.ts';

const REMOVED_IN_2026 = new Set([
  ...['initialize', 'ping', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe'],
  ...['tasks/list', 'tasks/result'],
]);

/** How the client opens, and whether its requests are those of its revision. */
export function checkLifecycle(notes: Notes): Check {
  let isAnswered = false;
  let hasConfirmed = false;
  let firstAfterAnswer: string | undefined;

  return {
    request({ method, params }) {
      if (hasEnvelope(params)) {
        if (REMOVED_IN_2026.has(method)) notes.find('removed-method', `${method} is not part of 2026-07-28.`);
        if (!enveloped(params, 'clientCapabilities'))
          notes.find('missing-envelope', `${method} had no clientCapabilities.`);
      } else if (notes.isModern) notes.find('missing-envelope', `${method} had no protocolVersion.`);
      else if (method === 'initialize' || method === 'ping') return;
      else if (isAnswered) firstAfterAnswer ??= method;
      else notes.find('request-before-initialize', `${method} came before the answer to initialize.`);

      const tool = method === 'tools/call' && notes.revision === '2025-11-25' && notes.toolNamed(params.name);
      if (tool && taskSupportOf(tool) === (params.task ? 'forbidden' : 'required')) {
        notes.find('task-support-ignored', `${tool.name} has taskSupport "${taskSupportOf(tool)}".`);
      }
    },

    notification(method) {
      if (method === 'notifications/initialized') hasConfirmed = true;
    },

    reply({ result, error }, { method }) {
      if (result && method === 'initialize') isAnswered = true;
      // The SDK's words for params that fail the protocol's schema, as opposed to an unknown name or cursor.
      const { message } = fieldsOf(error);
      if (typeof message === 'string' && /^Invalid (params for|tools\/call request)/.test(message)) {
        notes.find('invalid-params', message.replaceAll(/\s+/g, ' '));
      }
    },

    pending(find) {
      if (firstAfterAnswer && !hasConfirmed)
        find('missing-initialized', `${firstAfterAnswer} was sent without it.`);
    },
  };
}

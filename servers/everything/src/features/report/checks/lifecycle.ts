import { enveloped, hasEnvelope } from '../../../domain/messages.ts';
import { taskSupportOf } from '../../tasks/support.ts';
import type { Check, Notes } from '../notes.ts';
import { paramsProblem } from '../validation.ts';

const REMOVED_IN_2026 = new Set([
  ...['initialize', 'ping', 'logging/setLevel', 'resources/subscribe', 'resources/unsubscribe'],
  ...['tasks/list', 'tasks/result'],
]);

/** How the client opens, and whether its requests are those of its revision. */
export function checkLifecycle(notes: Notes): Check {
  let isAnswered = false;
  let hasConfirmed = false;
  /** The first request between the answer to initialize and notifications/initialized. */
  let early: { id: unknown; method: string; isAnswered?: boolean } | undefined;

  return {
    request(request) {
      const { id, method, params } = request;
      if (hasEnvelope(params)) {
        const hasCapabilities = enveloped(params, 'clientCapabilities');
        notes.judge('removed-method', REMOVED_IN_2026.has(method) && `${method} is not part of 2026-07-28.`);
        notes.judge('missing-envelope', !hasCapabilities && `${method} had no clientCapabilities.`);
      } else if (notes.isModern) notes.judge('missing-envelope', `${method} had no protocolVersion.`);
      else if (method !== 'initialize' && method !== 'ping') {
        notes.judge(
          'request-before-initialize',
          !isAnswered && `${method} came before the answer to initialize.`,
        );
        if (isAnswered && !hasConfirmed) early ??= { id, method };
      }

      const tool = method === 'tools/call' && notes.revision === '2025-11-25' && notes.toolNamed(params.name);
      if (tool && (params.task || taskSupportOf(tool) === 'required')) {
        const isIgnored = taskSupportOf(tool) === (params.task ? 'forbidden' : 'required');
        notes.judge(
          'task-support-ignored',
          isIgnored && `${tool.name} has taskSupport "${taskSupportOf(tool)}".`,
        );
      }
    },

    notification(method) {
      if (method !== 'notifications/initialized' || hasConfirmed) return;
      hasConfirmed = true;
      notes.judge('missing-initialized');
      // Over HTTP a request can overtake the notification by a moment.
      const isLate = notes.transport === 'stdio' ? early !== undefined : early?.isAnswered;
      notes.judge('late-initialized', isLate && `${early?.method} came before notifications/initialized.`);
    },

    reply({ result, error }, request) {
      if (early?.id === request.id) early.isAnswered = true;
      if (request.method === 'initialize') isAnswered ||= Boolean(result);
      // Params that got a result have passed the SDK's own validation.
      notes.judge('invalid-params', error ? paramsProblem(request) : undefined);
    },

    pending(judge) {
      if (early && !hasConfirmed) judge('missing-initialized', `${early.method} was sent without it.`);
    },
  };
}

import { RULES } from '../rules.ts';
import { HTTP_2026, type Section } from '../sections.ts';

const inBoth = (section: string, since?: string): Section => ({ legacy: section, modern: section, since });

const STDIO = { legacy: 'basic/transports#stdio', modern: 'basic/transports/stdio#receiving-messages' };
const TIMEOUTS = {
  legacy: 'basic/lifecycle#timeouts',
  since: '2025-03-26',
  modern: 'basic/patterns/cancellation#timeouts',
};
const RESUMING = { legacy: 'basic/transports#resumability-and-redelivery', since: '2025-03-26' };

/** The section of the specification for each row of the scorecard that is no rule. */
export const STEP_SECTIONS = {
  connection: {
    legacy: 'basic/lifecycle#version-negotiation',
    modern: 'basic/versioning#protocol-version-negotiation',
  },
  'list-tools': inBoth('server/tools#listing-tools'),
  'call-tool': inBoth('server/tools#calling-tools'),
  'content-kinds': inBoth('server/tools#tool-result'),
  'tool-error': inBoth('server/tools#error-handling'),
  'protocol-error': inBoth('server/tools#error-handling'),
  'read-resource': inBoth('server/resources#reading-resources'),
  'get-prompt': inBoth('server/prompts#getting-a-prompt'),
  completion: inBoth('server/utilities/completion#requesting-completions'),
  progress: RULES['reused-progress-token'],
  logging: inBoth('server/utilities/logging#log-message-notifications'),
  ping: RULES['unanswered-ping'],
  roots: inBoth('client/roots#listing-roots'),
  sampling: inBoth('client/sampling#creating-messages'),
  elicitation: inBoth('client/elicitation#response-actions', '2025-06-18'),
  subscription: inBoth('server/resources#subscriptions'),
  task: { modern: 'basic/versioning#extension-negotiation' },
  'task-2025': { legacy: 'basic/utilities/tasks#retrieving-task-results', since: '2025-11-25' },
  'client-task': { legacy: 'basic/utilities/tasks#task-augmented-sampling-request', since: '2025-11-25' },
  'header-params': RULES['param-headers'],
  'stream-resumption': RESUMING,
  authorization: inBoth('basic/authorization#authorization-flow-steps', '2025-03-26'),
  'token-refresh': {
    legacy: 'basic/authorization#token-handling',
    since: '2025-03-26',
    modern: 'basic/authorization#refresh-tokens',
  },
  'more-scope': inBoth('basic/authorization#step-up-authorization-flow', '2025-11-25'),
  slow: TIMEOUTS,
  split: STDIO,
  'not-json': inBoth('basic#messages'),
  'unknown-id': inBoth('basic#responses'),
  duplicate: inBoth('basic#responses'),
  oversized: inBoth('server/tools#tool-result'),
  'bad-schema': inBoth('server/tools#output-schema', '2025-06-18'),
  timeout: TIMEOUTS,
  'http-500': RULES['content-headers'],
  'http-429': RULES['retried-too-early'],
  'drop-stream': { ...RESUMING, modern: `${HTTP_2026}#receiving-messages` },
  crash: { legacy: 'basic/lifecycle#shutdown', modern: 'basic/transports/stdio#unexpected-termination' },
  'expired-session': RULES['session-not-renewed'],
  'cursor-loop': RULES['cursor-loop-followed'],
  exit: { legacy: 'basic/lifecycle#shutdown', modern: 'basic/transports/stdio#shutdown' },
} satisfies Record<string, Section>;

export type StepName = keyof typeof STEP_SECTIONS;

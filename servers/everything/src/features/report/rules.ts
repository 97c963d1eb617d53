import { HTTP_2026, type Section } from './sections.ts';

interface Rule extends Section {
  level: 'must' | 'should';
  summary: string;
}

export const RULES = {
  'invalid-message': {
    level: 'must',
    summary: 'Send only valid JSON-RPC 2.0 messages.',
    legacy: 'basic#messages',
    modern: 'basic#messages',
  },
  'invalid-params': {
    level: 'must',
    summary: "Send params that fit the protocol's schema.",
    legacy: 'basic#schema',
    modern: 'basic#schema',
  },
  'request-before-initialize': {
    level: 'should',
    summary: 'Send no request but ping until initialize has been answered.',
    legacy: 'basic/lifecycle#initialization',
  },
  'missing-initialized': {
    level: 'must',
    summary: 'Send notifications/initialized after initialize has been answered.',
    legacy: 'basic/lifecycle#initialization',
  },
  'late-initialized': {
    level: 'should',
    summary: 'Send notifications/initialized before any request but ping.',
    legacy: 'basic/lifecycle#initialization',
  },
  'missing-envelope': {
    level: 'must',
    summary: "Put the protocol version and the client's capabilities in each request's _meta.",
    modern: 'basic#meta',
  },
  'removed-method': {
    level: 'must',
    summary: 'Do not use methods that the revision has removed.',
    modern: 'changelog',
  },
  'reused-id': {
    level: 'must',
    summary: 'Give each request an id of its own.',
    legacy: 'basic#requests',
    modern: 'basic#requests',
  },
  'reused-progress-token': {
    level: 'must',
    summary: 'Keep progress tokens unique among open requests.',
    legacy: 'basic/utilities/progress#progress-flow',
    modern: 'basic/patterns/progress#progress-flow',
  },
  'invalid-cancellation': {
    level: 'must',
    summary: 'Cancel only requests that were sent, and never initialize.',
    legacy: 'basic/utilities/cancellation#behavior-requirements',
    modern: 'basic/patterns/cancellation#behavior-requirements',
  },
  'cancelled-after-answer': {
    level: 'must',
    summary: 'Cancel only requests that are still open.',
    legacy: 'basic/utilities/cancellation#behavior-requirements',
    modern: 'basic/patterns/cancellation#behavior-requirements',
  },
  'undeclared-capability': {
    level: 'must',
    summary: 'Use only the capabilities that were declared.',
    legacy: 'basic/lifecycle#operation',
    modern: 'basic#meta',
  },
  'unimplemented-capability': {
    level: 'should',
    summary: 'Declare only the capabilities that are implemented.',
    legacy: 'basic/lifecycle#capability-negotiation',
  },
  'pages-not-followed': {
    level: 'should',
    summary: 'Follow nextCursor to the end of a list.',
    legacy: 'server/utilities/pagination#implementation-guidelines',
    modern: 'server/utilities/pagination#implementation-guidelines',
  },
  'altered-cursor': {
    level: 'must',
    summary: 'Return cursors exactly as they came.',
    legacy: 'server/utilities/pagination#implementation-guidelines',
    modern: 'server/utilities/pagination#implementation-guidelines',
  },
  'cursor-loop-followed': {
    level: 'should',
    summary: 'Put a limit on the pages of a list.',
    legacy: 'server/utilities/pagination#implementation-guidelines',
    modern: 'server/utilities/pagination#implementation-guidelines',
  },
  'unknown-response-id': {
    level: 'must',
    summary: 'Answer each request once, under its own id.',
    legacy: 'basic#responses',
    modern: 'basic#responses',
  },
  'unanswered-ping': {
    level: 'must',
    summary: 'Answer a ping promptly, with an empty result.',
    legacy: 'basic/utilities/ping#behavior-requirements',
  },
  'invalid-answer': {
    level: 'must',
    summary: "Answer roots, sampling and elicitation with results that fit the protocol's schema.",
    legacy: 'basic#schema',
    modern: 'basic/patterns/mrtr#inputresponses',
  },
  'answer-misfits-form': {
    level: 'should',
    summary: 'Check an answer against the requested schema before sending it.',
    legacy: 'client/elicitation#form-mode-security',
    since: '2025-11-25',
    modern: 'client/elicitation#form-mode-security',
  },
  'altered-request-state': {
    level: 'must',
    summary: 'Return requestState exactly as it came, and none if none came.',
    modern: 'basic/patterns/mrtr#client-requirements-basic-workflow',
  },
  'task-support-ignored': {
    level: 'must',
    summary: 'Call a tool as a task, or not, as its execution.taskSupport says.',
    legacy: 'basic/utilities/tasks#tool-level-negotiation',
    since: '2025-11-25',
  },
  'content-headers': {
    level: 'must',
    summary: 'Post JSON, and accept both JSON and event streams.',
    legacy: 'basic/transports#sending-messages-to-the-server',
    since: '2025-03-26',
    modern: `${HTTP_2026}#sending-messages`,
  },
  'protocol-version-header': {
    level: 'must',
    summary: 'Name the revision in use in MCP-Protocol-Version.',
    legacy: 'basic/transports#protocol-version-header',
    since: '2025-06-18',
    modern: `${HTTP_2026}#protocol-version-header`,
  },
  'session-header': {
    level: 'must',
    summary: 'Send Mcp-Session-Id with every request after initialize.',
    legacy: 'basic/transports#session-management',
    since: '2025-03-26',
  },
  'session-not-renewed': {
    level: 'must',
    summary: 'After a 404 for a session, send initialize again without its id.',
    legacy: 'basic/transports#session-management',
    since: '2025-03-26',
  },
  'retried-too-early': {
    level: 'should',
    summary: 'Wait as long as Retry-After says before sending a request again.',
    elsewhere: 'https://www.rfc-editor.org/rfc/rfc9110#field.retry-after',
  },
  'routing-headers': {
    level: 'must',
    summary: 'Repeat the method and the name in Mcp-Method and Mcp-Name.',
    modern: `${HTTP_2026}#standard-request-headers`,
  },
  'param-headers': {
    level: 'must',
    summary: 'Repeat arguments marked x-mcp-header in Mcp-Param headers.',
    modern: `${HTTP_2026}#custom-headers-from-tool-parameters`,
  },
  'token-in-url': {
    level: 'must',
    summary: 'Never put an access token in the query string.',
    legacy: 'basic/authorization#token-requirements',
    since: '2025-03-26',
    modern: 'basic/authorization#token-requirements',
  },
} as const satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;

export const RULE_NAMES = Object.keys(RULES) as RuleName[];

import type { LoggingLevel } from '@modelcontextprotocol/server';
import type { CallSettings } from '../calls/runtime.ts';
import { UsageError } from '../common/errors.ts';
import { LOG_LEVELS } from '../common/log.ts';
import type { Options, OptionValues } from '../common/options.ts';
import { HTTP_OPTIONS, type HttpSettings, readHttpSettings } from '../http/settings.ts';
import { DEFAULT_RESULT_CHARS } from '../results/budget.ts';
import { HOSTS } from '../results/hosts.ts';

const MIN_RESULT_CHARS = 200;
const MIN_SECRET_LENGTH = 32;

export const GENERAL_OPTIONS = {
  'read-only': { description: 'Offer only the tools that change nothing.' },
  tools: { value: 'A,B', repeatable: true, description: 'Offer only these tools.' },
  'max-result-chars': {
    value: 'N',
    range: [0, 1e9],
    description: `Most text in one result (default ${DEFAULT_RESULT_CHARS}; 0 for all that a client can receive).`,
  },
  client: {
    value: 'NAME',
    choices: [...Object.keys(HOSTS), 'none'],
    description: "Fit results to this host (default: sizes follow the client's name).",
  },
  unattended: { description: 'Answer yes to confirmations, for a host that runs with no user.' },
  'page-size': { value: 'N', range: [1, 10_000], description: 'Items in a page of a list (default 100).' },
  'log-level': { value: 'LEVEL', choices: LOG_LEVELS, description: 'What reaches stderr (default info).' },
  'check-tools': { description: 'Build the tool list, warn of schemas that are not portable, and exit.' },
  help: { short: 'h', description: 'Show this help.' },
  version: { description: 'Show the version.' },
} as const satisfies Options;

/** The flags of every server. */
export const COMMON_OPTIONS = { ...GENERAL_OPTIONS, ...HTTP_OPTIONS };

/** The values of the flags that every server has. */
export interface Settings extends CallSettings {
  logLevel: LoggingLevel;
  /** Undefined on stdio. */
  http: HttpSettings | undefined;
}

export function readSettings(values: OptionValues<typeof COMMON_OPTIONS>, env: NodeJS.ProcessEnv): Settings {
  const maxResultChars = values['max-result-chars'] ?? DEFAULT_RESULT_CHARS;
  if (maxResultChars > 0 && maxResultChars < MIN_RESULT_CHARS) {
    throw new UsageError(`--max-result-chars must be 0 or at least ${MIN_RESULT_CHARS}.`);
  }
  const stateSecret = env.MCP_STATE_SECRET || undefined;
  if (stateSecret !== undefined && stateSecret.length < MIN_SECRET_LENGTH) {
    throw new UsageError(`MCP_STATE_SECRET must be at least ${MIN_SECRET_LENGTH} characters long.`);
  }
  // A server on stdio has no way to check a token, and must not seem to.
  if (!values.http && values['auth-issuer'] !== undefined)
    throw new UsageError('--auth-issuer applies only with --http.');
  const tools = values.tools.flatMap((list) => list.split(',').map((name) => name.trim()));
  return {
    readOnly: values['read-only'],
    tools: tools.length > 0 ? tools.filter(Boolean) : undefined,
    maxResultChars,
    isMaxResultCharsSet: values['max-result-chars'] !== undefined,
    client: values.client,
    unattended: values.unattended,
    pageSize: values['page-size'] ?? 100,
    stateSecret,
    logLevel: values['log-level'] ?? 'info',
    http: values.http ? readHttpSettings(values, env) : undefined,
  };
}

import type { LoggingLevel } from '@modelcontextprotocol/server';
import { UsageError } from '../errors.ts';
import { LOG_LEVELS } from '../log.ts';
import { DEFAULT_RESULT_CHARS } from '../results/budget.ts';
import type { ServiceSettings } from '../service.ts';
import type { HttpSettings } from '../transports/http.ts';
import { type Options, type OptionValues, readValue } from './options.ts';

const MIN_RESULT_CHARS = 200;
const MIN_SECRET_LENGTH = 32;

/** The flags of every server. */
export const COMMON_OPTIONS = {
  'read-only': { description: 'Offer only the tools that change nothing.' },
  tools: { value: 'A,B', repeatable: true, description: 'Offer only these tools.' },
  'max-result-chars': {
    value: 'N',
    range: [0, 1e9],
    description: `Most text in one result (default ${DEFAULT_RESULT_CHARS}; 0 for all that a client can receive).`,
  },
  'page-size': {
    value: 'N',
    range: [1, 10_000],
    description: 'Items in a page of a list method (default 100).',
  },
  'log-level': { value: 'LEVEL', choices: LOG_LEVELS, description: 'What reaches stderr (default info).' },
  http: { description: 'Serve Streamable HTTP at /mcp instead of stdio.' },
  port: { value: 'N', range: [0, 65_535], description: 'HTTP port (default: PORT, else 3001; 0 picks one).' },
  host: { value: 'ADDRESS', description: 'Address to listen on (default 127.0.0.1).' },
  'allow-unauthenticated': {
    description: 'Listen beyond loopback although anyone there can call the tools.',
  },
  'public-name': {
    value: 'NAME',
    repeatable: true,
    description: 'Also accept this name as Host and Origin.',
  },
  'max-sessions': { value: 'N', range: [1, 1e6], description: 'Most HTTP sessions at once (default 1000).' },
  'session-idle': {
    value: 'SECONDS',
    range: [1, 604_800],
    description: 'End an HTTP session after this long unused (default 1800).',
  },
  help: { short: 'h', description: 'Show this help.' },
  version: { description: 'Show the version.' },
} as const satisfies Options;

export type CommonValues = OptionValues<typeof COMMON_OPTIONS>;

export interface Settings extends ServiceSettings {
  logLevel: LoggingLevel;
  /** Undefined on stdio. */
  http: HttpSettings | undefined;
}

export function readSettings(values: CommonValues, env: NodeJS.ProcessEnv): Settings {
  const maxResultChars = values['max-result-chars'] ?? DEFAULT_RESULT_CHARS;
  if (maxResultChars > 0 && maxResultChars < MIN_RESULT_CHARS) {
    throw new UsageError(`--max-result-chars must be 0 or at least ${MIN_RESULT_CHARS}.`);
  }
  const stateSecret = env.MCP_STATE_SECRET || undefined;
  if (stateSecret !== undefined && stateSecret.length < MIN_SECRET_LENGTH) {
    throw new UsageError(`MCP_STATE_SECRET must be at least ${MIN_SECRET_LENGTH} characters long.`);
  }
  const tools = values.tools.flatMap((list) => list.split(',').map((name) => name.trim()));
  return {
    readOnly: values['read-only'],
    tools: tools.length > 0 ? tools.filter(Boolean) : undefined,
    maxResultChars,
    pageSize: values['page-size'] ?? 100,
    stateSecret,
    logLevel: values['log-level'] ?? 'info',
    http: values.http ? readHttpSettings(values, env) : undefined,
  };
}

function readHttpSettings(values: CommonValues, env: NodeJS.ProcessEnv): HttpSettings {
  const host = values.host?.replace(/^\[(.*)\]$/, '$1') ?? '127.0.0.1';
  if (!/^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host) && !values['allow-unauthenticated']) {
    throw new UsageError(
      `--host ${host} lets other machines call the tools with no authentication; add --allow-unauthenticated if that is meant.`,
    );
  }
  return {
    host,
    port: values.port ?? (env.PORT ? Number(readValue('PORT', COMMON_OPTIONS.port, env.PORT)) : 3001),
    publicNames: values['public-name'],
    maxSessions: values['max-sessions'] ?? 1000,
    sessionIdleSeconds: values['session-idle'] ?? 1800,
  };
}

import { UsageError } from '../common/errors.ts';
import { type Options, type OptionValues, readValue } from '../common/options.ts';
import { excerpt } from '../common/wording.ts';

const COUNT = [0, 1e9] as const;

export const HTTP_OPTIONS = {
  http: { description: 'Serve Streamable HTTP at /mcp instead of stdio.' },
  port: { value: 'N', range: [0, 65_535], description: 'Port (default: PORT, else 3001; 0 picks one).' },
  host: { value: 'ADDRESS', description: 'Address to listen on (default 127.0.0.1).' },
  'public-url': { value: 'URL', description: 'Where clients reach /mcp, if by a proxy or another name.' },
  'public-name': { value: 'NAME', repeatable: true, description: 'Also accept this as Host and Origin.' },
  'allow-origin': { value: 'ORIGIN', repeatable: true, description: 'Let its web pages in, with CORS.' },
  'allow-unauthenticated': {
    description: 'Ask for no token, so that whoever reaches the port can call tools.',
  },
  'auth-issuer': { value: 'URL', description: 'Require OAuth access tokens (JWTs) from this issuer.' },
  'auth-audience': { value: 'TEXT', repeatable: true, description: 'Audience (default: the URL of /mcp).' },
  'auth-read-scope': { value: 'SCOPE', repeatable: true, description: 'For reading (default mcp:read).' },
  'auth-write-scope': { value: 'SCOPE', repeatable: true, description: 'For all tools (default mcp:write).' },
  'auth-scope-prefix': { value: 'TEXT', description: 'What clients put before a scope to request it.' },
  'auth-scope-claim': { value: 'NAME', repeatable: true, description: 'Holds scopes (default scope, scp).' },
  'auth-subject-claim': { value: 'NAME', repeatable: true, description: 'Names the user (default sub).' },
  'rate-limit': { value: 'N', range: COUNT, description: 'Requests a minute per caller; 0 for no limit.' },
  'max-concurrent': { value: 'N', range: COUNT, description: 'Open calls for each caller; 0 for no limit.' },
  'max-body-megabytes': { value: 'N', range: [1, 64], description: 'Largest request body.' },
  'stall-seconds': {
    value: 'N',
    range: [1, 3600],
    description: 'Drop a client that stops sending its request or reading its reply (default 30).',
  },
  'trust-proxy': { description: "Take a caller's address from the last entry of X-Forwarded-For." },
  'max-sessions': { value: 'N', range: [1, 1e6], description: 'Most sessions at once (default 1000).' },
  'session-idle': { value: 'SECONDS', range: [1, 604_800], description: 'Session expiry (default 1800).' },
  'drain-seconds': { value: 'N', range: [0, 3600], description: 'Time to finish on a signal (default 25).' },
  audit: { description: 'Log each call (default: with authentication, or beyond loopback).' },
} as const satisfies Options;

export type HttpSettings = ReturnType<typeof readHttpSettings>;
export type OAuthSettings = NonNullable<HttpSettings['oauth']>;

type Values = OptionValues<typeof HTTP_OPTIONS>;

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i.test(host);

export function readHttpSettings(values: Values, env: NodeJS.ProcessEnv) {
  const host = values.host?.replace(/^\[(.*)\]$/, '$1') ?? '127.0.0.1';
  const isLocal = isLoopback(host);
  const publicUrl =
    values['public-url'] === undefined ? undefined : readUrl('--public-url', values['public-url']);
  const sharedToken = readSharedToken(env);
  const oauth = readOAuth(values);
  const isGuarded = sharedToken !== undefined || oauth !== undefined;
  if (sharedToken && oauth) throw new UsageError('Use either MCP_AUTH_TOKEN or --auth-issuer, not both.');
  if (!isLocal && !isGuarded && !values['allow-unauthenticated']) {
    throw new UsageError(
      `--host ${host} lets other machines call the tools; set MCP_AUTH_TOKEN or --auth-issuer, or add --allow-unauthenticated if that is meant.`,
    );
  }
  if (oauth && !publicUrl && /^(0\.0\.0\.0|::)$/.test(host)) {
    throw new UsageError(
      `--auth-issuer with --host ${host} needs --public-url, the address that tokens are issued for.`,
    );
  }
  return {
    host,
    port: values.port ?? (env.PORT ? Number(readValue('PORT', HTTP_OPTIONS.port, env.PORT)) : 3001),
    isLoopback: isLocal,
    publicUrl: publicUrl && (publicUrl.pathname === '/' ? `${publicUrl.origin}/mcp` : publicUrl.href),
    /** Names accepted in the Host and Origin headers, beside those of loopback and `host`. */
    publicNames: [...values['public-name'].map(hostnameOf), ...(publicUrl ? [publicUrl.hostname] : [])],
    corsOrigins: values['allow-origin'].map((origin) => readUrl('--allow-origin', origin).origin),
    sharedToken,
    /** Nothing says who may call, nor that anyone may. */
    isAuthUnset: !isGuarded && !values['allow-unauthenticated'],
    oauth,
    // Well above what a team behind one address sends, and off for the one person on loopback.
    requestsPerMinute: values['rate-limit'] ?? (isLocal ? 0 : 12_000),
    maxConcurrent: values['max-concurrent'] ?? (isLocal ? 0 : 256),
    maxBodyBytes: (values['max-body-megabytes'] ?? (isLocal ? 64 : 16)) * 2 ** 20,
    stallSeconds: values['stall-seconds'] ?? 30,
    trustsProxy: values['trust-proxy'],
    maxSessions: values['max-sessions'] ?? 1000,
    sessionIdleSeconds: values['session-idle'] ?? 1800,
    drainSeconds: values['drain-seconds'] ?? 25,
    audit: values.audit || isGuarded || !isLocal,
  };
}

function readSharedToken({ MCP_AUTH_TOKEN }: NodeJS.ProcessEnv): string | undefined {
  // A secret read from a file often ends in a newline. An empty one must not switch authentication off.
  const token = MCP_AUTH_TOKEN?.trim();
  if (token === undefined || /^[ -~]+$/.test(token)) return token;
  throw new UsageError('MCP_AUTH_TOKEN is empty or not plain ASCII. Set a long random text, or unset it.');
}

function readOAuth(values: Values) {
  const { 'auth-issuer': issuer, 'auth-audience': audiences, 'auth-scope-prefix': scopePrefix = '' } = values;
  if (issuer === undefined) {
    const dependent = [
      'auth-audience',
      'auth-scope-prefix',
      'auth-scope-claim',
      'auth-subject-claim',
    ] as const;
    const given = dependent.find((flag) => values[flag]?.length);
    if (given) throw new UsageError(`--${given} needs --auth-issuer.`);
    return undefined;
  }
  const { protocol, hostname } = readUrl('--auth-issuer', issuer);
  if (protocol !== 'https:' && !isLoopback(hostname)) {
    throw new UsageError('--auth-issuer must be an https URL, since its keys decide who gets in.');
  }
  const orDefault = (given: string[], ...defaults: string[]) => (given.length > 0 ? given : defaults);
  const readScopes = orDefault(values['auth-read-scope'], 'mcp:read');
  const writeScopes = orDefault(values['auth-write-scope'], 'mcp:write');
  if (![...readScopes, ...writeScopes].every((scope) => scope && /^[!#-[\]-~]+$/.test(scopePrefix + scope))) {
    throw new UsageError('A scope is one word of ASCII, with no quotation mark or backslash.');
  }
  const scopeClaims = orDefault(values['auth-scope-claim'], 'scope', 'scp');
  const subjectClaims = orDefault(values['auth-subject-claim'], 'sub', 'client_id');
  return { issuer, audiences, readScopes, writeScopes, scopePrefix, scopeClaims, subjectClaims };
}

function readUrl(flag: string, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.search && !url.hash && !url.username) return url;
  throw new UsageError(`${flag} must be a plain http or https URL, not "${excerpt(text)}".`);
}

/** People give a name with its port or scheme too. */
const hostnameOf = (name: string): string =>
  readUrl('--public-name', name.includes('://') ? name : `http://${name}`).hostname;

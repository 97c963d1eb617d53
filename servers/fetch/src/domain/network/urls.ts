import { unescape as percentDecode } from 'node:querystring';
import { excerpt, UserError } from '@plumbline-mcp/kit';

const MAX_URL_LENGTH = 16_384;

/** Parsing also brings every spelling of an address (decimal, octal, hex, short, full-width) to one form. */
export function parseUrl(text: string, base?: URL): URL {
  const given = text.trim().replace(/^<(.*)>$/, '$1');
  if (given.length > MAX_URL_LENGTH) {
    throw new UserError(`The URL is longer than ${MAX_URL_LENGTH} characters. Give a shorter one.`);
  }
  const lacksScheme = !base && /^[^/:\s]+(:\d+)?([/?#]|$)/.test(given);
  if (lacksScheme || !URL.canParse(given, base)) {
    const example = lacksScheme ? `https://${excerpt(given)}` : 'https://example.com/page';
    throw new UserError(`"${excerpt(given)}" is not a valid URL. Give a whole one, such as ${example}.`);
  }
  const url = new URL(given, base);
  if (url.protocol === 'http:' || url.protocol === 'https:') return url;
  throw new UserError(`Only http and https URLs can be fetched, not ${excerpt(url.protocol)} URLs.`);
}

/** A URL as results show it: without its user name and password. */
export function shown(url: URL): string {
  return Object.assign(new URL(url), { username: '', password: '' }).href;
}

/** The host without the brackets of IPv6. */
export const bareHost = (url: URL): string => url.hostname.replace(/^\[(.*)\]$/, '$1');

/** The host as rules compare it, to which a final dot makes no difference. */
export const comparableHost = (url: URL): string => bareHost(url).replace(/\.+$/, '');

export const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined;
  const toByte = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return `Basic ${btoa(`${username}:${password}`.replaceAll(/%([\da-f]{2})/gi, toByte))}`;
}

export function failure(url: URL, reason: string, reached: URL = url): UserError {
  const redirect = reached.href === url.href ? '' : `after a redirect to ${excerpt(shown(reached))}: `;
  return new UserError(`Failed to fetch ${excerpt(shown(url), 2000)}: ${redirect}${reason}`);
}

/** What follows `#`, decoded, without a browser's `:~:text=` directive. */
export const fragmentOf = ({ hash }: URL): string | undefined =>
  percentDecode(hash.slice(1).split(':~:')[0] ?? '') || undefined;

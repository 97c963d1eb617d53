import { excerpt, listSome, UsageError, UserError } from '@plumbline-mcp/kit';
import { comparableHost, portOf } from './urls.ts';

export interface HostAndPort {
  host: string;
  /** Undefined for any port. */
  port: number | undefined;
}

/** Reads `name`, `name:port`, `::1` or `[::1]:port`, and spells the host as a URL would. */
export function parseHostAndPort(text: string): HostAndPort | undefined {
  const authority = /^[^[]*:.*:/.test(text) ? `[${text}]` : text;
  if (/[/?#@*,\s\\]/.test(authority) || !URL.canParse(`http://${authority}`)) return undefined;
  const port = /:(\d+)$/.exec(authority)?.[1];
  return { host: comparableHost(new URL(`http://${authority}`)), port: port ? Number(port) : undefined };
}

export function parseAllowedHost(text: string): HostAndPort {
  const parsed = parseHostAndPort(text.trim());
  if (parsed) return parsed;
  throw new UsageError(
    `--allow-host takes one name or address, such as localhost or localhost:3000, not "${excerpt(text)}".`,
  );
}

export function parseAllowedDomain(text: string): string {
  const parsed = parseHostAndPort(text.trim().replace(/^\*?\./, ''));
  if (parsed && parsed.port === undefined) return parsed.host;
  throw new UsageError(`--only-domain takes one name, such as example.com, not "${excerpt(text)}".`);
}

/** With any `domains`, refuses a URL that is under none of them, unless `--allow-host` names it. */
export function requireListedDomain(
  url: URL,
  domains: readonly string[],
  allowed: readonly HostAndPort[],
): void {
  const host = comparableHost(url);
  const isListed = domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
  const isAllowed = allowed.some((one) => one.host === host && (one.port ?? portOf(url)) === portOf(url));
  if (domains.length === 0 || isListed || isAllowed) return;
  throw new UserError(
    `${excerpt(host)} is not under ${listSome(domains)}, to which this server is limited (--only-domain). Look for the page there.`,
  );
}

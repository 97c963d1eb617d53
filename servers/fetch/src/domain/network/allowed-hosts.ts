import { excerpt, UsageError } from '@plumbline-mcp/kit';
import { comparableHost } from './urls.ts';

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

import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { parseHostAndPort } from './allowed-hosts.ts';
import type { Proxies } from './proxies.ts';
import { comparableHost, portOf } from './urls.ts';

export function proxyFor(url: URL, { http, https, exceptions }: Proxies): URL | undefined {
  if (exceptions.some((entry) => covers(entry, url))) return undefined;
  return url.protocol === 'https:' ? https : http;
}

/** An entry is `*`, a range, or a host with an optional scheme and port. A name covers its subdomains. */
function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const host = comparableHost(url);
  if (ipaddr.isValidCIDR(entry)) {
    const [network, bits] = ipaddr.parseCIDR(entry);
    const address = isIP(host) ? ipaddr.parse(host) : undefined;
    return address?.kind() === network.kind() && address.match(network, bits);
  }
  const listed = parseHostAndPort(entry.replace(`${url.protocol}//`, '').replace(/^\*?\./, ''));
  if (!listed || (listed.port ?? portOf(url)) !== portOf(url)) return false;
  return host === listed.host || host.endsWith(`.${listed.host}`);
}

import type { LookupAddress } from 'node:dns';
import { isIP } from 'node:net';
import { excerpt, UserError } from '@plumbline-mcp/kit';
import ipaddr from 'ipaddr.js';
import type { HostAndPort } from './allowed-hosts.ts';
import { bareHost, comparableHost, portOf } from './urls.ts';

export type Resolver = (name: string) => Promise<LookupAddress[]>;

export interface AddressPolicy {
  allowPrivate: boolean;
  /** From `--only-domain`. Without any, every public name is allowed. */
  domains?: readonly string[];
  allowed: HostAndPort[];
}

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');
const NAT64 = ipaddr.IPv6.parseCIDR('64:ff9b::/96');
/** Azure serves each machine's configuration here, although the address lies in a public range. */
const AZURE_PLATFORM = '168.63.129.16';

const LOOPBACK_NAME = /(^|\.)localhost$/;
const LOCAL_NAME = /^[^.]*$|\.(local|localdomain|internal|home\.arpa)$/;

const KINDS: Record<string, string> = {
  loopback: 'loopback',
  private: 'private',
  uniqueLocal: 'private',
  carrierGradeNat: 'private',
  linkLocal: 'link-local',
};

/** What kind of address this is, or undefined for one on the public internet. */
export function reservedKind(text: string): string | undefined {
  if (!ipaddr.isValid(text)) return 'reserved';
  const address = ipaddr.process(text);
  if (address instanceof ipaddr.IPv6) {
    // On a network with only IPv6, every IPv4 site has such an address.
    if (address.match(NAT64)) return reservedKind(address.toByteArray().slice(12).join('.'));
    if (!address.match(GLOBAL_IPV6)) return KINDS[address.range()] ?? 'reserved';
  }
  const isPublic = address.range() === 'unicast' && address.toString() !== AZURE_PLATFORM;
  return isPublic ? undefined : (KINDS[address.range()] ?? 'reserved');
}

/** The addresses of the URL's host, all checked. The caller must connect to these and not resolve again. */
export async function checkedAddresses(
  url: URL,
  policy: AddressPolicy,
  resolve: Resolver,
): Promise<LookupAddress[]> {
  const host = bareHost(url);
  const isChecked = !isAllowed(url, policy);
  if (isChecked) checkSpelling(url);
  const family = isIP(host);
  if (family) return [{ address: host, family }];
  const addresses = await resolve(host);
  if (addresses.length === 0) throw Object.assign(new Error('No address'), { code: 'ENOTFOUND' });
  for (const { address } of isChecked ? addresses : []) {
    const kind = reservedKind(address);
    if (kind) throw refusal(url, `resolves to the ${kind} address ${address}`);
  }
  return addresses;
}

/** A proxy resolves names itself, so only what the URL shows can be checked. */
export function checkBehindProxy(url: URL, policy: AddressPolicy): void {
  if (isAllowed(url, policy)) return;
  checkSpelling(url);
  const host = comparableHost(url);
  if (!isIP(host) && LOCAL_NAME.test(host)) throw refusal(url, 'is a name on a private network');
}

function isAllowed(url: URL, { allowPrivate, allowed }: AddressPolicy): boolean {
  const matches = ({ host, port = portOf(url) }: HostAndPort) =>
    host === comparableHost(url) && port === portOf(url);
  return allowPrivate || allowed.some(matches);
}

function checkSpelling(url: URL): void {
  const host = comparableHost(url);
  if (LOOPBACK_NAME.test(host)) throw refusal(url, 'is a loopback name');
  const kind = isIP(host) ? reservedKind(host) : undefined;
  if (kind) throw refusal(url, `is a ${kind} address`);
}

function refusal(url: URL, fact: string): UserError {
  const host = excerpt(comparableHost(url), 255);
  return new UserError(
    `${host} ${fact}, which is refused by default. ` +
      `To allow it, the user can start this server with --allow-host ${host} or --allow-private.`,
  );
}

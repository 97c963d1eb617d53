import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkBehindProxy, checkedAddresses, reservedKind } from '../src/domain/network/addresses.ts';
import { parseAllowedHost } from '../src/domain/network/allowed-hosts.ts';
import { proxyFor } from '../src/domain/network/no-proxy.ts';
import { readProxies } from '../src/domain/network/proxies.ts';
import { parseUrl } from '../src/domain/network/urls.ts';

// Pure functions only: nothing in this file opens a socket or asks DNS.

const policyOf = (...hosts) => ({ allowPrivate: false, allowed: hosts.map(parseAllowedHost) });
const answers =
  (...addresses) =>
  async () =>
    addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
const check = (host, resolve = answers('8.8.8.8'), policy = policyOf()) =>
  checkedAddresses(parseUrl(`http://${host}/`), policy, resolve);

const REFUSED =
  `127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 0x7f.1 127.0.0.1. １２７.0.0.1 127。0。0。1 %31%32%37.0.0.1
  site.test@127.0.0.1 0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 192.0.2.1
  198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16 localhost LOCALHOST. a.localhost
  [::1] [::] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:a00:1] [::127.0.0.1] [::ffff:0:a00:1] [64:ff9b::10.0.0.1]
  [64:ff9b:1::1] [2002:7f00:1::] [2001::1] [2001:db8::1] [3fff::1] [fc00::1] [fd12::1] [fe80::1] [fec0::1] [ff02::1] [100::1]`.split(
    /\s+/,
  );

test.each(REFUSED)('%s is refused, with or without a proxy', async (host) => {
  await expect(check(host)).rejects.toThrow(/--allow-host \S+ or --allow-private/);
  expect(() => checkBehindProxy(parseUrl(`http://${host}/`), policyOf())).toThrow('--allow-host');
  await expect(check(host, undefined, { allowPrivate: true, allowed: [] })).resolves.toHaveLength(1);
});

test.each([
  '8.8.8.8',
  '172.32.0.1',
  '100.128.0.1',
  '[2606:4700::1]',
  '[::ffff:8.8.8.8]',
  '[64:ff9b::8.8.8.8]',
  'a.test',
])('%s passes', async (host) => {
  await expect(check(host)).resolves.toHaveLength(1);
  expect(() => checkBehindProxy(parseUrl(`http://${host}/`), policyOf())).not.toThrow();
});

test('one reserved address among the answers refuses the name', async () => {
  await expect(check('a.test', answers('8.8.8.8', '10.0.0.1'))).rejects.toThrow('private address 10.0.0.1');
  await expect(check('a.test', answers('fe80::1%eth0'))).rejects.toThrow('link-local');
  await expect(check('a.test', answers('nonsense'))).rejects.toThrow('reserved');
});

test('every spelling of an IPv4 address gets the same verdict', async () => {
  const property = fc.asyncProperty(fc.ipV4(), async (dotted) => {
    const bytes = dotted.split('.').map(Number);
    const number = Buffer.from(bytes).readUInt32BE();
    const octal = bytes.map((byte) => `0${byte.toString(8)}`).join('.');
    for (const host of [
      number,
      `0x${number.toString(16)}`,
      octal,
      `[::ffff:${dotted}]`,
      `[64:ff9b::${dotted}]`,
    ]) {
      const passes = await check(host).then(Boolean, () => false);
      expect(passes).toBe(reservedKind(dotted) === undefined);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('--allow-host allows that host and port, and no other', async () => {
  const policy = policyOf('Wiki.Test', '::1', '10.0.0.1:80', '[fd12::1]:8080');
  const inside = answers('10.0.0.1');
  for (const host of ['wiki.test:9', 'wiki.test.', '[0::1]', '0xa000001', '[fd12::1]:8080']) {
    await expect(check(host, inside, policy)).resolves.toHaveLength(1);
  }
  for (const host of ['a.wiki.test', 'wiki.test.other.test', '10.0.0.1:81', '[fd12::1]', '127.0.0.1']) {
    await expect(check(host, inside, policy)).rejects.toThrow('--allow-host');
  }
  for (const bad of ['', 'http://a.test', '*.a.test', 'a,b', '10.0.0.0/8']) {
    expect(() => parseAllowedHost(bad)).toThrow('takes one name');
  }
});

test.each(['printer', 'nas.local', 'db.internal.', 'router.home.arpa'])(
  'behind a proxy, %s is private',
  (host) => {
    const url = parseUrl(`http://${host}/`);
    expect(() => checkBehindProxy(url, policyOf())).toThrow('private network');
    expect(() => checkBehindProxy(url, policyOf(host))).not.toThrow();
  },
);

test.each([
  ['file:///notes.txt', 'Only http and https'],
  ['data:text/plain,a', 'Only http and https'],
  ['ftp://a.test/', 'Only http and https'],
  ['a.test/page', 'such as https://a.test/page'],
  ['localhost:3000', 'not a valid URL'],
  ['http://', 'not a valid URL'],
  [`http://a.test/${'a'.repeat(20_000)}`, 'longer than'],
])('a bad URL is explained (%#)', (url, message) => expect(() => parseUrl(url)).toThrow(message));

describe('the choice of a proxy', () => {
  const chosen = (url, env, flag) => proxyFor(new URL(url), readProxies(flag, env))?.hostname;

  test('goes by flag, scheme, case and ALL_PROXY', () => {
    const env = { HTTP_PROXY: 'upper:1', http_proxy: 'lower:1', ALL_PROXY: 'socks5h://all:1' };
    expect(chosen('http://a.test', env)).toBe('lower');
    expect(chosen('https://a.test', env)).toBe('all');
    expect(chosen('https://a.test', { ...env, NO_PROXY: '*' }, 'http://flag:1')).toBe('flag');
    expect(() => readProxies(undefined, { ALL_PROXY: 'ftp://ann:secret@a' })).toThrow(
      /^ALL_PROXY(?!.*secret)/,
    );
  });

  test.each([
    ['*', 'a.test', true],
    ['b.test, a.test', 'www.a.test', true],
    ['.a.test', 'www.a.test', true],
    ['a.test', 'sofa.test', false],
    ['a.test:81', 'a.test', false],
    ['http://a.test:81', 'a.test:81', true],
    ['10.0.0.0/8', '10.1.2.3', true],
    ['10.0.0.0/8', '[::1]', false],
    ['::1', '[::1]', true],
  ])('NO_PROXY=%s and %s', (NO_PROXY, host, isDirect) => {
    expect(chosen(`http://${host}`, { HTTP_PROXY: 'proxy:1', NO_PROXY })).toBe(
      isDirect ? undefined : 'proxy',
    );
  });
});

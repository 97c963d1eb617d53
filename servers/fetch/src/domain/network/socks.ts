import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { unescape as decodePercents } from 'node:querystring';
import { bareHost, portOf } from './urls.ts';

/** A socket to `url` through a SOCKS5 proxy, which resolves the name. */
export async function socksTunnel(proxy: URL, url: URL, signal: AbortSignal): Promise<Socket> {
  const { SocksClient } = await import('./socks.lazy.ts');
  const address = { host: bareHost(proxy), port: Number(proxy.port || 1080) };
  const toProxy = connect({ ...address, signal }).on('error', () => {});
  await once(toProxy, 'connect');
  const { socket } = await SocksClient.createConnection({
    command: 'connect',
    existing_socket: toProxy,
    proxy: {
      ...address,
      type: 5,
      userId: decodePercents(proxy.username),
      password: decodePercents(proxy.password),
    },
    destination: { host: bareHost(url), port: portOf(url) },
  });
  return socket;
}

import type { LookupAddress } from 'node:dns';
import type { LookupFunction } from 'node:net';
import type { buildConnector as Connectors, Dispatcher } from 'undici';
import { type AddressPolicy, checkBehindProxy, checkedAddresses, type Resolver } from './addresses.ts';
import { requireListedDomain } from './allowed-hosts.ts';
import type { Certificates } from './certificates.ts';
import { proxyFor } from './no-proxy.ts';
import type { Proxies } from './proxies.ts';
import { socksTunnel } from './socks.ts';
import { basicAuthorization } from './urls.ts';

/** The caller's signal is the only clock. Some sites send more headers than Node's 16 KiB. */
const CLIENT = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 };

interface Parts {
  policy: AddressPolicy;
  proxies: Proxies;
  resolve: Resolver;
  certificates: Certificates;
}

/** A checked way to one URL. Nothing connects until `open`, and the caller destroys what that returns. */
export interface Route {
  proxy: URL | undefined;
  open(signal: AbortSignal): Promise<Dispatcher>;
}

/** The only place that opens sockets. */
export class Gate {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async route(url: URL): Promise<Route> {
    const { policy, proxies, resolve, certificates } = this.#parts;
    requireListedDomain(url, policy.domains ?? [], policy.allowed);
    const proxy = proxyFor(url, proxies);
    if (proxy) checkBehindProxy(url, policy);
    const addresses = proxy ? [] : await checkedAddresses(url, policy, resolve);

    const open = async (signal: AbortSignal): Promise<Dispatcher> => {
      const { buildConnector, Client, ProxyAgent } = await import('./undici.lazy.ts');
      const usesTls = url.protocol === 'https:' || proxy?.protocol === 'https:';
      const secureContext = usesTls ? await certificates.context() : undefined;
      signal.throwIfAborted();
      const socket = { secureContext, signal, timeout: 0 };
      if (!proxy) {
        const connect = { ...socket, lookup: answerWith(addresses), autoSelectFamily: true };
        return new Client(url.origin, { ...CLIENT, connect });
      }
      if (proxy.protocol === 'socks5:') {
        const httpSocket = await socksTunnel(proxy, url, signal);
        const connect: Connectors.connector = (options, done) =>
          usesTls
            ? buildConnector(socket)({ ...options, httpSocket }, done)
            : queueMicrotask(() => done(null, httpSocket));
        return new Client(url.origin, { ...CLIENT, connect });
      }
      return new ProxyAgent({
        ...CLIENT,
        uri: proxy.href,
        token: basicAuthorization(proxy),
        // Many proxies allow CONNECT only to port 443.
        proxyTunnel: false,
        proxyTls: socket,
        requestTls: socket,
      });
    };
    return { proxy, open };
  }
}

/** Stands in for DNS, so that a name cannot give one answer to the check and another to the socket. */
function answerWith(addresses: LookupAddress[]): LookupFunction {
  return (_name, _options, done) => setImmediate(done, null, addresses);
}

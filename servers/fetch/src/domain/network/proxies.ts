import { UsageError } from '@plumbline-mcp/kit';

export interface Proxies {
  http: URL | undefined;
  https: URL | undefined;
  /** The entries of NO_PROXY. */
  exceptions: string[];
}

/** The flag wins over all the variables, and a lower-case variable over its upper-case twin. */
export function readProxies(flag: string | undefined, env: Record<string, string | undefined>): Proxies {
  if (flag) {
    const proxy = parseProxy('--proxy-url', flag);
    return { http: proxy, https: proxy, exceptions: [] };
  }
  const read = (name: string) => (env[name.toLowerCase()] ?? env[name])?.trim();
  const proxyIn = (name: string): URL | undefined => {
    const text = read(name);
    return text ? parseProxy(name, text) : undefined;
  };
  return {
    http: proxyIn('HTTP_PROXY') ?? proxyIn('ALL_PROXY'),
    https: proxyIn('HTTPS_PROXY') ?? proxyIn('ALL_PROXY'),
    exceptions: read('NO_PROXY')?.match(/[^\s,]+/g) ?? [],
  };
}

function parseProxy(source: string, text: string): URL {
  const whole = text.includes('://') ? text.replace(/^socks(5h)?:/i, 'socks5:') : `http://${text}`;
  if (/^(https?|socks5):\/\/./i.test(whole) && URL.canParse(whole)) return new URL(whole);
  // The value is not quoted, since it may hold a password.
  throw new UsageError(`${source} must be an http, https or socks5 URL, such as http://127.0.0.1:8080.`);
}

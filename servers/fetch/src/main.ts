import { runServer, UsageError } from '@plumbline-mcp/kit';
import type { Dependencies } from './dependencies.ts';
import { DEFAULT_LIMITS, MAX_SECONDS } from './domain/limits.ts';
import { parseAllowedDomain, parseAllowedHost } from './domain/network/allowed-hosts.ts';
import { readProxies } from './domain/network/proxies.ts';
import { fetchServer } from './server.ts';

runServer({
  server: fetchServer,
  options: {
    'allow-host': {
      value: 'HOST',
      repeatable: true,
      description: 'Allow this name or address although it is private. HOST:PORT allows one port.',
    },
    'only-domain': {
      value: 'DOMAIN',
      repeatable: true,
      description: 'Fetch only from this domain and its subdomains, at every redirect too.',
    },
    'allow-private': { description: 'Allow every loopback, private and otherwise reserved address.' },
    'allow-private-ips': { description: "The official server's name for --allow-private." },
    'user-agent': { value: 'TEXT', description: 'The User-Agent to send, and to look up in robots.txt.' },
    'ignore-robots-txt': { description: 'Do not read robots.txt.' },
    'proxy-url': { value: 'URL', description: 'Send every request through this HTTP or SOCKS5 proxy.' },
    'max-bytes': {
      value: 'N',
      range: [1000, 100_000_000],
      description: `Most bytes of a body, before and after decompression (default ${DEFAULT_LIMITS.maxBytes}).`,
    },
    timeout: {
      value: 'SECONDS',
      range: [1, MAX_SECONDS],
      description: `Time for a download, with its redirects (default ${DEFAULT_LIMITS.downloadSeconds}).`,
    },
    'parse-timeout': {
      value: 'SECONDS',
      range: [1, MAX_SECONDS],
      description: `Time for converting a page (default ${DEFAULT_LIMITS.parseSeconds}).`,
    },
  },
  examples: ['--allow-host localhost:3000', '--proxy-url http://127.0.0.1:8080 --user-agent ShopBot/1.0'],
  open({ values, env }) {
    const userAgent = values['user-agent']?.trim() || undefined;
    if (userAgent && /[^\x20-\x7e]/.test(userAgent)) {
      throw new UsageError('--user-agent goes in a header, so it must be one line of ASCII.');
    }
    const settings = {
      policy: {
        allowPrivate: values['allow-private'] || values['allow-private-ips'],
        allowed: values['allow-host'].map(parseAllowedHost),
        domains: values['only-domain'].map(parseAllowedDomain),
      },
      proxies: readProxies(values['proxy-url'], env),
      trust: { file: env.SSL_CERT_FILE, directories: env.SSL_CERT_DIR, extraFile: env.NODE_EXTRA_CA_CERTS },
      userAgent,
      obeysRobots: !values['ignore-robots-txt'],
      limits: {
        maxBytes: values['max-bytes'] ?? DEFAULT_LIMITS.maxBytes,
        downloadSeconds: values.timeout ?? DEFAULT_LIMITS.downloadSeconds,
        parseSeconds: values['parse-timeout'] ?? DEFAULT_LIMITS.parseSeconds,
      },
      workerScript: new URL('./reading.worker.cjs', import.meta.url),
    };
    // Opened by the first call, so that start-up pays for none of it.
    let opened: Promise<Dependencies> | undefined;
    const open = async () => (await import('./dependencies.ts')).openDependencies(settings);
    return { dependenciesFor: () => (opened ??= open()) };
  },
});

import { isUtf8 } from 'node:buffer';
import { UserError } from '@plumbline-mcp/kit';
import type { CookieJar } from 'tough-cookie';
import { ACCEPT_ENCODING, type BodyOptions, readBody } from './body.ts';
import type { Gate, Route } from './gate.ts';
import { reasonOf } from './reasons.ts';
import { basicAuthorization, failure, parseUrl } from './urls.ts';

const MAX_REDIRECTS = 20;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface Download {
  /** Where the redirects ended. */
  url: URL;
  status: number;
  contentType: string;
  retryAfter: string;
  mayStore: boolean;
  body: Buffer<ArrayBuffer>;
  isCut: boolean;
}

interface Options extends BodyOptions {
  userAgent: string;
  /** The Accept header. Without it, any type. */
  accept?: string | undefined;
  cookie?: string | undefined;
  signal: AbortSignal;
  /** Throws to refuse a URL whose address has passed. */
  beforeHop?: (url: URL) => Promise<void>;
}

export class TooManyRedirects extends UserError {}

/** Follows redirects by hand, so that each hop passes the gate. */
export async function download(gate: Gate, requested: URL, options: Options): Promise<Download> {
  let url = requested;
  let mayStore = true;
  // Some sites redirect until a cookie comes back. The jar lasts for this download only.
  let jar: CookieJar | undefined;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    let route: Route | undefined;
    try {
      route = await gate.route(url);
      await options.beforeHop?.(url);
      const hop = await getAlone(route, url, {
        ...options,
        cookie: jar?.getCookieStringSync(url.href) || undefined,
      });
      mayStore &&= hop.mayStore;
      if (!('location' in hop)) return { ...hop, mayStore };
      for (const cookie of hop.cookies) {
        jar ??= new (await import('./cookies.lazy.ts')).CookieJar();
        jar.setCookieSync(cookie, url.href, { ignoreError: true });
      }
      url = redirectTarget(url, hop.location);
    } catch (error) {
      options.signal.throwIfAborted();
      throw failure(requested, reasonOf(error, route?.proxy), url);
    }
  }
  const reason = `more than ${MAX_REDIRECTS} redirects. The site may need a login or scripts.`;
  throw new TooManyRedirects(failure(requested, reason).message);
}

type Hop = Download | { location: string; cookies: string[]; mayStore: boolean };

/** A socket never stops listening to its signal, so each hop gets one that ends with it. */
function getAlone(route: Route, url: URL, options: Options): Promise<Hop> {
  const { signal } = options;
  const own = new AbortController();
  const abort = (): void => own.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener('abort', abort);
  return get(route, url, { ...options, signal: own.signal }).finally(() =>
    signal.removeEventListener('abort', abort),
  );
}

async function get(route: Route, url: URL, options: Options): Promise<Hop> {
  const { signal, userAgent, accept = '*/*', cookie } = options;
  const authorization = basicAuthorization(url);
  const dispatcher = await route.open(signal);
  const close = (): void => void dispatcher.destroy().catch(() => {});
  signal.addEventListener('abort', close);
  try {
    const response = await dispatcher.request({
      method: 'GET',
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { 'user-agent': userAgent, accept, 'accept-encoding': ACCEPT_ENCODING, authorization, cookie },
      signal,
    });
    // Closing the connection fails a body that was left unread.
    response.body.on('error', () => {});
    const values = (name: string): string[] => [response.headers[name] ?? []].flat();
    const status = response.statusCode;
    const mayStore = !/\bno-store\b/i.test(values('cache-control').join());
    const [location] = values('location');
    if (REDIRECTS.has(status) && location) return { location, cookies: values('set-cookie'), mayStore };
    return {
      url,
      status,
      mayStore,
      contentType: values('content-type').at(-1) ?? '',
      retryAfter: values('retry-after').join(),
      ...(await readBody(response.body, values('content-encoding').join(), options)),
    };
  } finally {
    close();
  }
}

function redirectTarget(from: URL, location: string): URL {
  // Headers are read as Latin-1, but servers write paths into them as UTF-8.
  const bytes = Buffer.from(location, 'latin1');
  try {
    const target = parseUrl(isUtf8(bytes) ? bytes.toString() : location, from);
    const keepsLogin = target.origin === from.origin && !target.username;
    return keepsLogin ? Object.assign(target, { username: from.username, password: from.password }) : target;
  } catch (error) {
    throw new UserError(`its redirect cannot be followed. ${reasonOf(error, undefined)}`);
  }
}

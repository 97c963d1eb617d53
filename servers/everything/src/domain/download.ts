import { errorCode, excerpt, UsageError, UserError } from '@plumbline-mcp/kit';

const MAX_REDIRECTS = 5;

export interface DownloadLimits {
  /** Each also allows its subdomains. Empty means no network at all. */
  domains: string[];
  maxBytes: number;
  timeoutMs: number;
}

/** Reads a comma-separated list into host names as URLs spell them. */
export function parseDomains(list: string): string[] {
  const entries = list.split(',').map((entry) => entry.trim());
  return entries.filter(Boolean).map((entry) => {
    const url = URL.parse(`http://${entry}/`);
    if (url?.href === `http://${url?.hostname}/` && !/\*|^\.|:\d+$/.test(entry)) return url.hostname;
    throw new UsageError(
      `"${excerpt(entry)}" is not a domain; write it like example.com, which also allows its subdomains.`,
    );
  });
}

/** The bytes of a `data:` URI, or of a URL on a listed domain. */
export async function download(
  address: string,
  limits: DownloadLimits,
  cancelled: AbortSignal,
): Promise<Buffer> {
  const timeout = AbortSignal.timeout(limits.timeoutMs);
  try {
    const response = await follow(address, limits.domains, AbortSignal.any([cancelled, timeout]));
    return await readWithin(response, limits.maxBytes);
  } catch (error) {
    if (error instanceof UserError || cancelled.aborted) throw error;
    if (timeout.aborted) {
      throw new UserError(`The download took over ${limits.timeoutMs} ms. Raise GZIP_MAX_FETCH_TIME_MILLIS.`);
    }
    const reason = errorCode((error as Error).cause) ?? 'it is malformed or the transfer broke';
    throw new UserError(`Cannot read ${excerpt(address)}: ${reason}. Check the address.`);
  }
}

/** Redirects are followed by hand, so that every hop meets the list. */
async function follow(address: string, domains: string[], signal: AbortSignal): Promise<Response> {
  let url = URL.parse(address);
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const response = await fetch(admit(url, domains), { redirect: 'manual', signal });
    if (response.ok) return response;
    await response.body?.cancel();
    const location = response.headers.get('location');
    if (response.status >= 400 || location === null) {
      throw new UserError(
        `${excerpt(response.url)} answered with status ${response.status}. Check the address.`,
      );
    }
    url = URL.parse(location, response.url);
  }
  throw new UserError(
    `${excerpt(address)} redirects more than ${MAX_REDIRECTS} times. Give the final address.`,
  );
}

function admit(url: URL | null, domains: string[]): URL {
  if (url?.protocol === 'data:') return url;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new UserError('data must be a data:, http: or https: URL, such as data:text/plain,hello.');
  }
  const { hostname } = url;
  if (domains.some((domain) => hostname === domain || hostname.endsWith(`.${domain}`))) return url;
  throw new UserError(
    `Domain ${excerpt(hostname)} is not in the allowed domains list. Send a data: URI, or ask the user to add it to GZIP_ALLOWED_DOMAINS.`,
  );
}

async function readWithin(response: Response, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new UserError(
        `The file is over ${maxBytes} bytes. Use a smaller one, or raise GZIP_MAX_FETCH_SIZE.`,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

import { documentContainerOf } from '@plumbline-mcp/documents';
import { type CallContext, excerpt, UserError } from '@plumbline-mcp/kit';
import { LRUCache } from 'lru-cache';
import pLimit, { type LimitFunction } from 'p-limit';
import { type Limits, withinTime } from './limits.ts';
import { type Download, download } from './network/download.ts';
import type { Gate } from './network/gate.ts';
import type { Robots } from './network/robots.ts';
import { failure, fragmentOf, shown } from './network/urls.ts';
import type { Content, Part, View } from './reading/content.ts';
import type { Workers } from './workers.ts';

/** Sites have rules for these very strings. */
const USER_AGENTS = {
  model: 'ModelContextProtocol/1.0 (Autonomous; +https://github.com/modelcontextprotocol/servers)',
  user: 'ModelContextProtocol/1.0 (User-Specified; +https://github.com/modelcontextprotocol/servers)',
};

const CACHE = { pages: 100, minBytes: 64_000_000, ms: 5 * 60_000 };
const MAX_DOWNLOADS = { fromOneHost: 16, inAll: 48 };
/** HTML gets no preference of its own, or an API that can render itself as a page would do that. */
const PREFER_MARKDOWN = 'text/markdown, */*;q=0.9';
const ERROR_EXCERPT = 1000;

export interface PageRequest {
  url: URL;
  askedBy: keyof typeof USER_AGENTS;
  view: View;
  encoding?: string | undefined;
  links?: boolean;
  part?: Part;
  /** Whether an earlier download will do. */
  reuse: boolean;
}

export type Page = Content & { requestedUrl: string; finalUrl: string; contentType: string };
export type TextPage = Extract<Page, { kind: 'text' }>;

type Call = Pick<CallContext, 'signal' | 'progress' | 'host'>;

interface Parts {
  gate: Gate;
  workers: Workers;
  robots: Robots | undefined;
  userAgent: string | undefined;
  limits: Limits;
}

/** Downloads and reads pages, and remembers them for the calls that continue them. */
export class Pages {
  readonly #parts: Parts;
  readonly #downloads = pLimit(MAX_DOWNLOADS.inAll);
  readonly #downloadsByHost = new Map<string, LimitFunction>();
  readonly #cache: LRUCache<string, TextPage>;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#cache = new LRUCache({
      max: CACHE.pages,
      ttl: CACHE.ms,
      maxSize: Math.max(CACHE.minBytes, 4 * parts.limits.maxBytes),
      sizeCalculation: (page, key) => 2 * (page.text.length + key.length),
    });
  }

  async open(request: PageRequest, call: Call): Promise<Page> {
    const { url, askedBy, view, encoding, links = true, part, reuse } = request;
    const requestedUrl = shown(url);
    // With askedBy in the key, the user's own fetch does not take the model past robots.txt.
    const key = JSON.stringify([url.href.split('#')[0], askedBy, view, encoding, links, part]);
    const cached = reuse ? this.#cache.get(key) : undefined;
    if (cached) return { ...cached, requestedUrl, start: undefined };
    this.#cache.delete(key);

    await this.#parts.workers.prepare();
    const response = await this.#download(request, call);
    if (response.status >= 300) throw await this.#statusError(request, response, call);
    const content = await this.#read(request, response, call).catch((error) => {
      throw error instanceof UserError ? failure(url, error.message, response.url) : error;
    });
    if (response.isCut) {
      content.notes.unshift(
        `Partial download: only the first ${this.#parts.limits.maxBytes} bytes were read (--max-bytes).`,
      );
    }
    const page = {
      ...content,
      requestedUrl,
      finalUrl: shown(response.url),
      contentType: response.contentType,
    };
    if (page.kind === 'text' && response.mayStore) this.#cache.set(key, page);
    return page;
  }

  #download({ url, askedBy, view }: PageRequest, call: Call): Promise<Download> {
    const { gate, robots, limits, userAgent = USER_AGENTS[askedBy] } = this.#parts;
    const seconds = limits.downloadSeconds;
    const overdue = failure(url, `timed out after ${seconds} s (--timeout). Try again later.`).message;
    return withinTime({ seconds, overdue, outer: call.signal }, (signal) =>
      this.#inTurn(url.host, () => {
        signal.throwIfAborted();
        return download(gate, url, {
          userAgent,
          accept: view === 'raw' ? undefined : PREFER_MARKDOWN,
          signal,
          maxBytes: limits.maxBytes,
          beforeHop: async (hop) => (askedBy === 'model' ? robots?.check(hop, userAgent, signal) : undefined),
          onProgress: (bytes) => call.progress(bytes, undefined, 'bytes downloaded'),
        });
      }),
    );
  }

  /** A download waits for its own host first, so that a slow host cannot take every place. */
  async #inTurn(host: string, work: () => Promise<Download>): Promise<Download> {
    const limit = this.#downloadsByHost.get(host) ?? pLimit(MAX_DOWNLOADS.fromOneHost);
    this.#downloadsByHost.set(host, limit);
    try {
      return await limit(() => this.#downloads(work));
    } finally {
      setImmediate(() => limit.activeCount + limit.pendingCount === 0 && this.#downloadsByHost.delete(host));
    }
  }

  #read(
    { url: requested, view, encoding, links, part }: PageRequest,
    response: Download,
    call: Call,
  ): Promise<Content> {
    const { body, contentType, isCut, url } = response;
    const { workers, limits } = this.#parts;
    // A long document gives up early enough to hand back the part that it has read.
    const stopAt = Date.now() + limits.parseSeconds * 700;
    // A browser keeps the fragment across a redirect, unless that has its own.
    const fragment = fragmentOf(url) ?? fragmentOf(requested);
    // Base64 takes four bytes for three, and the rest of the result a little more.
    const maxImageBytes = call.host?.maxBytes && call.host.maxBytes * 0.74;
    const source = {
      body,
      contentType,
      isCut,
      url: shown(url),
      view,
      encoding,
      stopAt,
      links,
      part,
      fragment,
      maxImageBytes,
    };
    const mayInflate = part?.member !== undefined || documentContainerOf(body, '.pdf') !== undefined;
    return workers.run('read', source, { signal: call.signal, transfer: [body.buffer], mayInflate });
  }

  async #statusError(request: PageRequest, response: Download, call: Call): Promise<UserError> {
    const lines = [`Failed to fetch ${excerpt(shown(request.url), 2000)} - status code ${response.status}`];
    if (response.url.href !== request.url.href)
      lines.push(`Final URL: ${excerpt(shown(response.url), 2000)}`);
    if (response.retryAfter) lines.push(`Retry-After: ${excerpt(response.retryAfter)}`);
    // The status is the news, so a body that cannot be read is only left out.
    const content = await this.#read({ ...request, part: {} }, response, call).catch(() => undefined);
    if (content?.kind === 'text' && content.text.trim()) {
      lines.push('', 'The response begins:', excerpt(content.text, ERROR_EXCERPT));
    }
    return new UserError(lines.join('\n'));
  }
}

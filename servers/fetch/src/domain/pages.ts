import { type CallContext, excerpt, UserError } from '@plumbline-mcp/kit';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { type Limits, withinTime } from './limits.ts';
import { type Download, download } from './network/download.ts';
import type { Gate } from './network/gate.ts';
import type { Robots } from './network/robots.ts';
import { failure, shown } from './network/urls.ts';
import type { Content, View } from './reading/content.ts';
import type { Workers } from './workers.ts';

/** Sites have rules for these very strings. */
const USER_AGENTS = {
  model: 'ModelContextProtocol/1.0 (Autonomous; +https://github.com/modelcontextprotocol/servers)',
  user: 'ModelContextProtocol/1.0 (User-Specified; +https://github.com/modelcontextprotocol/servers)',
};

const CACHE = { pages: 100, minBytes: 64_000_000, ms: 5 * 60_000 };
const MAX_DOWNLOADS = 16;
const ERROR_EXCERPT = 1000;

export interface PageRequest {
  url: URL;
  askedBy: keyof typeof USER_AGENTS;
  view: View;
  encoding?: string | undefined;
  /** Whether an earlier download will do. */
  reuse: boolean;
}

export type Page = Content & { requestedUrl: string; finalUrl: string; contentType: string };
export type TextPage = Extract<Page, { kind: 'text' }>;

type Call = Pick<CallContext, 'signal' | 'progress'>;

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
  readonly #downloads = pLimit(MAX_DOWNLOADS);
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
    const { url, askedBy, view, encoding, reuse } = request;
    const requestedUrl = shown(url);
    // With askedBy in the key, the user's own fetch does not take the model past robots.txt.
    const key = JSON.stringify([url.href.split('#')[0], askedBy, view, encoding]);
    const cached = reuse ? this.#cache.get(key) : undefined;
    if (cached) return { ...cached, requestedUrl };
    this.#cache.delete(key);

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

  #download({ url, askedBy }: PageRequest, call: Call): Promise<Download> {
    const { gate, robots, limits, userAgent = USER_AGENTS[askedBy] } = this.#parts;
    const seconds = limits.downloadSeconds;
    const overdue = failure(url, `timed out after ${seconds} s (--timeout). Try again later.`).message;
    return withinTime({ seconds, overdue, outer: call.signal }, (signal) =>
      this.#downloads(() => {
        signal.throwIfAborted();
        return download(gate, url, {
          userAgent,
          signal,
          maxBytes: limits.maxBytes,
          beforeHop: async (hop) => (askedBy === 'model' ? robots?.check(hop, userAgent, signal) : undefined),
          onProgress: (bytes) => call.progress(bytes, undefined, 'bytes downloaded'),
        });
      }),
    );
  }

  #read({ view, encoding }: PageRequest, response: Download, call: Call): Promise<Content> {
    const { body, contentType, isCut, url } = response;
    const { workers, limits } = this.#parts;
    // A long document gives up early enough to hand back the part that it has read.
    const stopAt = Date.now() + limits.parseSeconds * 700;
    const source = { body, contentType, isCut, url: shown(url), view, encoding, stopAt };
    const mayInflate = body.subarray(0, 1024).includes('%PDF-');
    return workers.run('read', source, { signal: call.signal, transfer: [body.buffer], mayInflate });
  }

  async #statusError(request: PageRequest, response: Download, call: Call): Promise<UserError> {
    const lines = [`Failed to fetch ${excerpt(shown(request.url), 2000)} - status code ${response.status}`];
    if (response.url.href !== request.url.href)
      lines.push(`Final URL: ${excerpt(shown(response.url), 2000)}`);
    if (response.retryAfter) lines.push(`Retry-After: ${excerpt(response.retryAfter)}`);
    // The status is the news, so a body that cannot be read is only left out.
    const content = await this.#read(request, response, call).catch(() => undefined);
    if (content?.kind === 'text' && content.text.trim()) {
      lines.push('', 'The response begins:', excerpt(content.text, ERROR_EXCERPT));
    }
    return new UserError(lines.join('\n'));
  }
}

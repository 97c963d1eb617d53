import { excerpt, UserError } from '@plumbline-mcp/kit';
import { LRUCache } from 'lru-cache';
import type { Workers } from '../workers.ts';
import { download, TooManyRedirects } from './download.ts';
import type { Gate } from './gate.ts';
import { shown } from './urls.ts';

/** RFC 9309 asks a crawler to read at least 500 KiB. */
const MAX_BYTES = 512 * 1024;
const CACHE = { max: 500, maxSize: 4_000_000, ttl: 10 * 60_000 };

const ADVICE =
  'Tell the user, who can fetch the page with the fetch prompt, or start this server with --ignore-robots-txt.';

/** Each site's robots.txt, as RFC 9309 has it fetched and obeyed. */
export class Robots {
  readonly #gate: Gate;
  readonly #workers: Workers;
  readonly #cache = new LRUCache<string, string>({ ...CACHE, sizeCalculation: (text) => text.length + 1 });

  constructor(gate: Gate, workers: Workers) {
    this.#gate = gate;
    this.#workers = workers;
  }

  async check(url: URL, userAgent: string, signal: AbortSignal): Promise<void> {
    if (url.pathname === '/robots.txt') return;
    const file = new URL('/robots.txt', url);
    const text = this.#cache.get(file.href) ?? (await this.#download(file, userAgent, signal));
    if (text === '') return;
    const path = url.pathname + url.search;
    const rule = await this.#workers.run('forbiddingRule', { text, path, userAgent }, { signal });
    if (rule === undefined) return;
    const lines = [
      `the site's robots.txt (${shown(file)}) does not allow autonomous fetching of this page.`,
      `<useragent>${userAgent}</useragent>`,
      `<url>${excerpt(shown(url), 2000)}</url>`,
      `<robots>\n${excerpt(rule)}\n</robots>`,
      ADVICE,
    ];
    throw new UserError(lines.join('\n'));
  }

  /** Empty where the site has no rules. */
  async #download(file: URL, userAgent: string, signal: AbortSignal): Promise<string> {
    const options = { userAgent, signal, maxBytes: MAX_BYTES };
    const response = await download(this.#gate, file, options).catch((error) => {
      if (error instanceof TooManyRedirects) return undefined;
      if (!(error instanceof UserError)) throw error;
      throw new UserError(`robots.txt is unreachable, so nothing on the site is fetched. ${error.message}`);
    });
    if (!response) return '';
    const { status, body, isCut, mayStore } = response;
    if (status >= 500) {
      throw new UserError(
        `robots.txt is unavailable (${shown(file)} answered status ${status}), which forbids the whole site for now. ` +
          `Try again later. ${ADVICE}`,
      );
    }
    // Half a rule would mean something else than the whole.
    const lines = isCut ? body.subarray(0, Math.max(body.lastIndexOf('\n'), body.lastIndexOf('\r'))) : body;
    const isUtf16 = body[0] === 0xff && body[1] === 0xfe;
    const text = status < 300 ? lines.toString(isUtf16 ? 'utf16le' : 'utf8') : '';
    if (mayStore) this.#cache.set(file.href, text);
    return text;
  }
}

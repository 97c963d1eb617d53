import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { localhostAllowedHostnames } from '@modelcontextprotocol/server';
import type { HttpSettings } from '../launch/http-settings.ts';
import { isListenRequest } from '../resources/listen.ts';
import type { Service } from '../service.ts';
import { isRecord } from '../tools/repair.ts';
import { type Exchange, pathOf, readBody } from '../transports/http-exchange.ts';
import { type Authenticator, bearerTokenOf, type Identity, OPEN_TO_ALL } from './authenticator.ts';
import { Limiter } from './limiter.ts';
import { checkOrigin } from './origins.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

type Admission = { exchange: Exchange } | { answer: Response };

/** A body may be a batch. */
const requestsIn = (body: unknown): Record<string, unknown>[] =>
  [body]
    .flat()
    .filter(isRecord)
    .filter((message) => 'method' in message && 'id' in message);

/** What every HTTP request passes: its origin, who it is from, that caller's limits, and its scope. */
export class Gate<Dependencies> {
  readonly #service: Service<Dependencies>;
  readonly #settings: HttpSettings;
  readonly #authenticator: Authenticator;
  readonly #limiter: Limiter;
  readonly #names: string[];

  /** `url` is where the server listens. What a way of authenticating needs is loaded only if it is chosen. */
  static async open<Dependencies>(service: Service<Dependencies>, settings: HttpSettings, url: string) {
    const { oauth, sharedToken, publicUrl = url } = settings;
    let authenticator = OPEN_TO_ALL;
    if (oauth) authenticator = (await import('./oauth.ts')).oauthAuthenticator(oauth, publicUrl, service);
    if (sharedToken)
      authenticator = (await import('./shared-token.ts')).sharedTokenAuthenticator(sharedToken);
    return new Gate(service, settings, authenticator, new URL(url).hostname);
  }

  private constructor(
    service: Service<Dependencies>,
    settings: HttpSettings,
    authenticator: Authenticator,
    host: string,
  ) {
    this.#service = service;
    this.#settings = settings;
    this.#authenticator = authenticator;
    this.#limiter = new Limiter(settings);
    this.#names = [...localhostAllowedHostnames(), host, ...settings.publicNames];
  }

  checkOrigin(request: Request, { outgoing }: HttpBindings): Response | undefined {
    return checkOrigin(request, outgoing, this.#names, this.#settings.corsOrigins);
  }

  /** The body is read only for a caller who is known and within its rate. */
  async admit(request: Request, { incoming, outgoing }: HttpBindings): Promise<Admission> {
    const path = pathOf(incoming);
    const document = this.#authenticator.publicDocument?.(path);
    if (document) return { answer: document };

    const verdict = await this.#authenticator.authenticate(bearerTokenOf(incoming.headers.authorization));
    const subject = 'identity' in verdict ? verdict.identity.subject : undefined;
    const caller = subject === undefined ? `address ${this.#addressOf(incoming)}` : `subject ${subject}`;
    // Before the verdict is told, so that guessing a shared token is held to the rate too.
    const overRate = this.#limiter.countRequest(caller);
    if (overRate) return { answer: overRate };
    if ('refused' in verdict) return { answer: verdict.refused };

    const exchange: Exchange = {
      request,
      path,
      outgoing,
      subject,
      onEnd: (callback) => (outgoing.closed ? callback() : outgoing.once('close', callback)),
      ...(await readBody(incoming, this.#settings.maxBodyBytes)),
    };
    const refused =
      this.#checkScope(exchange, verdict.identity) ?? this.#hold(exchange, caller, verdict.identity);
    return refused ? { answer: refused } : { exchange };
  }

  #checkScope({ body, subject }: Exchange, { refuseWriting }: Identity): Response | undefined {
    if (!refuseWriting) return undefined;
    for (const { method, params } of requestsIn(body)) {
      const name = method === 'tools/call' && isRecord(params) ? params.name : undefined;
      const tool = typeof name === 'string' ? this.#service.toolbox.find(name) : undefined;
      if (!tool || tool.annotations.readOnlyHint) continue;
      this.#service.calls.report({
        method: 'tools/call',
        name: tool.name,
        subject,
        outcome: 'forbidden',
        ms: 0,
      });
      return refuseWriting(body);
    }
    return undefined;
  }

  /** Notifications and answers take no place: a caller at its limit must still be able to cancel or to reply. */
  #hold(exchange: Exchange, caller: string, { expiresAt }: Identity): Response | undefined {
    const { request, body, outgoing, onEnd } = exchange;
    if (request.method === 'GET' || isListenRequest(body)) {
      // A stream must not outlive the token that opened it.
      const timer =
        expiresAt && setTimeout(() => outgoing.destroy(), Math.min(expiresAt - Date.now(), LONGEST_TIMER_MS));
      if (timer) onEnd(() => clearTimeout(timer));
      return this.#limiter.hold(caller, 'streams', exchange);
    }
    for (const _ of requestsIn(body)) {
      const refused = this.#limiter.hold(caller, 'calls', exchange);
      if (refused) return refused;
    }
    return undefined;
  }

  #addressOf({ headers, socket }: IncomingMessage): string | undefined {
    // Only the last entry was written by our proxy. The caller can put anything before it.
    const forwarded = this.#settings.trustsProxy
      ? String(headers['x-forwarded-for'] ?? '')
          .split(',')
          .at(-1)
      : '';
    return forwarded?.trim() || socket.remoteAddress;
  }
}

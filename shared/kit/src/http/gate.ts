import type { IncomingMessage, ServerResponse } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { isRecord } from '../common/json.ts';
import type { Exchange, Service } from '../protocol/extension.ts';
import { isListenRequest } from '../protocol/sdk-workarounds.ts';
import { type Authenticator, type Identity, sharedTokenAuthenticator } from './auth/authenticator.ts';
import { createBacklog } from './backlog.ts';
import { readBody } from './body.ts';
import { pathOf } from './exchange.ts';
import { createLimiter } from './limiter.ts';
import type { HttpSettings } from './settings.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The request with its body, if that was read, and the response if it goes no further. */
type Admission = { exchange: Exchange; answer?: undefined } | { exchange?: Exchange; answer: Response };

/** A body may be a batch. */
const requestsIn = (body: unknown) => [body].flat().filter(isRequest);
const isRequest = (one: unknown): one is Record<string, unknown> =>
  isRecord(one) && 'method' in one && 'id' in one;

/** Checks who a request is from, that caller's limits, and its scope. `url` is where the server listens. */
export async function createGate<D>(service: Service<D>, settings: HttpSettings, url: string) {
  const { oauth, sharedToken, publicUrl = url } = settings;
  const limiter = createLimiter(settings);
  const backlog = createBacklog(settings.stallSeconds);
  let authenticator: Authenticator = { authenticate: () => ({}) };
  if (oauth) authenticator = (await import('./auth/oauth.ts')).oauthAuthenticator(oauth, publicUrl, service);
  if (sharedToken) authenticator = sharedTokenAuthenticator(sharedToken);

  function addressOf({ headers, socket }: IncomingMessage): string | undefined {
    // Only the last entry was written by our proxy. The caller can put anything before it.
    const forwarded = String(headers['x-forwarded-for'] ?? '').split(',');
    return (settings.trustsProxy && forwarded.at(-1)?.trim()) || socket.remoteAddress;
  }

  const toolOf = ({ method, params }: Record<string, unknown>) =>
    method === 'tools/call' && isRecord(params) ? service.toolbox.find(params.name as string) : undefined;

  /** Never the client's own text, so that there are few kinds. */
  const kindOf = (call: Record<string, unknown>): string =>
    toolOf(call)?.name ?? (call.method === 'resources/read' ? 'a resource' : 'anything else');

  function checkScope({ body, subject }: Exchange, { refuseWriting }: Identity): Response | undefined {
    for (const tool of refuseWriting ? requestsIn(body).map(toolOf) : []) {
      if (!tool || tool.annotations.readOnlyHint) continue;
      service.calls.report({ method: 'tools/call', name: tool.name, subject, outcome: 'forbidden', ms: 0 });
      return refuseWriting?.();
    }
    return undefined;
  }

  /** Notifications and responses do not count toward `--max-concurrent`, so a caller can always cancel or reply. */
  async function checkConcurrency(exchange: Exchange, caller: string, { expiresAt }: Identity) {
    const { request, body, outgoing, onEnd } = exchange;
    const isStream = request.method === 'GET' || isListenRequest(body);
    if (!isStream) {
      const calls = requestsIn(body);
      if (!calls[0]) return undefined;
      const refused = limiter.acquire(caller, 'calls', calls.length, onEnd);
      return refused ?? backlog.admitCall(caller, outgoing, kindOf(calls[0]));
    }
    // A stream must not outlive the token that opened it.
    const timer =
      expiresAt && setTimeout(() => outgoing.destroy(), Math.min(expiresAt - Date.now(), LONGEST_TIMER_MS));
    if (timer) onEnd(() => clearTimeout(timer));
    return limiter.acquire(caller, 'streams', 1, onEnd);
  }

  /** A large body counts as an upload from before it is read until it is whole. */
  async function readWithinLimits(incoming: IncomingMessage, outgoing: ServerResponse, caller: string) {
    let release = (): void => {};
    const admitLarge = async (bytes: number) =>
      limiter.acquire(caller, 'uploads', 1, (callback) => (release = callback)) ??
      backlog.admitUpload(caller, outgoing, bytes);
    return readBody(incoming, { maxBytes: settings.maxBodyBytes, admitLarge }).finally(() => release());
  }

  // The whole body is read only for a caller who is authenticated and within its limits.
  return async (request: Request, { incoming, outgoing }: HttpBindings): Promise<Admission> => {
    const path = pathOf(incoming);
    const document = authenticator.publicDocument?.(path);
    if (document) return { answer: await document };

    const token = /^Bearer +(.+)$/i.exec(incoming.headers.authorization ?? '')?.[1];
    const identity = await authenticator.authenticate(token);
    const { subject } = identity;
    const caller = subject === undefined ? `address ${addressOf(incoming)}` : `subject ${subject}`;
    // The rate comes first, so that guessing a shared token is limited too.
    const refused = limiter.countRequest(caller) ?? identity.refused;
    if (refused) return { answer: refused };

    const onEnd = (callback: () => void) => (outgoing.closed ? callback() : outgoing.once('close', callback));
    const body = await readWithinLimits(incoming, outgoing, caller);
    const exchange: Exchange = { request, path, outgoing, subject, onEnd, ...body };
    const answer = checkScope(exchange, identity) ?? (await checkConcurrency(exchange, caller, identity));
    return { exchange, answer };
  };
}

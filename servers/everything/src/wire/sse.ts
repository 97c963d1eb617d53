import { PassThrough } from 'node:stream';
import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import { type Exchange, refusal, type Service, serveStreams } from '@plumbline-mcp/kit/extend';
import type { Dependencies } from '../dependencies.ts';
import { tapLines } from './lines.ts';
import { asEvent, EVENT_STREAM_HEADERS } from './outlet.ts';
import type { Wire } from './tap.ts';

const KEEP_ALIVE_MS = 15_000;
const { InvalidRequest, InternalError } = ProtocolErrorCode;

export const sseSessionIdOf = ({ request }: Exchange): string =>
  new URL(request.url).searchParams.get('sessionId') ?? '';

/** The HTTP+SSE transport of 2024-11-05. It is stdio in disguise: posts come in as lines, and lines go out as events. */
export class SseSessions {
  readonly #sessions = new Map<string, { posts: PassThrough; subject: string | undefined; end(): void }>();
  readonly #wire: Wire;
  readonly #maxSessions: number;

  constructor(wire: Wire, maxSessions: number) {
    this.#wire = wire;
    this.#maxSessions = maxSessions;
  }

  /** `GET /sse`. Returns a refusal, or else writes the stream itself. */
  open(
    { request, outgoing, subject, onEnd }: Exchange,
    service: Service<Dependencies>,
  ): Response | undefined {
    if (request.method !== 'GET')
      return refusal(405, InvalidRequest, 'Open /sse with GET.', { allow: 'GET' });
    if (this.#sessions.size >= this.#maxSessions) {
      const message = `All ${this.#maxSessions} streams are in use. Close one, or raise --max-sessions.`;
      return refusal(503, InternalError, message, { 'retry-after': '5' });
    }
    const id = crypto.randomUUID();
    const posts = new PassThrough();
    const framing = { frame: asEvent, drop: () => outgoing.destroy() };
    const streams = tapLines(
      this.#wire,
      { transport: 'sse', id },
      { input: posts, output: outgoing },
      framing,
    );
    const serving = serveStreams(service, streams, id, subject);
    const end = (): void => {
      this.#sessions.delete(id);
      outgoing.end();
    };
    this.#sessions.set(id, { posts, subject, end });
    outgoing
      .writeHead(200, EVENT_STREAM_HEADERS)
      .write(`event: endpoint\ndata: /message?sessionId=${id}\n\n`);
    // A comment must not land between the pieces of a split reply.
    const isWhole = () => !this.#wire.taps.some((tap) => tap.splitsMessages?.());
    const keepAlive = setInterval(() => isWhole() && outgoing.write(':\n\n'), KEEP_ALIVE_MS);
    onEnd(() => {
      clearInterval(keepAlive);
      this.#sessions.delete(id);
      streams.output.destroy(new Error('The client has gone'));
      void serving.close();
    });
    return undefined;
  }

  /** `POST /message` */
  post(exchange: Exchange): Response {
    const { request, body, unusable } = exchange;
    if (request.method !== 'POST') return refusal(405, InvalidRequest, 'Use POST.', { allow: 'POST' });
    const session = this.#sessions.get(sseSessionIdOf(exchange));
    if (!session || session.subject !== exchange.subject)
      return refusal(404, InvalidRequest, 'Session not found: its stream has ended. Open /sse again.');
    if (unusable) return unusable.refusal;
    session.posts.write(`${JSON.stringify(body)}\n`);
    return new Response('Accepted', { status: 202 });
  }

  end(exchange: Exchange): void {
    this.#sessions.get(sseSessionIdOf(exchange))?.end();
  }
}

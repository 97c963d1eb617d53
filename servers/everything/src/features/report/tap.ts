import { type Log, logFault, prettyJson } from '@plumbline-mcp/kit';
import { tryParse } from '../../domain/messages.ts';
import { sseSessionIdOf } from '../../wire/sse.ts';
import type { Tap } from '../../wire/tap.ts';
import type { Conversations } from './conversations.ts';
import type { Report } from './format.ts';
import { overhear } from './overhear.ts';
import type { Recorder } from './recorder.ts';

/** Watching must never be what breaks a conversation, whatever a client sends. */
export function safely(log: Log, watch: () => void): void {
  try {
    watch();
  } catch (error) {
    logFault(log, error);
  }
}

/** Tells the conversations and the recording of all that passes. */
export function reportTap(
  conversations: Conversations,
  report: () => Report,
  recorder: Recorder | undefined,
  log: Log,
): Tap {
  let exchanges = 0;
  const record = (origin: Parameters<Recorder['text']>[0], text: string, message: unknown) =>
    message === undefined ? recorder?.text(origin, text) : recorder?.message(origin, message);
  return {
    routes: {
      async '/report'({ headers }) {
        const [type, body] = headers.get('accept')?.includes('text/html')
          ? ['text/html; charset=utf-8', (await import('./page.ts')).reportPage(report())]
          : ['application/json', prettyJson(report())];
        return new Response(body, { headers: { 'content-type': type, vary: 'accept' } });
      },
    },
    onSessionEnd: (id) => conversations.sessionEnded(id),

    onLines(lines) {
      const conversation = conversations.start(lines.transport, lines.id);
      lines.client = conversation;
      const hear = (from: 'client' | 'server', text: string, message: unknown) =>
        safely(log, () => {
          conversation[from === 'client' ? 'fromClient' : 'fromServer'](message);
          record({ from, client: conversation.number }, text, message);
        });
      return {
        fromClient: (text, message) => hear('client', text, message),
        fromServer: (text) => hear('server', text, tryParse(text)),
        onOversized: (head) => recorder?.text({ from: 'client', client: conversation.number }, `${head}…`),
      };
    },

    onHttp(call) {
      const { exchange, request } = call;
      const { path, body, unusable, outgoing } = exchange;
      const { method, url, headers } = outgoing.req;
      const conversation =
        path === '/mcp'
          ? conversations.ofHttp(outgoing.req, request)
          : conversations.ofSession(sseSessionIdOf(exchange));
      call.client = conversation;
      const fromClient = { from: 'client', client: conversation?.number, exchange: ++exchanges } as const;
      const fromServer = { ...fromClient, from: 'server' } as const;
      safely(log, () => {
        recorder?.http(fromClient, { method, url, headers });
        if (unusable?.bytes) {
          conversation?.fromClient(undefined);
          recorder?.text(fromClient, unusable.bytes.toString());
        }
        conversation?.overHttp({ path, method, url, headers, request });
        // The messages of HTTP+SSE are heard on their stream.
        if (path !== '/mcp') return;
        if (body !== undefined) {
          conversation?.fromClient(body);
          recorder?.message(fromClient, body);
        }
        overhear(outgoing, (text) =>
          safely(log, () => {
            const message = tryParse(text);
            conversation?.fromServer(message, request);
            record(fromServer, text, message);
          }),
        );
      });
      return {
        onAnswer: (answer) =>
          safely(log, () => {
            recorder?.http(fromServer, {
              status: answer?.status ?? 200,
              headers: Object.fromEntries(answer?.headers ?? []),
            });
            if (answer) conversations.answered(conversation, outgoing.req, request, answer);
          }),
      };
    },
  };
}

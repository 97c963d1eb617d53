import { expect, onTestFinished } from 'vitest';

export const META = 'io.modelcontextprotocol/';

export const request = (id, method, params = {}) => ({ jsonrpc: '2.0', id, method, params });
export const notification = (method, params) => ({ jsonrpc: '2.0', method, params });
export const call = (id, name, _meta) => request(id, 'tools/call', { name, _meta });

export const envelope = (capabilities = {}, revision = '2026-07-28') => ({
  [`${META}protocolVersion`]: revision,
  [`${META}clientCapabilities`]: capabilities,
});

export const initialize = (protocolVersion, capabilities = {}) =>
  request(0, 'initialize', { protocolVersion, capabilities, clientInfo: { name: 'by-hand', version: '1' } });

/** An HTTP response, read as it arrives. A JSON body counts as one event. */
class Reply {
  text = '';

  constructor(response, abort) {
    const { status, headers, body } = response;
    Object.assign(this, { status, headers, abort });
    const read = async () => {
      for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) this.text += text;
    };
    this.ended = read().then(
      () => this,
      () => this,
    );
  }

  get events() {
    if (/^[[{]/.test(this.text)) return [{ data: this.text }];
    const fieldsOf = (event) => [...event.matchAll(/^(\w+): ?(.*)$/gm)].map(([, ...field]) => field);
    return this.text
      .split('\n\n')
      .slice(0, -1)
      .map((event) => Object.fromEntries(fieldsOf(event)));
  }

  get messages() {
    return this.events.flatMap(({ data }) => (data ? JSON.parse(data) : []));
  }

  get last() {
    return this.messages.at(-1);
  }

  /** Waits until `count` messages have come, and returns them. */
  async first(count) {
    await expect.poll(() => this.messages.length).toBeGreaterThanOrEqual(count);
    return this.messages;
  }
}

/** Resolves at the response's head. A header given as null is left out. */
export async function send(url, method, body, given) {
  const all = { accept: 'application/json, text/event-stream', 'content-type': 'application/json', ...given };
  const headers = Object.entries(all).filter(([, value]) => value != null);
  const controller = new AbortController();
  const abort = () => controller.abort();
  onTestFinished(abort);
  const { signal } = controller;
  return new Reply(await fetch(url, { method, headers, signal, body: JSON.stringify(body) }), abort);
}

/** `start` resolves at the head of the response, and `post` at its end. */
const posting = (start) => ({ start, post: async (...args) => (await start(...args)).ended });

/** A client of 2025-11-25 or earlier, after its handshake. */
export async function openSession(url, revision = '2025-11-25', capabilities = {}) {
  const opened = await (await send(url, 'POST', initialize(revision, capabilities))).ended;
  const id = opened.headers.get('mcp-session-id');
  const own = { 'mcp-session-id': id, 'mcp-protocol-version': revision };
  const session = {
    id,
    opened,
    ...posting((body, headers) => send(url, 'POST', body, { ...own, ...headers })),
    get: (headers) => send(url, 'GET', undefined, { ...own, ...headers }),
    end: (headers) => send(url, 'DELETE', undefined, { ...own, ...headers }),
  };
  await session.post(notification('notifications/initialized'));
  return session;
}

/** A client of 2026-07-28. It adds the envelope and the headers, unless the test gives its own. */
export function stateless(url, capabilities = {}) {
  return posting(({ params = {}, ...message }, headers) => {
    const body = { ...message, params: { ...params, _meta: { ...envelope(capabilities), ...params._meta } } };
    return send(url, 'POST', body, {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': message.method,
      'mcp-name': params.name ?? params.uri,
      ...headers,
    });
  });
}

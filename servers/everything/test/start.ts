import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, connect } from '@plumbline-mcp/kit/testing';
import { onTestFinished } from 'vitest';

export const BUNDLE = new URL('../dist/main.cjs', import.meta.url);

export const start = (options = {}) => connect(BUNDLE, options);

export const texts = ({ content }) => content.map(({ text }) => text);

export const read = async ({ client }, uri) => (await client.readResource({ uri })).contents[0];

export const reportOf = async (session) => JSON.parse((await read(session, 'demo://report/client')).text);

export const rulesIn = ({ clients }) =>
  clients.flatMap(({ findings }) => findings.map(({ rule }) => rule)).sort();

/** Starts the server on HTTP with no client. */
export async function listen(...args) {
  const process = new ServerProcess(bundleCommand(BUNDLE, { args: ['--http', '--port', '0', ...args] }));
  onTestFinished(() => process.stop('SIGTERM'));
  const url = await process.url();
  return { process, url, report: async () => (await fetch(new URL('/report', url))).json() };
}

const clientInfo = { name: 'by-hand', version: '1' };

export const envelope = (capabilities = {}) => ({
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': clientInfo,
  'io.modelcontextprotocol/clientCapabilities': capabilities,
});

/** Speaks HTTP by hand. It is correct unless it is told otherwise: a header given as null is left out. */
export class RawHttp {
  #session = {};
  #lastId = 0;

  constructor(url, era = 'legacy', capabilities = {}, name = clientInfo.name) {
    Object.assign(this, { url, era, capabilities, name });
  }

  async open() {
    if (this.era === 'modern') return this;
    const params = {
      protocolVersion: '2025-11-25',
      capabilities: this.capabilities,
      clientInfo: { ...clientInfo, name: this.name },
    };
    const { headers } = await this.request('initialize', params);
    this.#session = { 'mcp-session-id': headers.get('mcp-session-id'), 'mcp-protocol-version': '2025-11-25' };
    await this.post({ jsonrpc: '2.0', method: 'notifications/initialized' });
    return this;
  }

  post(body, extraHeaders = {}, signal = undefined) {
    const all = {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...this.#session,
      ...extraHeaders,
    };
    const headers = Object.entries(all).filter(([, value]) => value);
    return fetch(this.url, {
      method: 'POST',
      headers,
      signal,
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  }

  send(method, params = {}, headers = {}) {
    const message = { jsonrpc: '2.0', id: ++this.#lastId, method, params };
    if (this.era === 'legacy') return this.post(message, headers);
    const mirrors = {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': method,
      'mcp-name': params.name ?? params.uri ?? params.taskId,
    };
    return this.post(
      { ...message, params: { _meta: envelope(this.capabilities), ...params } },
      { ...mirrors, ...headers },
    );
  }

  /** The status, the headers, the text of each message, and the fields of the last one. */
  async request(method, params, headers) {
    const response = await this.send(method, params, headers);
    const body = await response.text();
    const lines = body.startsWith('{') ? [body] : (body.match(/(?<=^data: ).+/gm) ?? []);
    return { status: response.status, headers: response.headers, lines, ...JSON.parse(lines.at(-1) ?? '{}') };
  }

  call(name, args = {}, headers = {}) {
    return this.request('tools/call', { name, arguments: args }, headers);
  }
}

import { Agent, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const REVISION = '2026-07-28';
const RETRY_MS = 100;
const PATIENCE_MS = 30_000;

export const entityOf = (n) => ({ name: `e${n}`, entityType: 'note', observations: [`Write number ${n}`] });

/** The thinnest 2026 client, so that the figures are the servers'. Gives the words of the failure, if it failed. */
async function failureOf(url, agent, name, args) {
  const headers = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': REVISION,
    'mcp-method': 'tools/call',
    'mcp-name': name,
  };
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': REVISION,
    'io.modelcontextprotocol/clientInfo': { name: 'load', version: '1' },
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args, _meta } };
  try {
    const body = await new Promise((resolve, reject) => {
      request(url, { method: 'POST', agent, headers }, (response) => resolve(text(response)))
        .on('error', reject)
        .end(JSON.stringify(message));
    });
    const { result, error } = JSON.parse(/^data: (.+)$/m.exec(body)?.[1] ?? body);
    return error?.message ?? (result.isError ? result.content[0].text : undefined);
  } catch (error) {
    return `No usable reply: ${error.message}`;
  }
}

/**
 * Has each client create entities, one call at a time, until `writes` are acknowledged. A call that fails is not
 * repeated, and no name is sent twice, so that a later call cannot make up for a lost one.
 */
export function startLoad(url, { writes, clients, first = 0 }) {
  const load = { acknowledged: [], failures: new Map(), times: [] };
  const agent = new Agent({ keepAlive: true });
  let [next, unclaimed] = [first, writes];
  async function writeOne() {
    const deadline = performance.now() + PATIENCE_MS;
    for (;;) {
      const [n, start] = [next++, performance.now()];
      const failure = await failureOf(url, agent, 'create_entities', { entities: [entityOf(n)] });
      if (failure === undefined) {
        load.acknowledged.push(n);
        load.times.push(performance.now() - start);
        return;
      }
      load.failures.set(n, failure);
      if (start > deadline) throw new Error(`Service did not resume: ${failure}`);
      await sleep(RETRY_MS);
    }
  }
  const client = async () => {
    while (unclaimed-- > 0) await writeOne();
  };
  const start = performance.now();
  load.finished = Promise.all(Array.from({ length: clients }, client))
    .then(() => ({
      perSecond: (1000 * writes) / (performance.now() - start),
      p99: load.times.toSorted((a, b) => a - b)[Math.ceil(writes * 0.99) - 1],
    }))
    .finally(() => agent.destroy());
  return load;
}

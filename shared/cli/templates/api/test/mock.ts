import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const TOKEN = 'a-secret-token';

/** The API, on loopback. Each `[status, body, headers]` in `script` answers one request in its place. */
export async function startApi(count = 3) {
  const tickets = Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    title: `Ticket ${index + 1}`,
    status: 'open',
  }));
  const script = [];
  let percent = 0;

  function answer(method, { pathname, searchParams }, body) {
    if (pathname === '/exports') return [202, { id: 1 }];
    if (pathname === '/exports/1') {
      percent += 40;
      return [200, percent < 100 ? { percent } : { url: 'https://example.com/export.csv' }];
    }
    if (pathname === '/tickets' && method === 'POST') {
      tickets.push({ id: tickets.length + 1, status: 'open', ...JSON.parse(body) });
      return [201, tickets.at(-1)];
    }
    if (pathname === '/tickets') {
      const rest = tickets.filter(({ id }) => id > Number(searchParams.get('after')));
      return [200, { items: rest.slice(0, 7), more: rest.length > 7 }];
    }
    const index = tickets.findIndex(({ id }) => pathname === `/tickets/${id}`);
    if (index < 0) return [404, { error: 'no such ticket' }];
    return method === 'DELETE' ? [204, tickets.splice(index, 1)] : [200, tickets[index]];
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    const [status, json, headers] =
      request.headers.authorization === `Bearer ${TOKEN}`
        ? (script.shift() ?? answer(request.method, new URL(request.url, 'http://api'), body))
        : [401, { error: `refused ${request.headers.authorization}` }];
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    tickets,
    script,
    env: { TICKETS_URL: `http://127.0.0.1:${server.address().port}`, TICKETS_TOKEN: TOKEN },
  };
}

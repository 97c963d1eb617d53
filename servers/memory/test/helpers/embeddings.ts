import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { entity } from '../helpers.ts';

export const TOPICS = [/eat|peanut/i, /music|cello/i, /pet|beagle/i];
export const ANN = entity('Ann', ['Plays cello', 'Allergic to peanuts', 'Has a beagle']);

/** An endpoint whose model knows three topics. */
export async function endpoint() {
  const state = { texts: [], isDown: false };
  const server = createServer(async (request, response) => {
    if (state.isDown || request.url !== '/v1/embeddings') return response.writeHead(503).end();
    const { input } = await json(request);
    state.texts.push(...input);
    const data = input.map((text, index) => ({
      index,
      embedding: [...TOPICS.map((topic) => +topic.test(text)), 0.1],
    }));
    response.end(JSON.stringify({ data }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(state, { url: `http://127.0.0.1:${server.address().port}` });
}

export const first = (memory, query) =>
  expect.poll(async () => (await memory.ask('recall', { query })).facts[0]?.observation);

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { entity } from '../helpers.ts';

export const TOPICS = [/\beat|peanut/i, /music|cello/i, /pet|beagle/i];
export const ANN = entity('Ann', ['Plays cello', 'Allergic to peanuts', 'Has a beagle']);

/** A server on loopback for the length of the test. Returns its URL. */
export async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** An error as OpenAI words it, and Ollama on its /v1 routes. */
export const failure = (status, message, headers = {}) => ({
  status,
  headers,
  body: { error: { message, type: 'invalid_request_error', param: null, code: null } },
});

/** OpenAI's limits on a request. */
function breach(input) {
  if (input.length === 0 || input.length > 2048 || input.includes(''))
    return failure(400, "'$.input' is invalid.");
  if (input.some((text) => !text.isWellFormed())) return failure(400, 'The body is not valid JSON.');
  return input.join('').length > 4 * 300_000 ? failure(400, 'max 300000 tokens per request') : undefined;
}

/**
 * An endpoint whose model knows three topics, and gives unrelated texts the cosine `floor`.
 * `answer` may give a failure for a request, or a promise that holds it up.
 */
export async function endpoint({ floor = 0.01, answer = (_input) => undefined } = {}) {
  const state = { texts: [], requests: 0, isDown: false, size: 100, answer };
  const others = new Map();
  function vectorOf(text) {
    const topic = TOPICS.findIndex((each) => each.test(text));
    if (!others.has(text)) others.set(text, TOPICS.length + (others.size % 90));
    const own = topic < 0 ? others.get(text) : topic;
    return [
      Math.sqrt(floor),
      ...Array.from({ length: state.size }, (_, at) => (at === own) * Math.sqrt(1 - floor)),
    ];
  }
  const server = createServer(async (request, response) => {
    if (state.isDown || request.url !== '/v1/embeddings') return response.writeHead(503).end();
    const { input } = await json(request);
    state.requests++;
    const refusal = breach(input) ?? (await state.answer(input));
    if (refusal) return response.writeHead(refusal.status, refusal.headers).end(JSON.stringify(refusal.body));
    state.texts.push(...input);
    const data = input.map((text, index) => ({ object: 'embedding', index, embedding: vectorOf(text) }));
    response.end(JSON.stringify({ object: 'list', data: data.reverse() }));
  });
  return Object.assign(state, { url: await listening(server) });
}

export const first = (memory, query) =>
  expect.poll(async () => (await memory.ask('recall', { query })).facts[0]?.observation);

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { Matrix, quantize } from '../src/features/embeddings/matrix.ts';
import { entity, isOnPostgres, range, run, start, storeWith, withDatabase } from './helpers.ts';

const TOPICS = [/eat|peanut/i, /music|cello/i, /pet|beagle/i];
const ANN = entity('Ann', ['Plays cello', 'Allergic to peanuts', 'Has a beagle']);

/** An endpoint whose model knows three topics. */
async function endpoint() {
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

const first = (memory, query) =>
  expect.poll(async () => (await memory.ask('recall', { query })).facts[0]?.observation);

test('recall finds by meaning, follows changes, and goes by words while the endpoint is away', async () => {
  const model = await endpoint();
  const memory = await start({ args: ['--embeddings', model.url] });
  await memory.create(ANN);
  await first(memory, "what can't she eat?").toBe('Allergic to peanuts');
  model.isDown = true;
  await memory.ask('replace_observation', {
    entityName: 'Ann',
    oldText: 'Has a beagle',
    newText: 'Sold the beagle',
  });
  expect(await memory.ask('recall', { query: 'cello', limit: 1 })).toMatchObject({
    facts: [{ observation: 'Plays cello' }],
    notice: expect.stringMatching(/words only.*503/),
  });
  model.isDown = false;
  await first(memory, 'any pets?').toBe('Sold the beagle');
});

test('vectors are kept, made again for another model, and purged even without --embeddings', async () => {
  const [model, home] = [await endpoint(), storeWith()];
  const timesEmbedded = async (name, work = async () => {}) => {
    const memory = await start({
      ...home.options,
      args: ['--embeddings', model.url, '--embeddings-model', name],
    });
    await work(memory);
    await first(memory, 'music').toBe('Plays cello');
    await memory.close();
    return model.texts.splice(0).filter((text) => text === 'Plays cello').length;
  };
  expect([
    await timesEmbedded('a', (memory) => memory.create(ANN)),
    await timesEmbedded('a'),
    await timesEmbedded('b'),
  ]).toEqual([1, 0, 1]);
  const plain = await start(home.options);
  await plain.ask('purge', { observations: [{ entityName: 'Ann', observations: ['Has a beagle'] }] });
  if (isOnPostgres()) return;
  expect(withDatabase(`${home.database}.vectors`, (db) => db.column('SELECT id FROM vectors'))).toEqual([
    1, 2,
  ]);
});

test('a local model that cannot be had is named, and recall still answers', async () => {
  const { options } = storeWith();
  const env = { ...options.env, HF_ENDPOINT: (await endpoint()).url };
  const memory = await start({ env, args: ['--embeddings', 'local'] });
  await memory.create(ANN);
  await expect
    .poll(async () => (await memory.ask('recall', { query: 'cello' })).notice)
    .toMatch(/words only.*answered 503/);
  await first(memory, 'cello').toBe('Plays cello');
  expect(run(['--embeddings', 'ollama'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('takes local'),
  });
});

test('among more vectors than are compared in full, a search finds the nearest, and never a deleted one', async () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647 - 0.5;
  };
  const vectors = range(4000).map(() => range(200).map(random));
  const matrix = new Matrix();
  for (const [id, vector] of vectors.entries()) matrix.set({ id, stamp: 0, vector: quantize(vector) });
  for (const id of [0, 1023, 1024, 3999]) {
    const query = vectors[id].map((value) => value + random());
    expect([...(await matrix.nearest(query, 1))]).toEqual([[id, expect.closeTo(0.7, 0.5)]]);
    expect(
      (await matrix.nearest(query, 5, new Set(range(4000).filter((other) => other !== id)))).has(id),
    ).toBe(false);
    matrix.delete(id);
    expect((await matrix.nearest(query, 5)).has(id)).toBe(false);
  }
});

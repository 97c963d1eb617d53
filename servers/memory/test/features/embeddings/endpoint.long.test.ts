import { expect, test } from 'vitest';
import { ANN, endpoint, failure, first } from '../../helpers/embeddings.ts';
import { entity, range, start } from '../../helpers.ts';

async function startOn(model, entities = [ANN], env = {}) {
  const memory = await start({ args: ['--embeddings', model.url], env });
  await memory.create(...entities);
  return memory;
}

const noticeOf = async (memory, query = 'music') => (await memory.ask('recall', { query })).notice;

test.each([
  failure(400, "This model's maximum context length is 8192 tokens"),
  { status: 400, body: { error: 'the input length exceeds the context length' } },
  failure(500, 'failed to encode response: json: unsupported value: NaN'),
])('a fact that gets a $status holds up no other', async (refusal) => {
  const isBad = (text) => text.includes('poison') || text.length > 300;
  const model = await endpoint({ answer: (input) => input.some(isBad) && refusal });
  const odd = ['poison', '', `Has a beagle ${'so '.repeat(200)}`, `${'x'.repeat(999)}😀`];
  const memory = await startOn(model, [entity('Ann', [...odd, 'Plays cello'])]);
  await first(memory, 'music').toBe('Plays cello');
  await first(memory, 'pets').toBe(odd[2]);
  expect(await noticeOf(memory)).toContain('refuses 1 fact');
});

test('a batch that is too large is split', async () => {
  const model = await endpoint({
    answer: ({ length }) => length > 8 && failure(413, 'batch size is over the maximum'),
  });
  const memory = await startOn(model, [entity('Bo', range(20).map(String)), ANN]);
  await first(memory, 'music').toBe('Plays cello');
  expect(await noticeOf(memory)).toBeUndefined();
});

test.each([
  ['seconds', () => '600'],
  ['a date', () => new Date(Date.now() + 600_000).toUTCString()],
])('nothing is sent before a Retry-After in %s', async (_, after) => {
  const model = await endpoint({
    answer: () => failure(429, 'Rate limit reached', { 'retry-after': after() }),
  });
  const memory = await startOn(model);
  expect(await noticeOf(memory)).toMatch(/429.*Rate limit reached/);
  const { requests } = model;
  for (const n of range(3)) await memory.observe('Ann', `Fact ${n}`).then(() => noticeOf(memory));
  expect(model.requests).toBe(requests);
});

test('work goes on after a Retry-After', async () => {
  const model = await endpoint({
    answer: () => model.requests === 1 && failure(429, 'Slow down', { 'retry-after': '1' }),
  });
  await first(await startOn(model), 'music').toBe('Plays cello');
});

test.each([
  [failure(404, 'model "nomic-embed-text" not found, try pulling it first'), 'try pulling it first'],
  [failure(401, 'Incorrect API key provided: sk-secret'), 'Incorrect API key provided: …'],
])('the reason for a failure is quoted, without the key', async (refusal, quoted) => {
  const memory = await startOn(await endpoint({ answer: () => refusal }), [ANN], {
    MEMORY_EMBEDDINGS_KEY: 'sk-secret',
  });
  expect(await noticeOf(memory)).toContain(quoted);
});

test('nomic-embed-text gets its prefixes', async () => {
  const model = await endpoint();
  await first(await startOn(model), 'music').toBe('Plays cello');
  expect(model.texts).toEqual(
    expect.arrayContaining(['search_query: music', 'search_document: Plays cello']),
  );
});

test.each([0.45, 0.8])(
  'a model that gives unrelated texts %f answers only what is related',
  async (floor) => {
    const memory = await startOn(await endpoint({ floor }));
    await first(memory, 'music').toBe('Plays cello');
    expect((await memory.ask('recall', { query: 'music' })).facts).toHaveLength(1);
    expect((await memory.ask('recall', { query: 'zeppelins' })).facts).toEqual([]);
    expect((await memory.observe('Ann', 'Rows a boat')).notice).toBeUndefined();
  },
);

test('another model behind the same name is followed without a restart', async () => {
  const model = await endpoint();
  const memory = await startOn(model);
  await first(memory, 'music').toBe('Plays cello');
  model.size = 120;
  await first(memory, 'pets').toBe('Has a beagle');
  expect(model.texts.filter((text) => text.endsWith('Plays cello'))).toHaveLength(2);
});

import { expect, test } from 'vitest';
import { Matrix, quantize } from '../../../src/features/embeddings/matrix.ts';
import { ANN, endpoint, first } from '../../helpers/embeddings.ts';
import { range, run, start, storeWith } from '../../helpers.ts';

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

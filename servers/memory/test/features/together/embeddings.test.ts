import { expect, test } from 'vitest';
import { ANN, endpoint, first } from '../../helpers/embeddings.ts';
import { isOnPostgres, start, storeWith, withDatabase } from '../../helpers.ts';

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

test('a purge goes ahead while the endpoint says nothing, and a late answer leaves no vector', async () => {
  let release;
  const silence = new Promise((resolve) => {
    release = resolve;
  });
  const [model, home] = [await endpoint({ answer: () => silence }), storeWith()];
  const memory = await start({ ...home.options, args: ['--embeddings', model.url] });
  await memory.create(ANN);
  await expect.poll(() => model.requests).toBe(1);
  await memory.ask('purge', { observations: [{ entityName: 'Ann', observations: ['Has a beagle'] }] });
  release();
  await first(memory, 'music').toBe('Plays cello');
  if (!isOnPostgres())
    expect(withDatabase(`${home.database}.vectors`, (db) => db.column('SELECT id FROM vectors'))).toEqual([
      1, 2,
    ]);
});

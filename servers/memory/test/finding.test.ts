import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { entity, range, SAMPLE, start, startWith } from './helpers.ts';

const found = (memory, query, args = {}) => memory.names('search_nodes', { query, ...args });

describe('search_nodes', () => {
  test('falls back to words, with stems, case and accents folded', async () => {
    const memory = await startWith(SAMPLE);
    for (const query of ['maya peanuts', 'peanut allergy', 'allergy', 'moving', "Maya's"]) {
      expect(await found(memory, query), query).toEqual(['Maya_Okafor']);
    }
    for (const query of ['Jose', 'NUNEZ', 'cafe', 'Jose\u0301', 'nun']) {
      expect(await found(memory, query), query).toEqual(['José Núñez']);
    }
    expect((await memory.ask('search_nodes', { query: 'Jose' })).notice).toContain('by words');
    expect(await memory.ask('search_nodes', { query: 'zeppelin' })).toEqual({ entities: [], relations: [] });
  });

  test('puts the best first, and filters by type', async () => {
    const memory = await startWith({
      entities: [
        entity('Bo', ['Plays the piano, not annoying']),
        entity('Cy', ['Met Ann today']),
        entity('Annex', [], 'place'),
        entity('Ann Lee'),
        entity('Ann'),
      ],
    });
    expect(await found(memory, 'ann')).toEqual(['Ann', 'Ann Lee', 'Annex', 'Cy', 'Bo']);
    expect(await found(memory, 'ann', { entityType: 'Place' })).toEqual(['Annex']);
    expect(await found(memory, '', { entityType: 'place' })).toEqual(['Annex']);
    expect(await found(memory, 'pianos', { entityType: 'place' })).toEqual([]);
    expect(await memory.ask('search_nodes', { query: 'ann', limit: 2 })).toMatchObject({
      entities: { length: 2 },
      totalEntities: 5,
    });
  });

  test('matches exactly what a lower-cased substring test does, in any script', async () => {
    const letters = fc.constantFrom(...'aAbİıißẞΣσςKk\u212a é\u0301京😀"%_\0\nǅ');
    const texts = fc.sample(fc.string({ unit: letters, minLength: 1, maxLength: 12 }), {
      seed: 1,
      numRuns: 250,
    });
    const entities = texts.map((text, n) => (n % 2 ? entity(`${n}`, [text], '') : entity(`${n}`, [], text)));
    const memory = await startWith({ entities });
    for (const [n, text] of texts.entries()) {
      const query = [...text].slice(n % 3, (n % 3) + 1 + (n % 7)).join('') || text;
      const expected = range(250).filter((other) => texts[other].toLowerCase().includes(query.toLowerCase()));
      if (expected.length === 0) continue;
      expect(
        (await found(memory, query)).map(Number).sort((a, b) => a - b),
        query,
      ).toEqual(expected);
    }
  });
});

test('calls are answered beside broad searches, and cancelling those leaves the server sound', async () => {
  const memory = await start();
  await memory.create(
    ...range(40).map((n) =>
      entity(
        `e${n}`,
        range(500).map((fact) => `fact ${fact}`),
      ),
    ),
  );
  const controller = new AbortController();
  const searches = range(4).map(() =>
    memory.call('search_nodes', { query: 'a' }, { signal: controller.signal }),
  );
  const outcomes = Promise.allSettled(searches);
  expect(await memory.names('open_nodes', { names: ['e1'] })).toEqual(['e1']);
  controller.abort();
  await outcomes;
  expect(await memory.close()).toBe(0);
});

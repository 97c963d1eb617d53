import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { entity, range, relation, SAMPLE, start, startWith } from './helpers.ts';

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

  test('query syntax is only text', async () => {
    const memory = await startWith(SAMPLE);
    for (const query of [
      '"peanuts',
      'peanuts*',
      '-peanuts',
      'peanuts AND',
      'NEAR(peanuts',
      'text:peanuts',
      '%peanuts\0',
    ]) {
      expect(await found(memory, query), query).toEqual(['Maya_Okafor']);
      expect((await memory.ask('recall', { query })).facts[0].observation).toBe('Allergic to peanuts');
    }
    for (const query of ['"', '*', '%', '"""', '\0\0\0', 'OR NOT'])
      expect(await found(memory, query)).toEqual([]);
  });

  test('finds one or two characters, Chinese and Japanese', async () => {
    const memory = await startWith({
      entities: [
        entity('王伟', ['住在北京', '对花生过敏']),
        entity('佐藤', ['東京でラーメンを食べた']),
        entity('Qi', ['C#']),
      ],
    });
    for (const query of ['王', '北京', '花生过敏', '北京 花生'])
      expect(await found(memory, query)).toEqual(['王伟']);
    for (const query of ['東', 'ラーメン']) expect(await found(memory, query)).toEqual(['佐藤']);
    for (const query of ['q', 'c#', '#']) expect(await found(memory, query)).toEqual(['Qi']);
    expect((await memory.ask('recall', { query: '王伟对什么过敏？' })).facts[0].observation).toBe(
      '对花生过敏',
    );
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

describe('traverse', () => {
  const chain = {
    entities: [...'abcdez'].map((name) => entity(name)),
    relations: ['ab', 'bc', 'cd', 'ed'].map(([from, to]) =>
      relation(from, from === 'a' ? 'likes' : 'knows', to),
    ),
  };

  test('gives a neighbourhood to a depth, nearest first', async () => {
    const memory = await startWith(chain);
    const { entities, relations } = await memory.ask('traverse', { from: 'b', depth: 2 });
    expect(entities.map(({ name, distance }) => name + distance)).toEqual(['b0', 'a1', 'c1', 'd2']);
    expect(relations).toEqual(chain.relations.slice(0, 3));
    expect(await memory.names('traverse', { from: 'b', depth: 9, direction: 'out' })).toEqual([...'bcd']);
    expect(await memory.names('traverse', { from: 'b', depth: 9, relationType: 'likes' })).toEqual([...'ba']);
    await expect(memory.ask('traverse', { from: 'B' })).rejects.toThrow('Did you mean "b"?');
  });

  test('gives a path, or says that there is none', async () => {
    const memory = await startWith(chain);
    expect(await memory.ask('traverse', { from: 'a', to: 'e' })).toMatchObject({
      path: [...'abcde'],
      relations: chain.relations,
    });
    for (const args of [{ to: 'z' }, { to: 'e', direction: 'out' }, { to: 'e', depth: 3 }]) {
      expect(await memory.ask('traverse', { from: 'a', ...args })).toMatchObject({
        path: [],
        notice: expect.stringContaining('No path'),
      });
    }
  });

  test('the path is as short as a plain search finds, in a random graph', async () => {
    const node = fc.nat(39).map(String);
    const relations = fc
      .sample(fc.tuple(node, node), { seed: 2, numRuns: 70 })
      .map(([from, to]) => relation(from, 'r', to));
    const memory = await startWith({ entities: range(40).map((n) => entity(`${n}`)), relations });
    for (const from of ['0', '1', '2']) {
      const steps = new Map([[from, 0]]);
      for (const [name, distance] of steps) {
        for (const link of relations)
          if (link.from === name && !steps.has(link.to)) steps.set(link.to, distance + 1);
      }
      for (const to of range(40).map(String)) {
        const { path } = await memory.ask('traverse', { from, to, direction: 'out' });
        expect(path.length - 1).toBe(steps.get(to) ?? -1);
      }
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

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { entity, range, relation, startWith } from '../../helpers.ts';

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

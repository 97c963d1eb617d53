import { describe, expect, test } from 'vitest';
import { entity, range, relation, SAMPLE, start, startWith } from './helpers.ts';

describe('results tell the truth', () => {
  test('an existing name is skipped, and the result points to add_observations', async () => {
    const memory = await startWith(SAMPLE);
    const entities = [entity('Maya_Okafor', ['New']), entity('Ann', ['a', 'a']), entity('Ann', ['b'])];
    const reply = await memory.call('create_entities', { entities });
    expect(JSON.parse(reply.text)).toEqual([entity('Ann', ['a'])]);
    expect(reply.content[1].text).toMatch(/"Maya_Okafor", "Ann".*add_observations/);
    expect(reply.structuredContent.notice).toBe(reply.content[1].text);
  });

  test('a relation with a missing end is stored, and the end is named', async () => {
    const memory = await startWith(SAMPLE);
    const loose = relation('maya okafor', 'likes', 'Harbour Works');
    const { relations, notice } = await memory.ask('create_relations', { relations: [loose] });
    expect(relations).toEqual([loose]);
    expect(notice).toContain('maya okafor not found. Did you mean "Maya_Okafor"?');
    expect((await memory.ask('read_graph')).relations).toContainEqual(loose);
  });

  test('add_observations saves nothing if one entity is missing', async () => {
    const memory = await startWith(SAMPLE);
    const observations = ['Maya_Okafor', 'Jose Nunez'].map((entityName) => ({ entityName, contents: ['x'] }));
    expect(await memory.call('add_observations', { observations })).toMatchObject({
      isError: true,
      text: expect.stringContaining('Entity with name Jose Nunez not found. Did you mean "José Núñez"?'),
    });
    expect(await memory.ask('read_graph')).toEqual(SAMPLE);
  });

  test('a deletion that matches nothing says so, and offers the near match', async () => {
    const memory = await startWith(SAMPLE);
    const deletions = [{ entityName: 'Maya_Okafor', observations: ['allergic to PEANUTS'] }];
    for (const [tool, args, near] of [
      ['delete_entities', { entityNames: ['Harbor Works'] }, '"Harbour Works"'],
      ['delete_entities', { entityNames: ['okafor'] }, '"Maya_Okafor"'],
      ['delete_observations', { deletions }, '"Allergic to peanuts"'],
      [
        'delete_relations',
        { relations: [relation('José Núñez', 'knows', 'Maya_Okafor')] },
        '"Maya_Okafor" → "knows"',
      ],
    ]) {
      const reply = await memory.call(tool, args);
      expect(reply.text).toMatch(/^Nothing was deleted/);
      expect(reply.text).toContain(`Did you mean ${near}`);
      expect(reply.structuredContent).toEqual({ success: true, message: reply.text, deleted: 0 });
    }
    expect(await memory.ask('read_graph')).toEqual(SAMPLE);
    const partly = await memory.call('delete_entities', { entityNames: ['José Núñez', 'Nobody'] });
    expect(partly.text).toBe('Entities deleted successfully: 1 of 2.\nEntity with name Nobody not found.');
  });

  test('a large batch is stored whole, and its echo says that it is cut', async () => {
    const memory = await start();
    const reply = await memory.call('create_entities', {
      entities: range(3000).map((n) => entity(`e${n}`, ['x'])),
    });
    expect(JSON.parse(reply.text)).toEqual(reply.structuredContent.entities);
    expect(reply.content[1].text).toContain('all 3000 were stored');
    expect((await memory.ask('read_graph')).totalEntities).toBe(3000);
    const { entities, notice } = await memory.create(
      entity(
        'hub',
        range(9000).map((n) => `fact ${n}`),
      ),
    );
    expect(entities).toMatchObject([{ name: 'hub', observations: expect.arrayContaining(['fact 0']) }]);
    expect(notice).toContain('stored whole');
  });
});

test('any text comes back as it was stored', async () => {
  const odd = [
    '',
    ' ',
    'a\0b',
    'a\x01\x01b',
    '\x01\0\x02',
    'NULL',
    '{a,"b\\}',
    '"; DROP TABLE entities; --',
    '__proto__',
    '👩‍👩‍👧',
    'a\r\nb',
    '\ufeffx',
    '007',
    '1e3',
  ];
  const graph = {
    entities: odd.map((text) => entity(text, odd, text)),
    relations: odd.map((text) => relation(text, text, text)),
  };
  const memory = await startWith(graph);
  expect(await memory.ask('open_nodes', { names: odd })).toEqual(graph);
  expect((await memory.observe('a\0b', ...odd, 'a')).results[0].addedObservations).toEqual(['a']);
  expect(await memory.create(entity('half \ud83d'))).toEqual({ entities: [entity('half \ufffd')] });
});

test('the longest names and facts are stored and found, even if they do not compress', async () => {
  const noise = (length, seed) =>
    range(length)
      .map((n) => String.fromCodePoint(0x4e00 + Math.floor(Math.abs(Math.sin(seed + n * n)) * 20_000)))
      .join('');
  const [name, twin, fact] = [noise(4096, 1), `${noise(4095, 1)}x`, `${noise(200_000, 2)} zebras`];
  const link = relation(name, twin, twin);
  const memory = await startWith({ entities: [entity(name, [fact], name), entity(twin)], relations: [link] });
  expect((await memory.create(entity(twin))).entities).toEqual([]);
  expect((await memory.ask('create_relations', { relations: [link] })).relations).toEqual([]);
  for (const query of ['zebra stripes', fact.slice(150_000, 150_010)]) {
    expect(await memory.names('search_nodes', { query }), query).toEqual([name]);
  }
});

test('arguments are read as models send them, and limits are stated', async () => {
  const memory = await startWith(SAMPLE);
  expect(await memory.names('open_nodes', { names: '["Harbour Works"]', cursor: null })).toEqual([
    'Harbour Works',
  ]);
  await expect(memory.create(entity('x'.repeat(4097)))).rejects.toThrow('longer than 4096 characters');
  await expect(memory.observe('Harbour Works', 'x'.repeat(1_000_001))).rejects.toThrow('split it');
});

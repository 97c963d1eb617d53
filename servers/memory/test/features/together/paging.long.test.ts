import { describe, expect, test } from 'vitest';
import { entity, range, readAll, relation, start, storeWith, toJsonl } from '../../helpers.ts';

const GRAPH = {
  entities: [
    ...range(40).map((n) =>
      entity(
        `e${n}`,
        range(n % 4).map((fact) => `fact "${fact}" of ${n}`),
      ),
    ),
    entity(
      'hub',
      range(700).map((n) => `entry ${n} ${'x'.repeat(n % 90)}`),
    ),
    entity('essay', ['before', `long ${'“😀”\n'.repeat(12_000)}`, 'after']),
  ],
  relations: [
    ...range(450).map((n) => relation('hub', `r${n}`, `e${n % 40}`)),
    relation('e1', 'knows', 'e2'),
  ],
};

const sorted = ({ entities, relations }) => ({
  entities: entities.toSorted((a, b) => a.name.localeCompare(b.name)),
  relations: relations.toSorted((a, b) => a.relationType.localeCompare(b.relationType)),
});

describe.each([700, 4000, 60_000])('within %i characters', (limit) => {
  test('pages add up to the whole, each complete in both forms', async () => {
    const memory = await start({
      ...storeWith(toJsonl(GRAPH)).options,
      args: ['--max-result-chars', `${limit}`],
    });
    const names = GRAPH.entities.map(({ name }) => name);
    for (const [tool, args] of [
      ['read_graph', {}],
      ['open_nodes', { names, timestamps: limit > 700 }],
      ['search_nodes', { query: 'e' }],
    ]) {
      const { graph, pages } = await readAll(memory, tool, args);
      graph.relations = graph.relations.map(({ from, relationType, to }) => relation(from, relationType, to));
      expect(sorted(graph), tool).toEqual(sorted(GRAPH));
      if (tool === 'read_graph') expect(graph).toEqual(GRAPH);
      for (const { text, structuredContent } of pages) {
        expect(text.length).toBeLessThanOrEqual(limit);
        expect(JSON.parse(text)).toEqual(structuredContent);
        expect(structuredContent.totalEntities).toBe(42);
        expect(structuredContent.truncated).toBeUndefined();
      }
    }
    const recalled = await memory.call('recall', { query: 'long essay entry' });
    expect(recalled.structuredContent.truncated).toBeUndefined();
    expect(recalled.structuredContent.facts).not.toHaveLength(0);
  });
});

test('the smallest useful budget still pages without loss', async () => {
  const graph = { entities: GRAPH.entities.slice(0, 8), relations: GRAPH.relations.slice(0, 3) };
  const memory = await start({ ...storeWith(toJsonl(graph)).options, args: ['--max-result-chars', '350'] });
  expect((await readAll(memory, 'read_graph')).graph).toEqual(graph);
});

test('a page gives the totals and the call that continues it', async () => {
  const memory = await start(storeWith(toJsonl(GRAPH)).options);
  const page = await memory.ask('open_nodes', { names: ['hub'] });
  expect(page).toMatchObject({ totalEntities: 1, totalObservations: 700, totalRelations: 450 });
  expect(page.notice).toContain(
    `call open_nodes again with the same arguments and {"cursor":"${page.nextCursor}"}`,
  );
  await expect(memory.ask('open_nodes', { names: ['e1'], cursor: page.nextCursor })).rejects.toThrow(
    'Invalid cursor',
  );
  expect((await readAll(memory, 'traverse', { from: 'hub' })).graph.relations).toHaveLength(450);
});

import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { entity, SAMPLE, start, startWith, storeWith } from '../../helpers.ts';

const GRAPH = 'memory://knowledge-graph';
const uriOf = (name) => `memory://entity/${encodeURIComponent(name)}`;
const read = async ({ client }, uri) => (await client.readResource({ uri })).contents[0].text;

test('resources give the graph, an entity and a type', async () => {
  const memory = await startWith(SAMPLE);
  expect(await read(memory, GRAPH)).toBe((await memory.call('read_graph')).text);
  await memory.create(entity('a/b?c#d, 100%'));
  const { resources } = await memory.client.listResources();
  const listed = resources.filter(({ uri }) => uri.startsWith('memory://entity/'));
  expect(listed).toHaveLength(4);
  for (const { uri, name } of listed) {
    expect(JSON.parse(await read(memory, uri)).entities).toMatchObject([
      { name, createdAt: expect.any(String) },
    ]);
  }
  expect(JSON.parse(await read(memory, 'memory://type/organization')).entities).toEqual([SAMPLE.entities[2]]);
  await expect(read(memory, uriOf('jose nunez'))).rejects.toThrow('Did you mean "José Núñez"?');
});

describe.each(EVERY_MODE)('$era on $transport', (mode) => {
  test("subscriptions fire for another process's writes, and only for what changed", async () => {
    const { options } = storeWith();
    const [writer, listener] = [await startWith(SAMPLE, options), await start({ ...options, ...mode })];
    const [maya, works, ann] = ['Maya_Okafor', 'Harbour Works', 'Ann'].map(uriOf);
    for (const uri of [GRAPH, maya, works, ann]) await listener.subscribe(uri);
    const hear = async (...uris) => {
      await expect.poll(() => listener.updates.toSorted()).toEqual([...uris, GRAPH].sort());
      listener.updates.length = 0;
    };
    await writer.observe('Maya_Okafor', 'Plays cello');
    await hear(maya);
    await listener.create(entity('Ann'));
    await hear(ann);
    await writer.ask('delete_entities', { entityNames: ['Harbour Works'] });
    await hear(maya, works);
  });
});

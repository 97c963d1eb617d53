import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { entity, relation, SAMPLE, start, startWith, storeWith } from './helpers.ts';

const GRAPH = 'memory://knowledge-graph';
const uriOf = (name) => `memory://entity/${encodeURIComponent(name)}`;
const read = async ({ client }, uri) => (await client.readResource({ uri })).contents[0].text;

test('the tool list is at most 18 KB', async () => {
  const { tools } = await (await start()).client.listTools();
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThanOrEqual(18_000);
});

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

test('names and types complete, whatever the case and accents', async () => {
  const { client } = await startWith(SAMPLE);
  const complete = async (ref, name, value) =>
    (await client.complete({ ref, argument: { name, value } })).completion.values;
  const entities = { type: 'ref/resource', uri: 'memory://entity/{name}' };
  expect(await complete(entities, 'name', '')).toHaveLength(3);
  expect(await complete(entities, 'name', 'jose')).toEqual(['José Núñez']);
  expect(await complete(entities, 'name', 'oka')).toEqual(['Maya_Okafor']);
  expect(
    await complete({ type: 'ref/resource', uri: 'memory://type/{entityType}' }, 'entityType', 'P'),
  ).toEqual(['person']);
  expect(await complete({ type: 'ref/prompt', name: 'tidy_memory' }, 'entityType', '')).toEqual([
    'organization',
    'person',
  ]);
});

test('prompts name only tools that exist', async () => {
  const { client } = await startWith(SAMPLE);
  const text = async (name, args) =>
    (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
  const [chat, tidy] = [await text('use_memory', { user: 'Maya' }), await text('tidy_memory', {})];
  expect(chat).toContain('"Maya"');
  expect(tidy).toContain('3 entities, 4 observations and 2 relations');
  const tools = (await client.listTools()).tools.map(({ name }) => name);
  expect(tools).toEqual(expect.arrayContaining([...new Set(`${chat} ${tidy}`.match(/\b[a-z]+_[a-z]+\b/g))]));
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

  test("remember stores what the client's model extracts, under the names already known", async () => {
    const extracted = {
      entities: [entity('maya okafor', ['Allergic to peanuts', 'Has a sister']), entity('Ada')],
      relations: [relation('Ada', 'sister_of', 'maya okafor')],
    };
    const sample = ({ messages }) => {
      expect(messages[0].content.text).toBe('Maya has a sister, Ada.');
      return `Here it is:\n\`\`\`json\n${JSON.stringify(extracted)}\n\`\`\``;
    };
    const memory = await startWith(SAMPLE, { ...mode, sample });
    expect(await memory.ask('remember', { text: 'Maya has a sister, Ada.' })).toEqual({
      entities: [entity('Maya_Okafor', ['Has a sister']), entity('Ada')],
      relations: [relation('Ada', 'sister_of', 'Maya_Okafor')],
    });
    expect(await memory.names()).toHaveLength(4);
  });
});

test('remember stores nothing from an answer that fails validation, or without sampling', async () => {
  const memory = await start({ sample: ({ messages }) => messages[0].content.text });
  for (const [answer, fault] of [
    ['Sorry, no.', 'not complete JSON'],
    [JSON.stringify({ entities: [entity('Ann'), entity(' ')] }), 'entities.1.name'],
    [
      JSON.stringify({ entities: [entity('Ann')], relations: [relation('Ann', 'knows', 'Bo')] }),
      '"Bo", which is not',
    ],
  ]) {
    await expect(memory.ask('remember', { text: answer })).rejects.toThrow(fault);
  }
  expect(await memory.names()).toEqual([]);
  await expect((await start()).ask('remember', { text: 'Ann' })).rejects.toThrow('create_entities');
});

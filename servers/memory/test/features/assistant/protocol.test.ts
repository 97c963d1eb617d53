import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { entity, relation, SAMPLE, start, startWith } from '../../helpers.ts';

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

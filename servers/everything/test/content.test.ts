import { crc32 } from 'node:zlib';
import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { read, start, texts } from './start.ts';

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('the official tools give the official results', async () => {
    const session = await start(mode);
    expect((await session.call('echo', { message: 'hi' })).text).toBe('Echo: hi');
    expect((await session.call('get-sum', { a: 2, b: '0.5' })).text).toBe('The sum of 2 and 0.5 is 2.5.');
    expect(await session.call('get-structured-content', { location: 'New York' })).toMatchObject({
      text: '{"temperature":33,"conditions":"Cloudy","humidity":82}',
      structuredContent: { temperature: 33, conditions: 'Cloudy', humidity: 82 },
    });
    expect(
      (await session.call('get-annotated-message', { messageType: 'debug', includeImage: true })).content,
    ).toMatchObject([
      {
        text: 'Debug: Cache hit ratio 0.95, latency 150ms',
        annotations: { priority: 0.3, audience: ['assistant'] },
      },
      { type: 'image', annotations: { priority: 0.5, audience: ['user'] } },
    ]);

    const [, ...links] = (await session.call('get-resource-links', { count: 2 })).content;
    expect(links.map(({ name }) => name)).toEqual(['Blob Resource 1', 'Text Resource 2']);
    expect(atob((await read(session, links[0].uri)).blob)).toMatch(
      /^Resource 1: This is a base64 blob created at /,
    );
    expect((await read(session, links[1].uri)).text).toMatch(
      /^Resource 2: This is a plaintext resource created at /,
    );
    const reference = await session.call('get-resource-reference', { resourceId: 7 });
    expect(reference.content[1].resource.uri).toBe('demo://resource/dynamic/text/7');
    expect(texts(reference)[2]).toMatch(/demo:\/\/resource\/dynamic\/text\/7$/);
    expect(await session.call('get-resource-reference', { resourceId: 1.5 })).toMatchObject({
      isError: true,
    });
    await expect(read(session, 'demo://resource/dynamic/text/0')).rejects.toThrow('Invalid resourceId');
  });

  test('prompts, and completion with context', async () => {
    const { client } = await start(mode);
    const prompt = async (name, args) =>
      (await client.getPrompt({ name, arguments: args })).messages.map(({ content }) => content);
    expect(await prompt('simple-prompt')).toMatchObject([
      { text: 'This is a simple prompt without arguments.' },
    ]);
    expect(await prompt('args-prompt', { city: 'Reno', state: '' })).toMatchObject([
      { text: "What's weather in Reno?" },
    ]);
    expect(await prompt('args-prompt', { city: 'Reno', state: 'NV' })).toMatchObject([
      { text: "What's weather in Reno, NV?" },
    ]);
    expect(await prompt('resource-prompt', { resourceType: 'Blob', resourceId: '3' })).toMatchObject([
      { type: 'text' },
      { resource: { uri: 'demo://resource/dynamic/blob/3' } },
    ]);

    const complete = async (ref, name, value, args) =>
      (await client.complete({ ref, argument: { name, value }, context: { arguments: args } })).completion
        .values;
    const team = { type: 'ref/prompt', name: 'completable-prompt' };
    expect(await complete(team, 'department', 'S')).toEqual(['Sales', 'Support']);
    expect(await complete(team, 'name', '', { department: 'Sales' })).toEqual(['David', 'Eve', 'Frank']);
    expect(await complete(team, 'name', '', { department: 'constructor' })).toEqual([]);
    const template = { type: 'ref/resource', uri: 'demo://resource/dynamic/text/{resourceId}' };
    expect([
      await complete(template, 'resourceId', '12'),
      await complete(template, 'resourceId', 'x'),
    ]).toEqual([['12'], []]);
  });
});

test('the image and the sound are well-formed files', async () => {
  const session = await start();
  const png = Buffer.from((await session.call('get-tiny-image')).content[1].data, 'base64');
  const chunks = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    const end = at + 8 + png.readUInt32BE(at);
    chunks.push([
      png.toString('latin1', at + 4, at + 8),
      crc32(png.subarray(at + 4, end)) === png.readUInt32BE(end),
    ]);
  }
  expect(Object.fromEntries(chunks)).toEqual({ IHDR: true, IDAT: true, IEND: true });

  const wav = Buffer.from((await session.call('get-tiny-audio')).content[1].data, 'base64');
  expect([wav.toString('latin1', 8, 16), wav.readUInt32LE(4), wav.readUInt32LE(40)]).toEqual([
    'WAVEfmt ',
    wav.length - 8,
    800,
  ]);
});

test('every listed resource can be read, and each kind of item can have an icon', async () => {
  const session = await start();
  const { client } = session;
  const { resources } = await client.listResources();
  for (const { uri, mimeType } of resources)
    expect(await read(session, uri)).toMatchObject({ uri, mimeType });
  const lists = [
    [client.getServerVersion()],
    resources,
    (await client.listTools()).tools,
    (await client.listPrompts()).prompts,
  ];
  expect(
    lists.map((items) => items.some(({ icons }) => icons?.[0].src.startsWith('data:image/png'))),
  ).not.toContain(false);
});

test('get-env masks values unless the operator opts in', async () => {
  const env = { MY_SECRET: 'hunter2' };
  const masked = await (await start({ env })).call('get-env');
  expect(JSON.parse(masked.text).MY_SECRET).toBe('[masked]');
  expect(new Set(Object.values(JSON.parse(masked.text)))).toEqual(new Set(['[masked]']));
  const revealed = await (await start({ env, args: ['--reveal-env'] })).call('get-env', { prefix: 'MY_' });
  expect(JSON.parse(revealed.text)).toEqual(env);
});

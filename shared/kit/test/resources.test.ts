import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { definePrompt, defineResource, UserError, userMessage } from '../src/index.ts';
import { connectToUrl, EVERY_MODE, temporaryDirectory } from '../src/testing/index.ts';
import { aboutResource, serve } from './example.ts';

const NAMES = ['a', 'b', 'c', 'd', 'e'];

function notes() {
  const watchers = new Set();
  const note = defineResource(
    'note://{name}',
    {
      ...aboutResource('note'),
      list: ({ after = '', limit }) =>
        NAMES.map((name) => ({ uri: `note://${name}`, name }))
          .filter(({ uri }) => uri > after)
          .slice(0, limit),
      complete: { name: (typed) => Array.from({ length: 150 }, (_, index) => typed + index) },
      watch({ name }, { roots }, changed) {
        if (name === 'secret' || roots?.length === 0) throw new UserError('Not yours.');
        const watcher = { name, changed };
        watchers.add(watcher);
        return () => watchers.delete(watcher);
      },
    },
    ({ name }) => {
      if (name === 'gone') throw new UserError('No such note.', { notFound: true });
      if (name === 'broken') throw new Error('private detail');
      return { text: name === 'long' ? JSON.stringify({ rows: Array(50_000).fill('row') }) : name };
    },
  );
  const index = defineResource('index://all', aboutResource('index'), () => ({ text: 'index' }));
  const touch = (name) => {
    for (const watcher of watchers) if (watcher.name === name) watcher.changed();
  };
  const watched = () => [...watchers].map(({ name }) => name);
  return { offers: { resources: [index, note] }, touch, watched };
}

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('resources are listed in pages, read, and bounded', async () => {
    const { client } = await serve(notes().offers, { ...mode, args: ['--page-size', '2'] });
    expect((await client.listResources()).resources.map(({ name }) => name)).toEqual(['index', ...NAMES]);
    const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
    expect(await read('note://caf%C3%A9')).toBe('café');
    expect(JSON.parse(await read('note://long')).truncated).toContain('Partial result');
    await expect(read('note://gone')).rejects.toThrow('No such note.');
    await expect(read('note://broken')).rejects.toThrow(/^(?!.*private).*error id/);
  });

  test('completion stops at 100 values and gives the total', async () => {
    const { client } = await serve(notes().offers, mode);
    const ref = { type: 'ref/resource', uri: 'note://{name}' };
    const { completion } = await client.complete({ ref, argument: { name: 'name', value: 'x' } });
    expect(completion).toMatchObject({ total: 150, hasMore: true, values: { length: 100, 0: 'x0' } });
  });

  test('only what is subscribed is watched, and only for as long', async () => {
    const { offers, touch, watched } = notes();
    const session = await serve(offers, mode);
    const unsubscribe = await session.subscribe('note://a');
    await expect(session.subscribe('note://secret')).rejects.toThrow();
    expect(watched()).toEqual(['a']);
    await expect.poll(() => touch('a') ?? session.updates).toContain('note://a');
    await unsubscribe();
    await expect.poll(watched).toEqual([]);
  });

  test('prompts check their arguments, and a blank optional one is absent', async () => {
    const argsSchema = z.object({ name: z.string().describe('Who.'), tone: z.string().default('warm') });
    const greet = definePrompt(
      'greet',
      { title: 'Greet', description: 'Greets.', argsSchema },
      ({ name, tone }) => ({
        messages: [userMessage(`${tone} ${name}`)],
      }),
    );
    const { client } = await serve({ prompts: [greet] }, mode);
    expect((await client.listPrompts()).prompts[0].arguments).toEqual([
      { name: 'name', description: 'Who.', required: true },
      { name: 'tone', required: false },
    ]);
    const { messages } = await client.getPrompt({ name: 'greet', arguments: { name: 'Ann', tone: '' } });
    expect(messages[0].content.text).toBe('warm Ann');
    await expect(client.getPrompt({ name: 'greet' })).rejects.toMatchObject({ code: -32602 });
  });
});

test.each(['legacy', 'modern'])("one %s client does not hear another's updates", async (era) => {
  const { offers, touch } = notes();
  const one = await serve(offers, { era, transport: 'http' });
  const other = await connectToUrl(one.url, { era });
  await one.subscribe('note://a');
  await other.subscribe('note://b');
  await expect.poll(() => touch('a') ?? one.updates).toContain('note://a');
  await expect.poll(() => touch('b') ?? other.updates).toContain('note://b');
  expect([...new Set(one.updates), ...new Set(other.updates)]).toEqual(['note://a', 'note://b']);
});

test.each(EVERY_MODE.slice(0, 3))(
  'withdrawn roots end their subscriptions ($era, $transport)',
  async (mode) => {
    const { offers, watched } = notes();
    const session = await serve(offers, { ...mode, roots: ['/a'] }, async (caller) => ({
      roots: await caller.roots(),
    }));
    await session.subscribe('note://a');
    await session.setRoots([]);
    await session.client.readResource({ uri: 'note://b' });
    await expect.poll(watched).toEqual([]);
  },
);

test('ending a session ends its watches', async () => {
  const { offers, watched } = notes();
  const session = await serve(offers, { transport: 'http' });
  await session.subscribe('note://a');
  await session.client.transport.terminateSession();
  await expect.poll(watched).toEqual([]);
});

test.each(['stdio', 'http'])('a 2026 list of resources is the same after a call (%s)', async (transport) => {
  const list = (_, { roots }) =>
    (roots ?? [{ uri: 'file:///configured' }]).map(({ uri }) => ({ uri, name: uri }));
  const file = defineResource('file://{+path}', { ...aboutResource('file'), list }, (_, { roots }) => ({
    text: roots[0].uri,
  }));
  const options = { era: 'modern', transport, roots: [temporaryDirectory()] };
  const { client } = await serve({ resources: [file] }, options, async (caller) => ({
    roots: await caller.roots(),
  }));
  const before = await client.listResources();
  expect((await client.readResource({ uri: 'file:///a' })).contents[0].text).toMatch(/^file:/);
  expect(await client.listResources()).toEqual(before);
});

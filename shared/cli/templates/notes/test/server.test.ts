import { connect, EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { tour } from './tour.ts';

const BUNDLE = new URL('../dist/main.cjs', import.meta.url);
const note = { topic: 'garden', text: 'Sow the beans in May.' };

describe.each(EVERY_MODE)('$era client on $transport', (mode) => {
  test('each call of the tour succeeds', async () => {
    const server = await connect(BUNDLE, mode);
    for (const [name, args] of tour().calls) {
      const { isError, text } = await server.call(name, args);
      expect(isError, text).toBeFalsy();
    }
  });

  test('a subscriber hears of a new note, and can read it', async () => {
    const server = await connect(BUNDLE, mode);
    const uri = 'notes://topics/garden';
    await server.subscribe(uri);
    expect((await server.call('add_note', note)).structuredContent).toEqual({ count: 1 });
    await expect.poll(() => server.updates).toEqual([uri]);
    expect((await server.client.readResource({ uri })).contents).toMatchObject([{ text: note.text }]);
  });

  test('the prompt completes its topic and quotes the notes', async () => {
    const server = await connect(BUNDLE, mode);
    await server.call('add_note', note);
    const { completion } = await server.client.complete({
      ref: { type: 'ref/prompt', name: 'review_notes' },
      argument: { name: 'topic', value: 'gar' },
    });
    expect(completion.values).toEqual(['garden']);
    const { messages } = await server.client.getPrompt({
      name: 'review_notes',
      arguments: { topic: 'garden' },
    });
    expect(messages[0].content.text).toContain(note.text);
  });

  test("a summary comes from the client's model", async () => {
    const sample = ({ messages }) => `In short: ${messages[0].content.text}`;
    const server = await connect(BUNDLE, { ...mode, sample });
    await server.call('add_note', note);
    expect((await server.call('summarize_notes', { topic: 'garden' })).text).toBe(`In short: ${note.text}`);
  });
});

test('the pages of a long list add up to every note', async () => {
  const server = await connect(BUNDLE);
  const texts = Array.from({ length: 50 }, (_, index) => `${index} `.padEnd(2000, '"'));
  for (const text of texts) await server.call('add_note', { topic: 'long', text });
  const pages = [];
  do pages.push((await server.call('list_notes', { cursor: pages.at(-1)?.nextCursor })).structuredContent);
  while (pages.at(-1).nextCursor);
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.flatMap(({ notes }) => notes.map(({ text }) => text))).toEqual(texts);
});

test('a full notebook says what to do', async () => {
  const server = await connect(BUNDLE, { args: ['--max-notes', '1'] });
  await server.call('add_note', note);
  expect(await server.call('add_note', note)).toMatchObject({
    isError: true,
    text: expect.stringContaining('--max-notes'),
  });
});

import { EVERY_MODE } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { start, texts } from './start.ts';

const url = 'https://example.com/sign-in';
const links = { elicitation: { url: {} } };

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('roots, sampling and forms', async () => {
    const asked = [];
    const answers = [{ action: 'accept', content: { name: 'Ann', integer: 7 } }, { action: 'decline' }];
    const session = await start({
      ...mode,
      roots: ['file:///work'],
      sample: (params) => asked.push(params) && 'Blue.',
      elicit: (params) => asked.push(params) && answers.shift(),
    });
    expect((await session.call('get-roots-list')).text).toBe(
      'Current MCP Roots (1 total):\n\n1. Unnamed Root\n   URI: file:///work',
    );
    await session.setRoots([]);
    expect((await session.call('get-roots-list')).text).toContain('no roots');

    expect((await session.call('trigger-sampling-request', { prompt: 'Sky?' })).text).toMatch(
      /^LLM sampling result: \n\{.*"Blue\."/s,
    );
    expect(asked[0]).toMatchObject({
      messages: [{ content: { text: 'Resource trigger-sampling-request context: Sky?' } }],
      maxTokens: 100,
      temperature: 0.7,
    });

    expect(texts(await session.call('trigger-elicitation-request'))).toEqual([
      '✅ User provided the requested information!',
      'User inputs:\n- Name: Ann\n- Favorite Integer: 7',
      expect.stringMatching(/^\nRaw result: \{/),
    ]);
    expect(Object.keys(asked[1].requestedSchema.properties)).toHaveLength(13);
    expect((await session.call('trigger-elicitation-request')).text).toContain('declined');
  });

  test('sampling with tools', async () => {
    const session = await start({ ...mode, capabilities: { sampling: { tools: {} } } });
    session.client.setRequestHandler('sampling/createMessage', ({ params: { messages } }) => {
      const [result] = [messages.at(-1).content].flat();
      const use = { type: 'tool_use', id: 'u1', name: 'add', input: { a: 19, b: 23 } };
      return {
        role: 'assistant',
        model: 'm',
        content: result.type === 'tool_result' ? result.content : [use],
      };
    });
    expect((await session.call('trigger-sampling-with-tools')).text).toBe(
      'Tool uses: 1. The model answered: 42',
    );
  });

  test('a link', async () => {
    const asked = [];
    const session = await start({
      ...mode,
      capabilities: links,
      elicit: (params) => asked.push(params) && { action: 'accept' },
    });
    const completed = [];
    session.client.setNotificationHandler(
      'notifications/elicitation/complete',
      ({ params }) => void completed.push(params.elicitationId),
    );
    const { text } = await session.call('trigger-url-elicitation', { url, elicitationId: 'e1' });
    expect(text).toBe(`✅ User completed the URL elicitation flow.\nElicitation ID: e1\nURL: ${url}`);
    expect(asked).toMatchObject([{ mode: 'url', url }]);
    expect(completed).toEqual(mode.era === 'legacy' ? ['e1'] : []);
  });
});

test('errorPath fails once with -32042, and the same call then goes on', async () => {
  const session = await start({ capabilities: links, elicit: () => ({ action: 'cancel' }) });
  const call = () => session.call('trigger-url-elicitation', { url, errorPath: true });
  await expect(call()).rejects.toMatchObject({ code: -32042, data: { elicitations: [{ url }] } });
  expect((await call()).text).toContain('User cancelled');
  await expect(call()).rejects.toMatchObject({ code: -32042 });
});

test('a change of roots is heard', async () => {
  const session = await start({ roots: [] });
  await session.setRoots(['file:///a', 'file:///b']);
  await expect
    .poll(() => session.logs)
    .toMatchObject([{ data: 'Roots updated: 2 root(s) received from client' }]);
});

test('an answer that does not fit the form is shown, and called wrong', async () => {
  const session = await start({
    elicit: () => ({ action: 'accept', content: { name: 'Ann', integer: 500 } }),
  });
  expect(texts(await session.call('trigger-elicitation-request'))[2]).toMatch(
    /^The answer does not fit the form: .*integer/,
  );
});

import { EVERY_MODE, RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { BUNDLE, listen, RawHttp, start, texts } from './start.ts';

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

  test('several rounds', async () => {
    const elicit = ({ message }) => ({
      action: 'accept',
      content: message.includes('name') ? { name: 'Ann' } : { color: 'red' },
    });
    const session = await start({ ...mode, elicit });
    expect((await session.call('trigger-multi-round-input')).text).toBe('Ann likes red.');
    expect((await session.call('test_input_required_result_multi_round')).text).toBe('Ann likes red.');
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

  test('a client without the capability is refused in the way of its era', async () => {
    const session = await start(mode);
    const refusal = mode.era === 'legacy' ? { isError: true } : { code: -32021 };
    for (const name of [
      'get-roots-list',
      'trigger-elicitation-request',
      'trigger-sampling-with-tools',
      'trigger-multi-round-input',
      'test_missing_capability',
    ]) {
      expect(await session.call(name).catch((error) => error)).toMatchObject(refusal);
    }
    expect(await session.call('trigger-elicitation-request-async')).toMatchObject({
      isError: true,
      text: expect.stringContaining('-async'),
    });
    expect((await session.call('trigger-ping')).isError ?? false).toBe(mode.era === 'modern');
  });
});

test('errorPath fails once with -32042, and the same call then goes on', async () => {
  const session = await start({ capabilities: links, elicit: () => ({ action: 'cancel' }) });
  const call = () => session.call('trigger-url-elicitation', { url, errorPath: true });
  await expect(call()).rejects.toMatchObject({ code: -32042, data: { elicitations: [{ url }] } });
  expect((await call()).text).toContain('User cancelled');
  await expect(call()).rejects.toMatchObject({ code: -32042 });
});

test.each(['trigger-elicitation-request', 'test_elicitation_sep1330_enums'])(
  '%s shows a 2025-06-18 client no field with several choices',
  async (name) => {
    const raw = new RawClient(BUNDLE);
    await raw.open('legacy', { revision: '2025-06-18', capabilities: { elicitation: {} } });
    raw.send('tools/call', { name });
    await expect.poll(() => raw.messages.at(-1).method).toBe('elicitation/create');
    const types = Object.values(raw.messages.at(-1).params.requestedSchema.properties).map(
      ({ type }) => type,
    );
    expect(types).toContain('string');
    expect(types).not.toContain('array');
  },
);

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

test("signed state is refused when changed, or when it is another tool's", async () => {
  const raw = new RawHttp((await listen()).url, 'modern', { elicitation: {} });
  const name = 'test_input_required_result_request_state';
  const { requestState } = (await raw.call(name)).result;
  const inputResponses = { confirm: { action: 'accept', content: { ok: true } } };
  const retry = (params) => raw.request('tools/call', { name, inputResponses, requestState, ...params });
  expect((await retry()).result.content[0].text).toContain('state-ok');
  expect((await retry({ requestState: `${requestState}x` })).error.code).toBe(-32602);
  expect((await retry({ name: 'test_input_required_result_tampered_state' })).error.code).toBe(-32602);
  expect((await retry({ requestState: undefined })).result.resultType).toBe('input_required');
});

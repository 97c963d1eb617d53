import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { defineTool, textBlock } from '../src/index.ts';
import { EVERY_MODE } from '../src/testing/index.ts';
import { about, serve } from './example.ts';

const asking = (ask, config = {}) => ({
  tools: [
    defineTool(
      'ask',
      { ...about, inputSchema: z.object({ topic: z.string().optional() }), ...config },
      async (_a, _d, ctx) => ({
        content: [textBlock(JSON.stringify((await ask(ctx)) ?? null))],
      }),
    ),
  ],
});
const shout = ({ messages }) => messages[0].content.text.toUpperCase();
const sampleText = (ctx, prompt) => ctx.sampleText(prompt, { maxTokens: 9 });

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('one handler asks for roots, a form and samples, side by side and in turn', async () => {
    let samples = 0;
    const server = asking(async (ctx) => {
      const [root] = await ctx.caller.roots();
      const { content } = await ctx.elicit('Who?', z.object({ name: z.string() }));
      const parts = await Promise.all([sampleText(ctx, content.name), sampleText(ctx, 'b')]);
      return [root.uri, await sampleText(ctx, `${parts.join('+')} end`)];
    });
    const session = await serve(server, {
      ...mode,
      roots: ['file:///work'],
      elicit: () => ({ action: 'accept', content: { name: 'Ann' } }),
      sample: (params) => ++samples && shout(params),
    });
    expect(JSON.parse((await session.call('ask')).text)).toEqual(['file:///work', 'ANN+B END']);
    expect(samples).toBe(3);
  });

  test.each([
    [{ action: 'accept', content: {} }, 'true'],
    [{ action: 'accept', content: { confirm: false } }, 'false'],
    [{ action: 'decline' }, 'false'],
    [{ action: 'cancel' }, 'false'],
  ])('confirming with %j gives %s', async (answer, expected) => {
    const session = await serve(
      asking((ctx) => ctx.confirm('Sure?')),
      { ...mode, elicit: () => answer },
    );
    expect((await session.call('ask')).text).toBe(expected);
  });

  test('a client without the feature is told so, in the way of its era', async () => {
    for (const [ask, feature, declared] of [
      [(ctx) => sampleText(ctx, 'a'), 'sampling', {}],
      [(ctx) => ctx.confirm('Sure?'), 'elicitation', { form: {} }],
    ]) {
      const session = await serve(asking(ask), mode);
      const words = expect.stringContaining(`This client does not offer ${feature}`);
      expect(await session.call('ask').catch((error) => error)).toMatchObject(
        mode.era === 'legacy'
          ? { isError: true, text: words }
          : { code: -32021, message: words, data: { requiredCapabilities: { [feature]: declared } } },
      );
    }
    const roots = await serve(
      asking((ctx) => ctx.caller.roots()),
      mode,
    );
    expect((await roots.call('ask')).text).toBe('null');
  });

  test("the user's time to answer does not count against the deadline", async () => {
    const elicit = () => sleep(1200, { action: 'accept', content: {} });
    const session = await serve(
      asking((ctx) => ctx.confirm('Sure?'), { deadlineMs: 1000 }),
      { ...mode, elicit },
    );
    expect((await session.call('ask')).text).toBe('true');
  });

  test('changed roots count from the next call', async () => {
    const session = await serve(
      asking((ctx) => ctx.caller.roots()),
      { ...mode, roots: ['file:///a'] },
    );
    expect((await session.call('ask')).text).toContain('file:///a');
    await session.setRoots(() => sleep(50, []));
    expect((await session.call('ask')).text).toBe('[]');
  });
});

test('roots that never come cost one wait, and count if they come after all', async () => {
  let answer;
  const roots = () =>
    new Promise((resolve) => {
      answer = resolve;
    });
  const session = await serve(
    asking((ctx) => ctx.caller.roots()),
    { roots },
  );
  expect((await session.call('ask')).text).toBe('null');
  expect(session.stderr).toMatchObject([{ level: 'warning', reason: 'no answer in 5 s' }]);
  answer(['file:///late']);
  await expect.poll(async () => (await session.call('ask')).text).toContain('file:///late');
});

describe('state between rounds', () => {
  const twoSteps = asking(async (ctx) => sampleText(ctx, await sampleText(ctx, 'a')));
  const options = {
    era: 'modern',
    transport: 'http',
    sample: shout,
    env: { MCP_STATE_SECRET: 's'.repeat(32) },
  };

  async function round({ client }, previous, changes = {}) {
    const reply = { role: 'assistant', model: 'm', content: { type: 'text', text: 'b' } };
    const inputResponses = Object.fromEntries(
      Object.keys(previous?.inputRequests ?? {}).map((key) => [key, reply]),
    );
    const params = { name: 'ask', inputResponses, requestState: previous?.requestState, ...changes };
    return client.request({ method: 'tools/call', params }, { allowInputRequired: true });
  }

  test('works on another replica with the same secret', async () => {
    const [one, other] = [await serve(twoSteps, options), await serve(twoSteps, options)];
    const last = await round(other, await round(one, await round(one)));
    expect(last.content[0].text).toBe('"b"');
  });

  test('is refused when altered, or moved to another call', async () => {
    const session = await serve(twoSteps, options);
    const second = await round(session, await round(session));
    for (const changes of [{ requestState: `${second.requestState}x` }, { arguments: { topic: 'other' } }]) {
      await expect(round(session, second, changes)).rejects.toMatchObject({ code: -32602 });
    }
  });
});

describe.each(['legacy', 'modern'])('a required confirmation (%s)', (era) => {
  const server = asking((ctx) => ctx.requireConfirmation('Delete?'));

  test.each([
    [{ action: 'accept' }, /^null$/],
    [{ action: 'accept', content: { confirm: false } }, /user said no/],
    [{ action: 'decline' }, /user said no/],
    [{ action: 'cancel' }, /without an answer.*--unattended/],
  ])('%j', async (answer, expected) => {
    expect((await (await serve(server, { era, elicit: () => answer })).call('ask')).text).toMatch(expected);
  });

  test('--unattended does not ask', async () => {
    const session = await serve(server, {
      era,
      args: ['--unattended'],
      elicit: () => ({ action: 'decline' }),
    });
    expect((await session.call('ask')).isError).toBeFalsy();
  });
});

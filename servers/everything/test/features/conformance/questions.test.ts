import { EVERY_MODE, RawClient } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { BUNDLE, listen, RawHttp, start } from '../../start.ts';

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('several rounds', async () => {
    const elicit = ({ message }) => ({
      action: 'accept',
      content: message.includes('name') ? { name: 'Ann' } : { color: 'red' },
    });
    const session = await start({ ...mode, elicit });
    expect((await session.call('trigger-multi-round-input')).text).toBe('Ann likes red.');
    expect((await session.call('test_input_required_result_multi_round')).text).toBe('Ann likes red.');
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

import { EVERY_MODE, RawClient } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Conversations } from '../../../src/features/report/conversations.ts';
import { reportSchema } from '../../../src/features/report/format.ts';
import { reportPage } from '../../../src/features/report/page.ts';
import { BUNDLE, envelope, read, reportOf, rulesIn, start } from '../../start.ts';

const notify = (raw, method, params) => raw.write({ jsonrpc: '2.0', method, params });
const call = (raw, name, more = {}) => raw.request('tools/call', { name, ...more });
const SLOW = { name: 'slow_compute', arguments: { seconds: 0.3 } };
const WRONG_FORM = { action: 'accept', content: { name: 7 } };

/** Calls a tool that asks a question, and replies to the question. */
async function answering(raw, name, reply) {
  const id = raw.send('tools/call', { name });
  const question = () => raw.messages.find((message) => message.method && 'id' in message);
  await expect.poll(question).toBeDefined();
  raw.write({ jsonrpc: '2.0', id: question().id, ...reply });
  await raw.replyTo(id);
}

test.each(EVERY_MODE)('a correct client gets no finding ($era, $transport)', async (mode) => {
  const session = await start({
    ...mode,
    args: ['--page-size', '4'],
    roots: ['file:///work'],
    sample: () => 'Yes.',
    elicit: () => ({ action: 'accept', content: { name: 'Ann', email: 'ann@example.com', color: 'red' } }),
    capabilities: { elicitation: { form: {}, url: {} } },
  });
  const { client } = session;
  await Promise.all([client.listPrompts(), client.listResources(), client.listResourceTemplates()]);
  await client.getPrompt({ name: 'simple-prompt' });
  await (await session.subscribe('test://watched-resource'))();
  await session.setRoots([]);
  const tools = [
    'get-roots-list',
    'trigger-elicitation-request',
    'trigger-multi-round-input',
    'test_input_required_result_multiple_inputs',
    'trigger-ping',
  ];
  await Promise.all([...tools, ...tools].map((name) => session.call(name)));
  await session.call('echo-headers', { region: 'é' });
  const stop = new AbortController();
  const options = { signal: stop.signal, onprogress: () => stop.abort() };
  await session
    .call('trigger-long-running-operation', { duration: 60, steps: 1000 }, options)
    .catch(() => {});

  const report = JSON.parse((await read(session, 'demo://report/all')).text);
  expect(rulesIn(report)).toEqual([]);
  expect(report).toMatchObject({
    version: 2,
    findingCount: 0,
    clients: [{ name: 'plumbline', transport: mode.transport }],
  });
  const [{ used, declaredButUnused, methods }] = report.clients;
  expect(used).toEqual(
    expect.arrayContaining([
      'pagination',
      'progress',
      'roots',
      'sampling',
      'elicitation.form',
      'subscriptions',
    ]),
  );
  expect(declaredButUnused).toContain('elicitation.url');
  expect(methods['prompts/get']).toBe(1);
});

describe('a wrong client on stdio gets exactly its finding', () => {
  const CASES = [
    ['legacy', 'invalid-message', (raw) => raw.write('hello\n')],
    ['legacy', 'invalid-message', (raw) => raw.write({ jsonrpc: '2.0', id: null, method: 'ping' })],
    ['legacy', 'invalid-message', (raw) => raw.write([{ jsonrpc: '2.0', id: 'a', method: 'ping' }])],
    ['legacy', 'invalid-params', (raw) => raw.request('resources/read', { url: 'test://static-text' })],
    ['legacy', 'reused-id', (raw) => raw.write({ jsonrpc: '2.0', id: 1, method: 'ping' })],
    [
      'legacy',
      'reused-progress-token',
      (raw) => [1, 2].map(() => raw.send('tools/call', { ...SLOW, _meta: { progressToken: 't' } })),
    ],
    ['legacy', 'invalid-cancellation', (raw) => notify(raw, 'notifications/cancelled', { requestId: 1 })],
    [
      'legacy',
      'cancelled-after-answer',
      async (raw) => {
        for (const _ of [1, 2])
          notify(raw, 'notifications/cancelled', { requestId: (await raw.request('ping')).id });
      },
    ],
    ['legacy', 'undeclared-capability', (raw) => notify(raw, 'notifications/roots/list_changed')],
    [
      'legacy',
      'unimplemented-capability',
      (raw) => answering(raw, 'trigger-elicitation-request', { error: { code: -32601, message: 'No' } }),
    ],
    ['legacy', 'pages-not-followed', (raw) => raw.request('tools/list')],
    ['legacy', 'altered-cursor', (raw) => raw.request('tools/list', { cursor: '2' })],
    ['legacy', 'unknown-response-id', (raw) => raw.write({ jsonrpc: '2.0', id: 99, result: {} })],
    [
      'legacy',
      'unanswered-ping',
      (raw) => answering(raw, 'trigger-ping', { error: { code: -32601, message: 'No' } }),
    ],
    [
      'legacy',
      'invalid-answer',
      (raw) => answering(raw, 'trigger-elicitation-request', { result: { action: 'ok' } }),
    ],
    [
      'legacy',
      'answer-misfits-form',
      (raw) => answering(raw, 'trigger-elicitation-request', { result: WRONG_FORM }),
    ],
    ['legacy', 'task-support-ignored', (raw) => call(raw, 'failing_job')],
    [
      'modern',
      'missing-envelope',
      (raw) =>
        raw.write({ jsonrpc: '2.0', id: 'a', method: 'prompts/get', params: { name: 'simple-prompt' } }),
    ],
    ['modern', 'removed-method', (raw) => raw.request('ping')],
    [
      'modern',
      'reused-id',
      (raw) =>
        [1, 2].map(() =>
          raw.write({
            jsonrpc: '2.0',
            id: 'a',
            method: 'tools/call',
            params: { ...SLOW, _meta: envelope() },
          }),
        ),
    ],
    ['modern', 'undeclared-capability', (raw) => raw.request('tasks/get', { taskId: 'a' })],
    [
      'modern',
      'answer-misfits-form',
      async (raw) => {
        await call(raw, 'trigger-elicitation-request');
        await call(raw, 'trigger-elicitation-request', { inputResponses: { form: WRONG_FORM } });
      },
    ],
    [
      'modern',
      'altered-request-state',
      async (raw) => {
        await call(raw, 'test_input_required_result_request_state');
        await call(raw, 'test_input_required_result_request_state', {
          inputResponses: { confirm: { action: 'decline' } },
        });
      },
    ],
  ];
  const reportFor = async (raw) => (await call(raw, 'get-client-report')).result.structuredContent;

  test.each(CASES)('%s: %s', async (era, rule, misbehave) => {
    const raw = new RawClient(BUNDLE, { args: ['--page-size', '10'] });
    await raw.open(era, { capabilities: { elicitation: {} } });
    if (era === 'modern') await call(raw, 'test_simple_text');
    await misbehave(raw);
    const report = await reportFor(raw);
    expect(rulesIn(report)).toEqual([rule]);
    expect(report.clients[0].findings[0].spec).toContain(era === 'modern' ? '/2026-07-28/' : '/2025-11-25/');
  });

  test('request-before-initialize', async () => {
    const raw = new RawClient(BUNDLE);
    await raw.request('ping');
    await raw.request('prompts/list');
    await raw.open('legacy');
    expect((await reportFor(raw)).clients[0].findings).toEqual([
      {
        rule: 'request-before-initialize',
        level: 'should',
        summary: 'Send no request but ping until initialize has been answered.',
        spec: 'https://modelcontextprotocol.io/specification/2025-11-25/basic/lifecycle#initialization',
        count: 1,
        examples: ['prompts/list came before the answer to initialize.'],
      },
    ]);
  });

  test('missing-initialized', async () => {
    const raw = new RawClient(BUNDLE);
    await raw.request('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: {},
      clientInfo: { name: 'a', version: '1' },
    });
    expect(rulesIn(await reportFor(raw))).toEqual(['missing-initialized']);
    notify(raw, 'notifications/initialized');
    expect(rulesIn(await reportFor(raw))).toEqual(['late-initialized']);
  });
});

describe('one conversation', () => {
  function converse(protocolVersion = '2025-11-25') {
    const conversation = new Conversations(() => undefined).start('stdio', 'stdio');
    let id = 0;
    const tell = (method, params = {}) => conversation.fromClient({ jsonrpc: '2.0', method, params });
    const ask = (method, params = {}, result = {}) => {
      conversation.fromClient({ jsonrpc: '2.0', id: ++id, method, params });
      conversation.fromServer({ jsonrpc: '2.0', id, result });
      return id;
    };
    ask(
      'initialize',
      { protocolVersion, capabilities: {}, clientInfo: { name: 'a', version: '1' } },
      { protocolVersion },
    );
    tell('notifications/initialized');
    return { conversation, ask, tell };
  }

  test.each([
    [1, 64, 'passed'],
    [5, 64, 'passed'],
    [1, 102, 'failed'],
  ])('%i listings of %i pages in a loop have %s', (listings, pages, outcome) => {
    const { conversation, ask } = converse();
    for (let page = 0; page < listings * pages; page++)
      ask('tools/list', { cursor: page % pages ? 'and-again' : undefined }, { nextCursor: 'and-again' });
    expect(conversation.report().rules[outcome]).toContain('cursor-loop-followed');
  });

  test('a single cancellation that crosses its answer proves nothing either way', () => {
    const { conversation, ask, tell } = converse();
    tell('notifications/cancelled', { requestId: ask('ping') });
    expect(conversation.report().rules.notExercised).toContain('cancelled-after-answer');
  });

  test.each([
    ['2024-11-05', '2024-11-05/basic/messages#requests'],
    ['2025-03-26', '2025-03-26/basic#requests'],
  ])('a finding links the revision %s', (revision, section) => {
    const { conversation } = converse(revision);
    conversation.fromClient({ jsonrpc: '2.0', id: 1, method: 'ping' });
    expect(conversation.report().findings[0].spec).toBe(
      `https://modelcontextprotocol.io/specification/${section}`,
    );
  });
});

test('the page counts only the clients that have findings', () => {
  const conversations = new Conversations(() => undefined);
  for (const id of 'abc') conversations.start('http', id);
  conversations.ofSession('b').fromClient(undefined);
  expect(reportPage(conversations.report())).toContain('<h1>1 finding in 1 client</h1>');
});

test('a report that does not fit keeps its verdict, and says where the rest is', async () => {
  const session = await start({ args: ['--max-result-chars', '250'] });
  expect(await reportOf(session)).toMatchObject({
    findingCount: 0,
    omittedClients: 1,
    notice: expect.stringContaining('--report'),
  });
});

test('of many past clients, those with findings are kept longest, and all are counted', () => {
  const conversations = new Conversations(() => undefined);
  for (let index = 0; index < 1000; index++) {
    const conversation = conversations.start('http', `${index}`);
    if (index % 100 === 0) conversation.fromClient(undefined);
    conversations.sessionEnded(`${index}`);
  }
  const report = conversations.report();
  expect([report.clients.length, report.omittedClients, report.findingCount, rulesIn(report).length]).toEqual(
    [200, 800, 10, 10],
  );
});

test('whatever either side sends, the report stays well-formed', () => {
  const methods = [
    'initialize',
    'tools/call',
    'tools/list',
    'tasks/update',
    'tasks/result',
    'elicitation/create',
    'roots/list',
    'notifications/cancelled',
  ];
  const keys = [
    '_meta',
    'capabilities',
    'clientInfo',
    'cursor',
    'nextCursor',
    'inputResponses',
    'inputRequests',
    'requestState',
    'task',
    'protocolVersion',
  ];
  const fields = fc.dictionary(
    fc.constantFrom(...keys),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant(envelope())),
  );
  const message = fc.record(
    {
      jsonrpc: fc.constant('2.0'),
      id: fc.nat(2),
      method: fc.constantFrom(...methods),
      params: fields,
      result: fields,
      error: fc.jsonValue(),
    },
    { requiredKeys: ['jsonrpc'] },
  );
  const property = fc.property(
    fc.array(fc.tuple(fc.boolean(), fc.oneof(message, message, fc.jsonValue())), { size: 'medium' }),
    (messages) => {
      const conversations = new Conversations(() => undefined);
      const conversation = conversations.start('stdio', 'stdio');
      for (const [isClient, sent] of messages) conversation[isClient ? 'fromClient' : 'fromServer'](sent);
      expect(reportSchema.safeParse(conversations.report()).error).toBeUndefined();
    },
  );
  fc.assert(property, { seed: 6, numRuns: 200 });
});

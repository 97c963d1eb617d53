import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { BUNDLE, listen, RawHttp, start } from '../../start.ts';
import { begin, check, only, WALKER } from './run-check.ts';

/** These steps mostly wait. One test takes them all, and the others leave them out. */
const WAITING = 'stream-resumption,timeout,drop-stream';

describe("the SDK's client passes", () => {
  test('on HTTP in 2025, with the scorecard in all its forms', async () => {
    const { status, stdout, report, file, passed, failed } = await check('--', ...WALKER, 'legacy', 'none');
    expect([failed, report.verdict, status]).toEqual([[], 'passed', 0]);
    expect(passed).toEqual(
      expect.arrayContaining([
        'ping',
        'roots',
        'sampling',
        'elicitation',
        'subscription',
        'task-2025',
        'authorization',
        'token-refresh',
        'more-scope',
        'stream-resumption',
        'timeout',
        'expired-session',
        'cursor-loop',
      ]),
    );
    expect(stdout).toMatch(/^walker 1, 2025-11-25 on http\n.*not exercised +crash +Needs stdio/s);
    for (const text of [stdout, file('html')])
      expect(text).toContain(`The check passed: ${passed.length} passed, 0 failed`);
    expect(file('html').match(/<h2>walker 1/g)).toHaveLength(1);
    expect(report.clients.length).toBeGreaterThan(1);
    expect(file('xml').match(/<testcase [^>]*><\/testcase>/g)).toHaveLength(passed.length);
  });

  test('on stdio in 2026, across a crash of the server', async () => {
    const { status, passed, failed } = await check(
      '--skip',
      WAITING,
      '--',
      ...WALKER,
      'modern',
      'none',
      '{command}',
    );
    expect([failed, status]).toEqual([[], 0]);
    expect(passed).toEqual(
      expect.arrayContaining(['crash', 'subscription', 'altered-request-state', 'exit']),
    );
  });
});

test('a careless client fails just the steps that it gets wrong, and is restarted for the rest', async () => {
  const { status, report, file, failed, stderr, named } = await check(
    '--skip',
    `${WAITING},retried-too-early`,
    '--',
    ...WALKER,
    'modern',
    'careless',
    '{url}',
  );
  expect(failed).toEqual(['split', 'not-json', 'bad-schema', 'cursor-loop', 'cursor-loop-followed']);
  expect(named('accepted')).toEqual(['http-429', 'retried-too-early']);
  expect([status, report.verdict]).toEqual([1, 'failed']);
  expect(stderr).toContain(`--skip ${failed}`);
  expect(file('xml')).toContain('<failure message="The client exited with status 3. https://');
  for (const extension of ['xml', 'html']) expect(file(extension)).toContain('&#60;\ufffd[2J&#38;&#62;');
});

test.each([
  ['connects to nothing', [process.execPath, '-e', '0']],
  ['asks for every step and takes none', [...WALKER, 'legacy', 'idle']],
])('a command that %s does not pass', async (_, command) => {
  const { status, report, file } = await check('--skip', 'cursor-loop', '--', ...command);
  expect([status, report.verdict]).toEqual([1, 'incomplete']);
  expect(file('xml')).toContain('name="call-tool"><failure');
});

test('a command that hangs is ended', async () => {
  const { status, stderr } = await check(
    '--timeout',
    '1',
    '--',
    process.execPath,
    '-e',
    'setInterval(() => {}, 1e3)',
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining('silent for 1 s')]);
});

test('without a command it waits, and a client that starts over has failed the open step', async () => {
  const { server, end } = begin('--port', '0');
  await expect.poll(() => server.stderr).toContain('next-check-step');
  const raw = await new RawHttp(/http:\S+/.exec(server.stderr)[0]).open();
  const next = async (args) => (await raw.call('next-check-step', args)).result.structuredContent;
  const first = await next({});
  const second = await next({ step: first.step });
  expect(await next({ step: first.step })).toEqual(second);
  await raw.request(second.method, second.params);
  for (let step = await next({}); !step.done; ) step = await next({ step: step.step });
  expect(await end()).toMatchObject({ status: 1, failed: ['call-tool'] });
});

test.each([
  [['--skip', 'crush'], '"crush"'],
  [['--fault', 'slow'], 'leave out --fault'],
  [['--', 'no-such-program'], 'Cannot run "no-such-program"'],
])('check %j is refused', async (args, message) => {
  const { server } = begin(...args);
  expect([await server.exited, server.stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.each([
  ['legacy', 'bad-sample', 'sampling', 'failed', /error -32602: "Invalid sampling result: model: .*role: /],
  ['modern', 'bad-sample', 'sampling', 'failed', /Invalid sampling result: role: /],
  ['legacy', 'refuses', 'sampling', 'not-exercised', /user refused/],
  ['modern', 'refuses', 'sampling', 'not-exercised', /user refused/],
  ['legacy', 'tools-only', 'completion', 'not-exercised', /lacks/],
  ['modern', 'no-oauth', 'authorization', 'not-exercised', /no OAuth/],
  ['legacy', 'no-pkce', 'authorization', 'failed', /no PKCE challenge/],
  ['modern', 'wrong-verifier', 'authorization', 'failed', /code_verifier/],
  ['legacy', 'no-resource', 'authorization', 'failed', /as its resource/],
  ['legacy', 'runs-out', 'cursor-loop', 'incomplete', /time ran out/],
  ['legacy', 'stays', 'expired-session', 'failed', /session that had got a 404/],
])('in %s, the client %s has %s %s', async (era, flaw, step, outcome, detail) => {
  const { status, row } = await check(...only(step), '--', ...WALKER, era, flaw);
  expect(row(step)).toMatchObject({ outcome, detail: expect.stringMatching(detail) });
  expect(status).toBe(outcome === 'not-exercised' ? 0 : 1);
});

test('an accepted rule is marked so, and nothing is red', async () => {
  const { status, named, file } = await check(
    ...only('http-429'),
    '--skip',
    'retried-too-early',
    '--',
    ...WALKER,
    'modern',
    'careless',
  );
  expect([status, named('accepted')]).toEqual([0, ['http-429', 'retried-too-early']]);
  expect(file('html')).not.toContain('class="failed"');
});

test('a signal while the client hangs after the last step is no pass', async () => {
  needs('POSIX signals');
  const { server, end, file } = begin(...only('call-tool'), '--', ...WALKER, 'legacy', 'hangs-after@exit');
  await expect.poll(() => file('json')).toMatch(/"cursor-loop",\s*"outcome": "not-exercised"/);
  server.child.kill('SIGTERM');
  const { status, named } = await end();
  expect([status, named('incomplete')]).toEqual([1, ['exit']]);
});

test.each([
  ['legacy', '2025-11-25', '2026-07-28'],
  ['modern', '2026-07-28', '2025-06-18'],
])('a refused %s client is told what each side spoke', async (era, asked, spoken) => {
  const { status, stderr, row } = await check('--protocol', spoken, '--', ...WALKER, era, 'none');
  const sides = `walker 1: It asked for ${asked}, and the server speaks ${spoken}.`;
  expect([status, row('connection').detail]).toEqual([1, expect.stringContaining(sides)]);
  expect(stderr).toContain(sides);
  expect(stderr).not.toContain('next-check-step');
});

test.each([[['--skip', 'crush']], [['--timeout', '0']], [['--no-such-flag']], [['--', 'no-such-program']]])(
  "the mistake %j takes away the last run's files, and no other",
  async (args) => {
    const cwd = temporaryDirectory();
    const run = (...rest) =>
      new ServerProcess(bundleCommand(BUNDLE, { cwd, args: ['check', '--report', 'c.json', ...rest] }))
        .exited;
    await run('--', process.execPath, '-e', '0');
    expect(readdirSync(cwd)).toHaveLength(3);
    if (args[0] === '--skip') writeFileSync(join(cwd, 'c.html'), "The user's own page.");
    expect(await run(...args)).toBe(2);
    expect(['json', 'html', 'xml'].filter((type) => existsSync(join(cwd, `c.${type}`)))).toEqual(
      args[0] === '--skip' ? ['html'] : [],
    );
  },
);

test("a later client's pass leaves an earlier one's failure, and events are only added", async () => {
  const server = await listen(...only('call-tool'));
  const take = async (name, isRight) => {
    const raw = new RawHttp(server.url, 'legacy', {}, name);
    await raw.open();
    const next = async (args) => (await raw.call('next-check-step', args)).result.structuredContent;
    const { step, method, params } = await next({});
    const { result } = await raw.request(method, params);
    return next({ step, result: JSON.stringify(isRight ? result : {}) });
  };
  expect((await take('first', false)).verdict).toBe('failed');
  const before = await server.report();
  expect((await take('second', true)).verdict).toBe('passed');
  const { verdict, scorecard, events } = await server.report();
  expect([verdict, events.slice(0, before.events.length)]).toEqual(['failed', before.events]);
  expect(scorecard.find(({ name }) => name === 'call-tool').detail).toMatch(/^first 1: /);
});

test('any server has the check, on the first page of its tools, and a prompt for it', async () => {
  const session = await start({ args: ['--page-size', '5', '--skip', `${WAITING},slow,cursor-loop`] });
  const { tools } = await session.client.request({ method: 'tools/list' });
  const { messages } = await session.client.getPrompt({ name: 'check-client' });
  const named = messages[0].content.text.match(/next-check-step|probe-host|report-probe/g);
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining([...named, 'run-check-step', 'get-client-report']),
  );

  const next = async (answer) => (await session.call('next-check-step', answer)).structuredContent;
  let step = await next({});
  while (!step.done) {
    const taking =
      step.method === 'tools/call'
        ? session.client.callTool(step.params)
        : Promise.reject('A model cannot send this.');
    const answer = await taking.then(
      ({ content }) => ({ result: content[0].text }),
      (error) => ({ error: `${error}` }),
    );
    step = await next({ step: step.step, ...answer });
  }
  expect(step).toMatchObject({
    verdict: 'passed',
    scorecard: expect.stringMatching(/passed +split.*not exercised +crash/s),
  });
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUNDLE, RawHttp, start } from '../../start.ts';

const WALKER = [process.execPath, fileURLToPath(new URL('walker.js', import.meta.url))];
/** These steps mostly wait. One test takes them all, and the others leave them out. */
const WAITING = 'stream-resumption,timeout,drop-stream';

function begin(...args) {
  const cwd = temporaryDirectory();
  const server = new ServerProcess(
    bundleCommand(BUNDLE, { cwd, args: ['check', '--report', 'c.json', ...args] }),
  );
  onTestFinished(() => server.stop('SIGTERM'));
  let stdout = '';
  server.child.stdout.on('data', (chunk) => {
    stdout += chunk;
  });
  const file = (extension) => readFileSync(join(cwd, `c.${extension}`), 'utf8');
  const end = async () => {
    const status = await server.exited;
    const report = JSON.parse(file('json'));
    const named = (outcome) =>
      report.scorecard.filter((row) => row.outcome === outcome).map(({ name }) => name);
    return {
      status,
      stdout,
      stderr: server.stderr,
      report,
      file,
      passed: named('passed'),
      failed: named('failed'),
    };
  };
  return { server, end };
}

const check = (...args) => begin(...args).end();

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
        'stream-resumption',
        'timeout',
        'expired-session',
        'cursor-loop',
      ]),
    );
    expect(stdout).toMatch(/^walker 1, 2025-11-25 on http\n.*not exercised +crash +Needs stdio/s);
    for (const text of [stdout, file('html')])
      expect(text).toContain(`The check passed: ${passed.length} passed, 0 failed`);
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
    expect(passed).toEqual(expect.arrayContaining(['crash', 'altered-request-state', 'exit']));
  });
});

test('a careless client fails just the steps that it gets wrong, and is restarted for the rest', async () => {
  const { status, report, file, failed, stderr } = await check(
    '--skip',
    `${WAITING},retried-too-early`,
    '--',
    ...WALKER,
    'modern',
    'careless',
    '{url}',
  );
  expect(failed).toEqual([
    'split',
    'not-json',
    'duplicate',
    'bad-schema',
    'http-429',
    'cursor-loop',
    'cursor-loop-followed',
  ]);
  expect([status, report.verdict]).toEqual([1, 'failed']);
  expect(stderr).toContain(`--skip ${failed}`);
  expect(file('xml')).toContain('<failure message="The client exited with status 3."/>');
  for (const extension of ['xml', 'html']) expect(file(extension)).toContain('&#60;\ufffd[2J&#38;&#62;');
});

test.each([
  ['connects to nothing', [process.execPath, '-e', '0']],
  ['asks for every step and takes none', [...WALKER, 'legacy', 'idle']],
])('a command that %s does not pass', async (_, command) => {
  const { status, report, file } = await check('--skip', 'cursor-loop', '--', ...command);
  expect([status, report.verdict]).toEqual([1, 'incomplete']);
  expect(file('xml')).toContain('name="complete"><failure');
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
      step.method === 'tools/call' ? session.client.callTool(step.params) : Promise.reject('A model cannot.');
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

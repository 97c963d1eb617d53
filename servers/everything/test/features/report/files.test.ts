import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { EVERY_MODE, needs, RawClient, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { mask, maskText } from '../../../src/domain/masking.ts';
import { reportSchema } from '../../../src/features/report/format.ts';
import { BUNDLE, listen, RawHttp, rulesIn, start } from '../../start.ts';

const text = (...path) => readFileSync(join(...path), 'utf8');
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');
const linesOf = (jsonl) =>
  jsonl
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('--report', () => {
  test.each(EVERY_MODE)('writes JSON and a page at exit ($era, $transport)', async (mode) => {
    if (mode.transport === 'http') needs('POSIX signals');
    const cwd = temporaryDirectory();
    const session = await start({ ...mode, cwd, args: ['--report', 'out/client.json'] });
    await session.call('echo', { message: 'a' });
    await session.close();
    expect(JSON.parse(text(cwd, 'out/client.json'))).toMatchObject({
      findingCount: 0,
      clients: [{ methods: { 'tools/call': 1 } }],
    });
    expect(text(cwd, 'out/client.html')).toContain('<h1>No findings</h1>');
    expect(readdirSync(join(cwd, 'out'))).toHaveLength(2);
  });

  test('says all that format 1 said, and shows what a client wrote as text', async () => {
    const cwd = temporaryDirectory();
    const raw = new RawClient(BUNDLE, { cwd, args: ['--report', 'r.json', '--page-size', '2'] });
    const clientInfo = { name: '<b>Ann & Co</b>', version: '1' };
    await raw.request('initialize', {
      protocolVersion: '2025-11-25',
      capabilities: { sampling: {} },
      clientInfo,
    });
    await raw.request('tools/list');
    await raw.process.stop();
    const report = JSON.parse(text(cwd, 'r.json'));
    expect(report).toMatchObject({ ...reportSchema.parse(JSON.parse(fixture('report-1.json'))), version: 2 });
    expect(report).toMatchObject(JSON.parse(fixture('report-2.json')));
    expect(text(cwd, 'r.html')).toContain('&#60;b&#62;Ann &#38; Co');
    expect(text(cwd, 'r.html')).toContain('pagination#implementation-guidelines');
  });

  test('is there after a crash, and after a kill', async () => {
    for (const args of [['--fault', 'crash'], []]) {
      const cwd = temporaryDirectory();
      const raw = new RawClient(BUNDLE, { cwd, args: ['--report', 'r.json', ...args] });
      raw.send('tools/call', { name: 'test_simple_text' });
      await expect
        .poll(() => rulesIn(JSON.parse(text(cwd, 'r.json'))))
        .toEqual(['request-before-initialize']);
      raw.process.child.kill('SIGKILL');
    }
  });
});

describe('--record', () => {
  test('keeps format 1, and appends to an earlier run', async () => {
    const cwd = temporaryDirectory({ 'wire.jsonl': fixture('record-1.jsonl') });
    const raw = new RawClient(BUNDLE, { cwd, args: ['--record', 'wire.jsonl'] });
    await raw.request('ping');
    raw.write('password=hunter2\n');
    await raw.process.stop();
    const earlier = linesOf(fixture('record-1.jsonl'));
    expect(linesOf(text(cwd, 'wire.jsonl'))).toEqual([
      ...earlier,
      ...earlier.map((line) => ({ ...line, time: expect.any(String) })),
    ]);
  });

  test('holds both sides of HTTP, faults included, and no token', async () => {
    const file = join(temporaryDirectory(), 'wire.jsonl');
    const server = await listen('--record', file, '--fault', 'not-json');
    const raw = await new RawHttp(`${server.url}?access_token=s3cret-a`).open();
    const headers = { authorization: 'Bearer s3cret-b', cookie: 'id=s3cret-c', 'x-api-key': 's3cret-d' };
    const reply = await raw.call('echo', { message: 'use Bearer s3cret-e', apiKey: 's3cret-f' }, headers);
    expect(reply.result.content[0].text).toBe('Echo: use Bearer s3cret-e');
    expect(text(file)).not.toContain('s3cret');
    expect(text(file)).not.toContain(reply.headers.get('mcp-session-id'));
    expect(linesOf(text(file)).filter(({ exchange }) => exchange === 3)).toMatchObject([
      { from: 'client', client: 1, http: { method: 'POST', headers: { authorization: '[masked]' } } },
      { from: 'client', message: { method: 'tools/call' } },
      { from: 'server', http: { status: 200 } },
      { from: 'server', text: 'This line is not JSON.' },
      { from: 'server', message: { result: { content: [{ text: 'Echo: use Bearer [masked]' }, {}] } } },
    ]);
  });
});

describe('masking', () => {
  test.each([
    ['https://ann:pw@example.com/?code=abc&page=2', 'https://[masked]@example.com/?code=[masked]&page=2'],
    [
      '{\n  "GITHUB_TOKEN": "a\\"b",\n  "HOME": "/h"\n}',
      '{\n  "GITHUB_TOKEN": "[masked]",\n  "HOME": "/h"\n}',
    ],
    [`a jwt eyJ${'a'.repeat(12)}.b.c, a key sk-${'x'.repeat(20)}`, 'a jwt [masked], a key [masked]'],
    [
      'Bearer error="invalid_token" and a task-based-execution-pattern',
      'Bearer error="invalid_token" and a task-based-execution-pattern',
    ],
  ])('%j', (given, masked) => {
    expect(maskText(given)).toBe(masked);
  });

  test('goes by name at any depth, and leaves the protocol readable', () => {
    const protocol = {
      _meta: { progressToken: 3 },
      maxTokens: 5,
      password: { type: 'string', description: 'Yours.' },
    };
    expect(mask({ ...protocol, credentials: { user: 'a', pins: [1] } })).toEqual({
      ...protocol,
      credentials: { user: '[masked]', pins: ['[masked]'] },
    });
  });

  test('gets through long runs of what starts a secret', () => {
    for (const unit of ['eyJ', 'token', '://a:', ' ', 'token":"\\'])
      expect(maskText(unit.repeat(300_000))).toBeTypeOf('string');
  });
});

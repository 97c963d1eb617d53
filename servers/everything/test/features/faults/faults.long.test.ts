import { EVERY_MODE, RawClient } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseFaults } from '../../../src/features/faults/catalogue.ts';
import { FaultPlan } from '../../../src/features/faults/plan.ts';
import { piecesOf } from '../../../src/wire/outlet.ts';
import { BUNDLE, listen, RawHttp, start } from '../../start.ts';

const ECHO = { name: 'echo', arguments: { message: 'héllo' } };
const flags = (...faults) => faults.flatMap((fault) => ['--fault', fault]);

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('a sound client sees through a slow, split, doubled and cluttered reply', async () => {
    const session = await start({
      ...mode,
      args: flags('slow:ms=200,split:ms=10', 'duplicate', 'unknown-id', 'not-json'),
    });
    const before = performance.now();
    const replies = await Promise.all(['é1', 'é2'].map((message) => session.call('echo', { message })));
    expect(replies.map(({ text }) => text)).toEqual(['Echo: é1', 'Echo: é2']);
    expect(performance.now() - before).toBeGreaterThan(190);
  });

  test('a crash comes after the progress, in place of the result', async () => {
    const session = await start({ ...mode, args: flags('crash') });
    const steps = [];
    const options = { onprogress: ({ progress }) => steps.push(progress), timeout: 2000 };
    void session.call('trigger-long-running-operation', { duration: 0.2, steps: 2 }, options).then(
      () => steps.push('result'),
      () => {},
    );
    expect(await session.process.exited).toBe(70);
    await expect.poll(() => steps).toEqual([1, 2]);
  });

  test('a cursor that loops', async () => {
    const { prompts } = await (await start(mode)).client.listPrompts();
    const { client } = await start({
      ...mode,
      args: ['--page-size', `${prompts.length - 1}`, ...flags('cursor-loop:on=prompts/list')],
    });
    const firstNames = [];
    let cursor;
    for (const _ of [1, 2, 3, 4]) {
      const page = await client.request({ method: 'prompts/list', params: { cursor } });
      firstNames.push(page.prompts[0].name);
      cursor = page.nextCursor;
    }
    expect(firstNames.slice(2)).toEqual(firstNames.slice(0, 2));
    expect(firstNames[1]).not.toBe(firstNames[0]);
  });
});

describe('on the wire', () => {
  const expected = [
    'This line is not JSON.',
    expect.stringContaining('"id":"never-requested"'),
    ...Array(2).fill(expect.stringContaining('"id":2')),
  ];
  const clutter = flags('not-json,unknown-id,duplicate');

  test('stdio gets the clutter, also after the end of its input', async () => {
    const raw = new RawClient(BUNDLE, { args: [...clutter, ...flags('slow:ms=100')] });
    await raw.open('legacy');
    raw.send('tools/call', ECHO);
    expect(await raw.process.stop()).toBe(0);
    expect(raw.lines.slice(1)).toEqual(expected);
  });

  test('HTTP gets the clutter', async () => {
    const raw = await new RawHttp((await listen(...clutter)).url).open();
    expect((await raw.request('tools/call', ECHO)).lines).toEqual(expected);
  });

  test('a split falls inside a character, and loses nothing', () => {
    expect(piecesOf('"é"\n').map((piece) => piece.toString('hex'))).toEqual(['22c3', 'a922', '0a']);
    const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      expect(Buffer.concat(piecesOf(`{${text}}\n`)).toString()).toBe(`{${text}}\n`);
    });
    fc.assert(property, { seed: 6 });
  });

  test('the default oversized result is more than a client takes', async () => {
    const { lines } = await new RawHttp((await listen(...flags('oversized'))).url, 'modern').request(
      'tools/call',
      ECHO,
    );
    expect(lines[0].length).toBeGreaterThan(16 * 2 ** 20);
  });
});

describe('a dropped stream', () => {
  test('on stdio is half a line, and the end', async () => {
    const raw = new RawClient(BUNDLE, { args: flags('drop-stream') });
    await raw.open('legacy');
    raw.send('tools/call', ECHO);
    expect(await raw.process.exited).toBe(0);
    expect(raw.lines[1]).toMatch(/^\{"result".*[^}]$/);
  });

  test('in a session is resumed, and the result arrives', async () => {
    const session = await start({ transport: 'http', args: flags('drop-stream') });
    expect((await session.call('echo', ECHO.arguments)).text).toBe('Echo: héllo');
  });

  test('in 2026 is lost, and the server goes on', async () => {
    const raw = new RawHttp((await listen(...flags('drop-stream:times=1'))).url, 'modern');
    await expect(raw.request('tools/call', ECHO)).rejects.toThrow('terminated');
    expect((await raw.request('tools/call', ECHO)).result.content).toHaveLength(1);
  });
});

test.each(['legacy', 'modern'])('401, 429 and 500 in turn, and then the result (%s)', async (era) => {
  const { url } = await listen(...flags('http-401:times=1', 'http-429:times=1:ms=3000', 'http-500:times=1'));
  const raw = await new RawHttp(url, era).open();
  const replies = [];
  for (const _ of [1, 2, 3, 4]) replies.push(await raw.request('tools/call', ECHO));
  expect(replies.map(({ status }) => status)).toEqual([401, 429, 500, 200]);
  expect([replies[0].headers.get('www-authenticate'), replies[1].headers.get('retry-after')]).toEqual([
    'Bearer error="invalid_token"',
    '3',
  ]);
});

test('percent hits the same calls for the same seed', () => {
  const hits = (seed) => {
    const plan = new FaultPlan(parseFaults('slow:percent=30'), seed);
    return Array.from(
      { length: 1000 },
      (_, id) => plan.draw({ id, method: 'tools/call', params: {} }, 'reply').length,
    );
  };
  expect(hits(1)).toEqual(hits(1));
  expect(hits(1)).not.toEqual(hits(2));
  expect(hits(1).filter(Boolean).length / 1000).toBeCloseTo(0.3, 1);
});

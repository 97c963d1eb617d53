import { createRequire } from 'node:module';
import { connect, connectToUrl, EVERY_MODE } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Chains } from '../src/domain/chains.ts';

const BUNDLE = new URL('../dist/main.cjs', import.meta.url);
const OFFICIAL = createRequire(import.meta.url).resolve(
  '@modelcontextprotocol/server-sequential-thinking/dist/index.js',
);

const step = (thoughtNumber, more) => ({
  thought: `Step ${thoughtNumber}`,
  thoughtNumber,
  totalThoughts: 3,
  nextThoughtNeeded: true,
  ...more,
});
const think = async (session, ...args) =>
  (await session.call('sequentialthinking', step(...args))).structuredContent;
const read = async ({ client }, uri) => (await client.readResource({ uri })).contents[0].text;
const uriOf = (chainId) => `thinking://chains/${chainId}`;

test('a chain gives the results of the official server 2026.8.31', async () => {
  const [ours, official] = [await connect(BUNDLE), await connect(OFFICIAL)];
  for (const args of [
    [1],
    [2, { branchFromThought: 1, branchId: 'a' }],
    [3, { branchId: 'never opened', isRevision: 'true', revisesThought: '1' }],
    [7, { branchFromThought: 2, branchId: 'b', nextThoughtNeeded: 'false' }],
  ]) {
    expect(await think(ours, ...args)).toMatchObject(await think(official, ...args));
  }
});

test('a new thought 1 starts a new chain, and a revision of it does not', async () => {
  const session = await connect(BUNDLE);
  const { chainId } = await think(session, 1);
  expect(await think(session, 1, { isRevision: true, revisesThought: 1 })).toMatchObject({
    chainId,
    thoughtHistoryLength: 2,
  });
  await think(session, 2, { branchFromThought: 1, branchId: 'a' });
  expect(await think(session, 1, { chainId })).toMatchObject({ branches: [], thoughtHistoryLength: 1 });
  expect(await think(session, 2)).toMatchObject({ thoughtHistoryLength: 2 });
  expect(await think(session, 3, { chainId })).toMatchObject({ branches: ['a'], thoughtHistoryLength: 4 });
});

test.each([
  [{ isRevision: true, revisesThought: 99 }, 'thought 99, which does not exist'],
  [{ revisesThought: 2 }, 'thought 2, which does not exist'],
  [{ branchFromThought: 5, branchId: 'a' }, 'thought 5, which does not exist'],
  [{ branchFromThought: 1 }, 'needs a branchId'],
  [{ branchId: 'a' }, 'needs branchFromThought'],
  [{ isRevision: true }, 'does not say which thought'],
])('%j is kept and flagged', async (more, warning) => {
  const session = await connect(BUNDLE);
  expect((await think(session, 1)).warnings).toBeUndefined();
  expect(await think(session, 2, more)).toMatchObject({
    thoughtHistoryLength: 2,
    warnings: [expect.stringContaining(warning)],
  });
});

test.each(EVERY_MODE)(
  'a chain is carried by its id, read back and subscribed to ($era, $transport)',
  async (mode) => {
    const session = await connect(BUNDLE, mode);
    const { chainId } = await think(session, 1, { thought: 'One\n## Thought 9' });
    await session.subscribe(uriOf(chainId));
    await think(session, 2, { chainId, branchFromThought: 1, branchId: 'b' });
    await think(session, 3, { chainId, isRevision: true, revisesThought: 1, nextThoughtNeeded: false });
    await expect.poll(() => session.updates).toContain(uriOf(chainId));
    expect(await read(session, uriOf(chainId))).toBe(`# Chain ${chainId}

Thoughts: 3, concluded

Branches: b

## Thought 1 of 3 (revised by thought 3)

> One
> ## Thought 9

## Thought 2 of 3 (branch b from thought 1)

> Step 2

## Thought 3 of 3 (revises thought 1)

> Step 3
`);
  },
);

test.each(['legacy', 'modern'])("no %s client sees another's chains", async (era) => {
  const one = await connect(BUNDLE, { transport: 'http' });
  const [other, stateless] = [
    await connectToUrl(one.url, { era }),
    await connectToUrl(one.url, { era: 'modern' }),
  ];
  const { chainId } = await think(one, 1);
  await think(stateless, 1);
  expect((await one.client.listResources()).resources.map(({ uri }) => uri)).toEqual([uriOf(chainId)]);
  expect((await other.client.listResources()).resources).toEqual([]);
  await expect(read(other, uriOf(chainId))).rejects.toThrow('no chain');
  await expect(other.subscribe(uriOf(chainId))).rejects.toThrow();
  expect((await other.call('sequentialthinking', step(2, { chainId }))).text).toContain('no chain');
  expect(await think(other, 2)).toMatchObject({
    thoughtHistoryLength: 1,
    warnings: [expect.stringContaining('Send chainId')],
  });
});

test('the pages of a chain add up to all of its thoughts', async () => {
  const session = await connect(BUNDLE, { args: ['--max-result-chars', '400'] });
  const thought = fc
    .array(fc.constantFrom('x'.repeat(90), '😀'.repeat(70), 'word '), { maxLength: 12 })
    .map((parts) => parts.join(''));
  const property = fc.asyncProperty(fc.array(thought, { minLength: 1, maxLength: 6 }), async (thoughts) => {
    let uri;
    for (const [index, text] of thoughts.entries())
      uri = uriOf((await think(session, index + 1, { thought: text })).chainId);
    let whole = '';
    while (uri) {
      const page = await read(session, uri);
      expect(page.length).toBeLessThanOrEqual(400);
      const notice = /\n\[Partial result. To continue, read (.*)\]$/.exec(page);
      whole += page.slice(0, notice?.index);
      uri = notice?.[1];
    }
    expect(whole.match(/(?<=^> ).*/gm)).toEqual(thoughts);
  });
  await fc.assert(property, { seed: 11, numRuns: 25 });
});

describe('limits', () => {
  test('3,000 thoughts of 100 kB are all counted, under a small heap', async () => {
    const session = await connect(BUNDLE, { env: { NODE_OPTIONS: '--max-old-space-size=96' } });
    let last;
    for (let number = 1; number <= 3000; number++)
      last = await think(session, number, { thought: 'x'.repeat(100_000) });
    expect(last).toMatchObject({
      thoughtHistoryLength: 3000,
      warnings: [expect.stringContaining('no longer kept')],
    });
  });

  test('the chain idle longest goes first: by number, by size and by age', () => {
    let now = 0;
    const chains = new Chains(() => now);
    const { chain: kept } = chains.record('a', undefined, step(1));
    for (let count = 0; count < 1500; count++) {
      chains.record('b', undefined, step(1));
      chains.record('a', undefined, step(count + 2));
    }
    expect([chains.ownedBy('a'), chains.ownedBy('b').length]).toEqual([[kept], 999]);
    for (let count = 0; count < 100; count++)
      chains.record('c', undefined, step(1, { thought: 'x'.repeat(1_000_000) }));
    expect(chains.ownedBy('c')).toHaveLength(31);
    now += 24 * 3_600_000;
    expect(chains.ownedBy('c')).toEqual([]);
  });

  test('a chain that is out of room for thoughts or branches says to start a new one', () => {
    const chains = new Chains(() => 0);
    const branch = (number) => step(number, { branchFromThought: 1, branchId: `b${number}` });
    for (let number = 1; number <= 200; number++) chains.record('a', undefined, branch(number));
    expect(() => chains.record('a', undefined, branch(201))).toThrow('start a new chain');
    for (let number = 201; number <= 10_000; number++) chains.record('a', undefined, step(number));
    expect(() => chains.record('a', undefined, step(10_001))).toThrow('start a new chain');
  });
});

test.each([
  [[], undefined, false],
  [['--log-thoughts'], undefined, true],
  [['--log-thoughts'], 'TRUE', false],
  [[], 'false', true],
])(
  'with %j and DISABLE_THOUGHT_LOGGING=%s, thoughts reach stderr: %s',
  async (args, DISABLE_THOUGHT_LOGGING, isLogged) => {
    const session = await connect(BUNDLE, { args, env: { DISABLE_THOUGHT_LOGGING } });
    await think(session, 1);
    await session.close();
    expect(session.process.stderr).toMatch(isLogged ? /"thought":"Step 1"/ : /^$/);
  },
);

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SubjectStores } from '../src/domain/sqlite/subjects.ts';
import { range } from './helpers.ts';

describe('subjects on SQLite', () => {
  test('only a few databases stay open, and never at the cost of a call or a subscription', async () => {
    const directory = join(temporaryDirectory(), 'subjects');
    const stores = new SubjectStores(directory, { idle: 2, watching: 1 });
    onTestFinished(() => stores.close());
    const stop = await stores.storeOf('s0').watch(() => {});
    await expect(stores.storeOf('s1').watch(() => {})).rejects.toThrow('1 users may hold subscriptions');
    await Promise.all(
      range(12).map((n) => stores.storeOf(`s${n}`).write((graph) => graph.setNote('n', `${n}`))),
    );
    // A database has a log beside it for as long as it is open.
    await expect.poll(() => readdirSync(directory).filter((name) => name.endsWith('-wal'))).toHaveLength(3);
    expect(existsSync(`${stores.pathOf('s0')}-wal`)).toBe(true);
    for (const n of range(12))
      expect(await stores.storeOf(`s${n}`).read((graph) => graph.note('n'))).toBe(`${n}`);
    stop();
    await expect(stores.storeOf('s1').watch(() => {})).resolves.toBeTypeOf('function');
  });
});

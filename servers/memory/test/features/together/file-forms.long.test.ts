import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { place, range, run, SAMPLE, toJsonl } from '../../helpers.ts';

const CLEAN = toJsonl(SAMPLE);

describe('import and export', () => {
  test('a page replaces an earlier page, and no other file', () => {
    const { directory, options } = place(CLEAN);
    const [ours, other] = [join(directory, 'new/graph.html'), join(directory, 'index.html')];
    for (const _ of range(2)) expect(run(['export', ours], options).stdout).toContain('Wrote 3 entities');
    writeFileSync(other, '<h1>Mine</h1>');
    expect(run(['export', other], options).stderr).toContain('was not overwritten');
    expect(readFileSync(other, 'utf8')).toBe('<h1>Mine</h1>');
  });
});

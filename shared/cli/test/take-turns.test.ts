import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { takeTurns } from '../checkout/take-turns.js';

function scratch() {
  const directory = mkdtempSync(join(tmpdir(), 'plumbline-turns-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return { lock: join(directory, 'lock'), log: join(directory, 'log') };
}

test('processes that start together work one after another', async () => {
  const { lock, log } = scratch();
  const script = `
    import { appendFileSync } from 'node:fs';
    import { takeTurns } from ${JSON.stringify(new URL('../checkout/take-turns.js', import.meta.url))};
    const [, lock, log] = process.argv;
    takeTurns(lock, () => {
      appendFileSync(log, '(');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
      appendFileSync(log, ')');
    });`;
  const start = () => promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, lock, log]);
  await Promise.all([start(), start(), start(), start()]);
  expect(readFileSync(log, 'utf8')).toBe('()()()()');
});

test('the lock of a process that has ended is taken over', () => {
  const { lock } = scratch();
  writeFileSync(lock, String(spawnSync(process.execPath, ['-e', '']).pid));
  let holder;
  takeTurns(lock, () => {
    holder = Number(readFileSync(lock, 'utf8'));
  });
  expect(holder).toBe(process.pid);
  expect(existsSync(lock)).toBe(false);
});

import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BUNDLE, run } from '../../helpers.ts';
import { freePort } from './cluster.ts';

test('the driver is not in the bundle that every start reads', () => {
  const holdsDriver = (file) => readFileSync(new URL(file, BUNDLE), 'utf8').includes('SCRAM-SHA-256');
  expect(['bundle.cjs', 'pg.lazy.cjs'].map(holdsDriver)).toEqual([false, true]);
});

test.each([
  ['postgres://me:hush@127.0.0.1:PORT/memory', 1, 'postgres://127.0.0.1:PORT/memory is unavailable'],
  ['postgres://127.0.0.1:PORT/memory?password=hush', 1, 'is unavailable'],
  ['postgres://127.0.0.1:PORT/hush@127.0.0.1/memory', 2, 'percent-encode'],
  ['postgres://me:hush#1@127.0.0.1:PORT/memory', 2, 'percent-encode'],
  ['postgres://me:hush@127.0.0.1:port/memory', 2, 'cannot be used'],
  ['postgres://me:hush@127.0.0.1:PORT/memory?sslrootcert=missing.pem', 2, 'certificate'],
  ['postgres://me:hush@127.0.0.1:PORT/memory?sslmode=on', 2, 'sslmode must be one of disable, allow'],
  [
    'postgres://me:hush@127.0.0.1:PORT/memory?sslmode=require&sslrootcert=system',
    2,
    'needs sslmode=verify-full',
  ],
  ['postgres://me:hush@/memory?host=127.0.0.1&port=PORT,2', 2, 'one for each host'],
  ['jdbc:postgresql://me:hush@127.0.0.1:PORT/memory', 2, 'starts with postgres://'],
  ['host=127.0.0.1 password=hush', 2, 'starts with postgres://'],
])('--database %s is refused without showing the password', async (url, status, message) => {
  const port = await freePort();
  const { stderr, ...result } = run(['--database', url.replace('PORT', port)]);
  expect([result.status, stderr]).toEqual([status, expect.stringContaining(message.replace('PORT', port))]);
  expect(stderr).not.toContain('hush');
});

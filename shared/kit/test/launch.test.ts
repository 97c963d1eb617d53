import { expect, test } from 'vitest';
import * as z from 'zod';
import { decodeCursor, encodeCursor, UsageError, unexpandedVariable } from '../src/index.ts';
import { parseOptions } from '../src/internal.ts';
import { COMMON_OPTIONS, readSettings } from '../src/launch/settings.ts';

const settingsOf = (line, env = {}) =>
  readSettings(parseOptions(line.split(' '), COMMON_OPTIONS).values, env);

test('HTTP listens on loopback, at --port, else PORT, else 3001', () => {
  expect(settingsOf('--http').http).toMatchObject({ host: '127.0.0.1', port: 3001 });
  expect(settingsOf('--http', { PORT: '81' }).http.port).toBe(81);
  expect(settingsOf('--http --port=82', { PORT: '81' }).http.port).toBe(82);
  expect(settingsOf('--tools a,b --tools c', { PORT: 'not for us' }).tools).toEqual(['a', 'b', 'c']);
});

test.each([
  ['--port', 'needs a value'],
  ['--port --http', 'needs a value'],
  ['--port 1e3', 'whole number'],
  ['--http=yes', 'takes no value'],
  ['--log-level loud', 'one of debug'],
  ['--max-result-chars 5', 'at least 200'],
  ['--constructor', 'Unknown flag'],
  ['--http --host 0.0.0.0', '--allow-unauthenticated'],
])('%s is refused', (line, message) => {
  expect(() => settingsOf(line)).toThrow(UsageError);
  expect(() => settingsOf(line)).toThrow(message);
});

test('a variable that the client did not expand is noticed', () => {
  for (const text of [`\${HOME}/a`, '$HOME/a', '%APPDATA%\\a', '%AppData%\\a', '$env:APPDATA\\a'])
    expect(unexpandedVariable(text)).toContain('not expanded');
  for (const text of ['/a/$b', 'C:\\$RECYCLE.BIN', 'file:///%C3%A9'])
    expect(unexpandedVariable(text)).toBeUndefined();
});

test('a cursor works only for the query that made it', () => {
  const cursor = encodeCursor(['search', '*.py'], 'café');
  expect(decodeCursor(['search', '*.py'], cursor, z.string())).toBe('café');
  expect(() => decodeCursor(['search', '*.js'], cursor, z.string())).toThrow('Invalid cursor');
  expect(() => decodeCursor(['search', '*.py'], cursor.slice(0, -3), z.string())).toThrow('Invalid cursor');
});

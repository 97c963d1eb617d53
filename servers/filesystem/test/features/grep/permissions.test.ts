import { spawnSync } from 'node:child_process';
import { chmodSync, chownSync, cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from '@plumbline-mcp/kit/client';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';

const NOBODY = 65_534;
const AS_NOBODY = [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups', process.execPath];

// Only root can set up files of two owners, and then start the server as someone who may not do everything.
const canDropRoot = process.getuid?.() === 0 && spawnSync('setpriv', [...AS_NOBODY, '-v']).status === 0;

test('an ordinary user gets clear refusals, and files keep their owner', async ({ skip }) => {
  skip(!canDropRoot, 'needs root and setpriv');
  const home = temporaryDirectory({
    'p/locked': 'old',
    'p/shared': 'old',
    'p/fixed/f': 'old',
    'p/closed/f': 'old',
    'p/secret': 'old',
  });
  const at = (name) => join(home, 'p', name);
  cpSync(new URL('../../../dist', import.meta.url), join(home, 'dist'), { recursive: true });
  for (const name of ['..', '.', 'locked', 'fixed/f']) chownSync(at(name), NOBODY, NOBODY);
  for (const [name, mode] of Object.entries({ locked: 0o444, shared: 0o666, closed: 0o700, secret: 0o600 }))
    chmodSync(at(name), mode);
  const args = [...AS_NOBODY, join(home, 'dist/main.cjs'), at('.')];
  const server = await launch({
    command: 'setpriv',
    args,
    env: { PATH: process.env.PATH, HOME: home },
    cwd: home,
  });
  onTestFinished(server.close);
  const write = (path) => server.call('write_file', { path, content: 'new' });

  expect((await write('locked')).text).toMatch(/^EACCES.*lacks permission/);
  expect((await server.call('delete_path', { path: 'fixed/f' })).text).toContain('EACCES');
  for (const path of ['shared', 'fixed/f']) expect((await write(path)).isError).toBeFalsy();
  expect(['locked', 'shared', 'fixed/f'].map((name) => readFileSync(at(name), 'utf8'))).toEqual([
    'old',
    'new',
    'new',
  ]);
  expect(statSync(at('shared')).uid).toBe(0);

  expect((await server.call('copy_file', { source: 'closed', destination: 'copy' })).text).toContain(
    'EACCES',
  );
  expect(readdirSync(at('.'))).toEqual(['closed', 'fixed', 'locked', 'secret', 'shared']);
  const { content } = await server.call('grep_files', { compact: false, path: '.', pattern: 'old' });
  expect(content.map(({ text }) => text)).toEqual([
    `${at('locked')}:1:old`,
    '2 files or directories could not be read.',
  ]);
  expect((await server.call('get_file_info', { path: 'secret' })).text).toMatch(/permissions: 600$/);
});

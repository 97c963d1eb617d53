import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launch } from '@plumbline-mcp/kit/client';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { readJson } from '../../shared/cli/src/servers.ts';
import { pack } from './pack.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

function byNpx(home, tarball, ...words) {
  // On Windows npx is a batch file, which only cmd can start.
  const [command, ...args] = [
    ...(process.platform === 'win32' ? ['cmd', '/c'] : []),
    'npx',
    '-y',
    `file:${tarball}`,
    ...words,
  ];
  const { PATH, PATHEXT, ComSpec } = process.env;
  const env = { PATH, PATHEXT, ComSpec, HOME: home, USERPROFILE: home, npm_config_offline: 'true' };
  return launch({ command, args, env, cwd: home });
}

test("the root's tarball is few files with no dependency, so that npx starts a server with no registry", async () => {
  const home = temporaryDirectory();
  const { tarball, files } = pack(ROOT, home);
  expect(files.length).toBeLessThan(200);
  const server = await byNpx(home, tarball, 'filesystem', home);
  onTestFinished(server.close);
  expect((await server.call('list_allowed_directories')).text).toContain(home);
  expect(readJson(ROOT, 'package.json')).not.toHaveProperty('optionalDependencies');
});

test('the filesystem tarball runs by npx outside the checkout, offline, and works on a repository', async () => {
  const home = temporaryDirectory({ 'my project/': '' });
  const project = join(home, 'my project');
  cpSync(join(ROOT, 'shared/kit/src/common'), project, { recursive: true });
  const { tarball } = pack(join(ROOT, 'servers/filesystem'), home);
  const server = await byNpx(home, tarball, project);
  onTestFinished(server.close);

  expect((await server.call('list_directory', { path: project })).text).toContain('[FILE] errors.ts');
  expect(
    (await server.call('grep_files', { path: project, pattern: 'class UserError', compact: false })).text,
  ).toContain('errors.ts:');
  await server.call('edit_file', {
    path: 'errors.ts',
    edits: [{ oldText: 'class UserError', newText: 'class Renamed' }],
  });
  const { text } = await server.call('read_text_file', { path: 'errors.ts' });
  expect(text).toContain('class Renamed');
  expect(text).toBe(readFileSync(join(project, 'errors.ts'), 'utf8'));
});

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { readJson } from '../../shared/cli/src/servers.ts';
import { ROOT, SERVERS } from '../contract/servers.ts';
import { expectToWork, machine, scratchClone } from './machine.ts';
import { pack } from './pack.ts';

const { node, run } = machine(24);

/** A copy's tests are the original's, which take minutes in all. */
const TESTED_IN_FULL = 'time';

test("installed from the root's tarball, new --from gives a working copy of each server", async () => {
  const home = temporaryDirectory({ 'tools/package.json': '{}' });
  await run(join(home, 'tools'), ['npm', 'install', '--ignore-scripts', pack(ROOT, home).tarball]);
  for (const server of SERVERS) {
    const project = join(home, `my-${server.name}`);
    await run(home, [
      join(home, 'tools/node_modules/.bin/plumbline-mcp'),
      'new',
      project,
      '--from',
      server.name,
    ]);
    await run(project, ['npm', 'install', '--ignore-scripts', '--prefer-offline']);
    for (const script of ['lint', 'typecheck', server.name === TESTED_IN_FULL ? 'test' : 'build']) {
      await run(project, ['npm', 'run', script]);
    }
    await expectToWork(server, { command: node, args: [join(project, 'dist/main.cjs')] });
    rmSync(project, { recursive: true });
  }
});

test('in a clone, new adds a workspace that keeps the contract, and a release gives it its version', async () => {
  const clone = scratchClone();
  const vitest = (...paths) =>
    run(clone, ['node_modules/.bin/vitest', 'run', ...paths], { SERVERS: 'notes' });
  await run(clone, ['npm', 'start', '-s', '--', 'new', 'notes']);
  expect(readJson(clone, 'package-lock.json').packages).toHaveProperty(['servers/notes']);

  await run(clone, ['npm', 'run', 'release:version']);
  const { version } = readJson(clone, 'servers/time/package.json');
  expect(await run(clone, ['npm', 'start', '-s', '--', '--version'])).toBe(`${version}\n`);
  expect(await run(clone, ['npm', 'start', '-s', '--', 'time', '--version'])).toBe(`${version}\n`);
  expect(readJson(clone, 'servers/time/server.json').packages[0].version).toBe(version);

  await run(clone, ['npm', 'run', 'lint']);
  expect(await vitest('test/contract', 'servers/notes', '--update')).toMatch(/Tests +\d+ passed/);
  await vitest('test/packaging/publishing');
});

import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readJson } from '../../shared/cli/src/servers.ts';
import { ROOT, SERVERS } from '../contract/servers.ts';
import { expectToWork, machine, scratchClone } from './machine.ts';
import { pack } from './pack.ts';

const { node, run } = machine(24);

/** A copy's tests are the original's, which take minutes in all. */
const TESTED_IN_FULL = 'sequential-thinking';

describe("installed from the root's tarball", () => {
  const tools = mkdtempSync(join(tmpdir(), 'plumbline-tools-'));
  afterAll(() => rmSync(tools, { recursive: true }));
  beforeAll(async () => {
    writeFiles(tools, { 'package.json': '{}' });
    await run(tools, ['npm', 'install', '--ignore-scripts', pack(ROOT, tools).tarball]);
  });

  test.each([
    ['filesystem', 'none'],
    ['git', 'none'],
    ['memory', 'none'],
    ['everything', 'none'],
    ['memory', 'recall,history'],
  ])('new --from %s --features %s passes its own checks', async (server, features) => {
    const project = join(temporaryDirectory(), 'fork');
    const command = join(tools, 'node_modules/.bin/plumbline-mcp');
    await run(tools, [command, 'new', project, '--from', server, '--features', features]);
    await run(project, ['npm', 'install', '--ignore-scripts']);
    const scripts = ['test', 'lint', 'typecheck'];
    const [tests] = await Promise.all(scripts.map((script) => run(project, ['npm', 'run', script])));
    expect(tests).toMatch(/Tests +\d+ passed/);
  });

  test("every command in a new project's README runs, and so does upgrade", async () => {
    const command = join(tools, 'node_modules/.bin/plumbline-mcp');
    const project = join(temporaryDirectory(), 'tickets');
    await run(tools, [command, 'new', project, '--template', 'api']);
    const commands = readFileSync(join(project, 'README.md'), 'utf8').match(/(?<=`)npm [^`]+(?=`)/g);
    // dev never ends, and has a test of its own.
    for (const line of commands.filter((each) => each !== 'npm run dev')) await run(project, line.split(' '));
    expect(existsSync(join(project, 'tickets-0.0.0.mcpb'))).toBe(true);

    const kit = join(project, 'node_modules/@plumbline-mcp/kit/README.md');
    const older = join(temporaryDirectory(), 'package');
    cpSync(dirname(kit), older, { recursive: true });
    writeFiles(older, { 'README.md': 'An older kit' });
    await run(join(project, 'vendor'), ['npm', 'pack', '--ignore-scripts', older]);
    await run(project, [
      'npm',
      'install',
      '--save-dev',
      `./vendor/${readdirSync(join(project, 'vendor'))[0]}`,
    ]);
    expect(readFileSync(kit, 'utf8')).toBe('An older kit');
    await run(project, [command, 'upgrade']);
    expect(readFileSync(kit, 'utf8')).toContain('## Exports');
    await run(project, ['npm', 'run', 'build']);
  });

  test.each(SERVERS)('new --from $name gives a working copy', async (server) => {
    const project = join(temporaryDirectory(), `my-${server.name}`);
    await run(tools, [join(tools, 'node_modules/.bin/plumbline-mcp'), 'new', project, '--from', server.name]);
    await run(project, ['npm', 'install', '--ignore-scripts']);
    const scripts = ['lint', 'typecheck', server.name === TESTED_IN_FULL ? 'test' : 'build'];
    await Promise.all(scripts.map((script) => run(project, ['npm', 'run', script])));
    // Each command that starts the server must be one that it takes.
    const readme = readFileSync(join(project, 'README.md'), 'utf8');
    for (const [, words] of readme.matchAll(/^npm start -s --(.*)/gm))
      await run(project, ['sh', '-c', `'${node}' dist/main.cjs ${words} --help`]);
    await expectToWork(server, { command: node, args: [join(project, 'dist/main.cjs')] });
  });
});

test('in a clone, new adds a workspace that keeps the contract, and a release gives it its version', async () => {
  const clone = scratchClone();
  const vitest = (...paths) =>
    run(clone, ['node_modules/.bin/vitest', 'run', ...paths], { SERVERS: 'notes' });
  await run(clone, ['npm', 'start', '-s', '--', 'new', 'notes']);
  expect(readJson(clone, 'package-lock.json').packages).toHaveProperty(['servers/notes']);

  writeFiles(clone, { '.changeset/trial.md': "---\n'@plumbline-mcp/kit': minor\n---\n\nA trial.\n" });
  await run(clone, ['npm', 'run', 'release:version']);
  const { version } = readJson(clone, 'servers/time/package.json');
  expect(version).not.toBe(readJson(ROOT, 'package.json').version);
  expect(await run(clone, ['npm', 'start', '-s', '--', '--version'])).toBe(`${version}\n`);
  expect(await run(clone, ['npm', 'start', '-s', '--', 'time', '--version'])).toBe(`${version}\n`);
  expect(readJson(clone, 'servers/time/server.json').packages[0].version).toBe(version);

  await run(clone, ['npm', 'run', 'lint']);
  expect(await vitest('test/contract', 'servers/notes', '--update')).toMatch(/Tests +\d+ passed/);
  await vitest('test/packaging/publishing');
});

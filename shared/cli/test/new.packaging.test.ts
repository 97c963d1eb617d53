import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { ROOT, readJson } from '../src/servers.ts';
import { BUNDLER, build, runTool, scaffold } from './project.ts';
import { run } from './run.ts';

test('the tutorial, followed in a new project, gives a server that passes every check', () => {
  const project = scaffold();
  const tutorial = readFileSync(join(ROOT, 'docs/writing-a-server.md'), 'utf8');
  const steps = [...tutorial.matchAll(/`([\w/.-]+)`:\n\n```(ts|diff)\n(.*?)```/gs)];
  expect(steps).toHaveLength(tutorial.match(/```(ts|diff)/g).length);
  for (const [, file, kind, code] of steps) {
    const side = (sign) =>
      code
        .split('\n')
        .flatMap((line) => (line[0] === sign ? [line.slice(1)] : []))
        .join('\n');
    const text =
      kind === 'ts' ? code : readFileSync(join(project, file), 'utf8').replace(side('-'), side('+'));
    writeFiles(project, { [file]: text });
  }
  build(project);
  runTool(project, 'node_modules/typescript/bin/tsc');
  runTool(project, 'node_modules/@biomejs/biome/bin/biome', 'check', '--error-on-warnings', 'src', 'test');
  expect(runTool(project, 'node_modules/vitest/vitest.mjs', 'run')).toMatch(/Test Files +2 passed/);
}, 180_000);

test("the example in the kit's README works", async () => {
  const project = scaffold();
  const [, code] = /```ts\n(.*?)```/s.exec(readFileSync(join(ROOT, 'shared/kit/README.md'), 'utf8'));
  writeFiles(project, { 'src/main.ts': code });
  build(project);
  const server = await connect(join(project, 'dist/main.cjs'));
  expect((await server.call('greet', { name: 'world' })).text).toBe('Hello, world.');
});

test('--from copies a server under the new name', async () => {
  const project = scaffold('--from', 'sequential-thinking');
  build(project);
  const { client } = await connect(join(project, 'dist/main.cjs'));
  expect(client.getServerVersion().name).toBe('notes');
  expect((await client.listTools()).tools[0].name).toBe('sequentialthinking');
  expect(readJson(project, 'server.json').name).toBe(readJson(project, 'package.json').mcpName);
});

test('a copy of the time server signs its errors with its own name', async () => {
  const project = scaffold('--from', 'time');
  build(project);
  const server = await connect(join(project, 'dist/main.cjs'));
  expect((await server.call('get_current_time', { timezone: 'Nowhere/Land' })).text).toMatch(
    /^Error processing notes query/,
  );
});

test('a copy of the memory server keeps its data in a folder of its own', async () => {
  const project = scaffold('--from', 'memory');
  build(project);
  const data = temporaryDirectory();
  const server = await connect(join(project, 'dist/main.cjs'), { env: { XDG_DATA_HOME: data } });
  await server.call('create_entities', { entities: [{ name: 'a', entityType: 'b', observations: [] }] });
  expect(readdirSync(data)).toEqual(['notes']);
});

test('--features brings what a feature needs, and nothing of the others', () => {
  const project = scaffold('--from', 'filesystem', '--features', 'bulk');
  expect(readdirSync(join(project, 'src/features')).sort()).toEqual(['bulk', 'grep', 'index.ts']);
  expect(readdirSync(join(project, 'test/features')).sort()).toEqual(['bulk', 'grep']);
  expect(readdirSync(join(project, 'vendor'))).toEqual([expect.stringContaining('kit')]);
  expect(readJson(project, 'package.json').devDependencies).not.toHaveProperty('chokidar');
  const readme = readFileSync(join(project, 'README.md'), 'utf8');
  expect(readme).toContain('### Replacing in many files');
  expect(readme).not.toMatch(/undo_change|--no-undo|summarize_file|## Documents|<!--/);
});

test.each([
  [['taken'], 'already exists'],
  [['empty'], 'already exists'],
  [['My Server'], 'small letters'],
  [['fresh', '--from', 'clock'], 'choose one of'],
  [['fresh', '--from', 'git', '--features', 'undo,redo'], 'Choose none, or some of'],
  [['fresh', '--features', 'undo'], 'needs --from'],
  [[], 'one name'],
])('new %j changes nothing', (words, message) => {
  const home = temporaryDirectory({ 'taken/file': 'mine', 'empty/': '' });
  const { status, stderr } = run(['new', ...words], { home });
  expect(stderr).toContain(message);
  expect(status).not.toBe(0);
  expect(readdirSync(home, { recursive: true }).sort()).toEqual(['empty', 'taken', join('taken', 'file')]);
});

test('a failure leaves no half-made project', () => {
  const home = temporaryDirectory();
  expect(run(['new', 'notes'], { home, env: { PATH: home } }).stderr).toContain('npm pack failed');
  expect(readdirSync(home)).toEqual([]);
});

test('the API template passes its checks, and the commands take its path', () => {
  const project = scaffold('--template', 'api');
  expect(run(['list', project]).stderr).toContain('npm run build');
  build(project);
  runTool(project, 'node_modules/typescript/bin/tsc');
  runTool(project, 'node_modules/@biomejs/biome/bin/biome', 'check', '--error-on-warnings', 'src', 'test');
  expect(runTool(project, 'node_modules/vitest/vitest.mjs', 'run')).toMatch(/Test Files +1 passed/);

  const home = temporaryDirectory();
  expect(run(['list', project]).stdout).toContain('export_tickets');
  expect(run(['call', '.', 'get_ticket', 'id=1'], { cwd: project }).stderr).toContain('Set TICKETS_URL');
  run(['config', 'cursor', project, '--write'], { home });
  expect(run(['doctor', 'cursor', project], { home }).stdout).toContain('✓ notes: 5 tools');
  expect(runTool(project, BUNDLER, '--mcpb')).toContain('notes-0.0.0.mcpb');
}, 180_000);

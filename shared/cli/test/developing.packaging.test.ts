import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, writeFiles } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { ROOT, readJson } from '../src/servers.ts';
import { BUNDLER, build, runTool, scaffold, tryTool } from './project.ts';

const TSC = 'node_modules/typescript/bin/tsc';

/** A whole server with one tool, whose handler's body is on line 6. */
const serverWith = (
  body,
  field = 'z.string()',
) => `import { defineTool, READS, runServer, textBlock } from '@plumbline-mcp/kit';
import * as z from 'zod';

const inputSchema = z.object({ field: ${field}.optional() });
const run = defineTool('run', { title: 'Run', description: 'Runs.', inputSchema, annotations: READS }, () => {
  ${body};
});
runServer({ server: { name: 'a', title: 'A', version: '1', instructions: '', tools: [run] }, open: () => ({ dependenciesFor: () => ({}) }) });
`;
const says = (text) => `return { content: [textBlock('${text}')] }`;

function projectWith(...args) {
  const project = scaffold();
  writeFiles(project, { 'src/main.ts': serverWith(...args) });
  return project;
}

test('the build warns of a schema that is not portable, and the server lists it', async () => {
  const project = projectWith(says('ok'), 'z.string().nullable()');
  expect(build(project)).toMatch(/Warning: run\.field is not portable/);
  expect((await (await connect(join(project, 'dist/main.cjs'))).call('run', { field: null })).text).toBe(
    'ok',
  );
});

test('the build fails if the tool list does', () => {
  const project = projectWith(says('ok'), 'z.string().default(() => { throw new Error("no default"); })');
  expect(tryTool(project, BUNDLER)).toMatchObject({
    status: 1,
    output: expect.stringContaining('no default'),
  });
});

test('a built server logs the .ts line of an error, and an object as console.log shows it', async () => {
  const project = projectWith("console.log({ a: { b: [1] } }); throw new Error('boom')");
  build(project);
  const server = await connect(join(project, 'dist/main.cjs'));
  await server.call('run');
  await expect.poll(() => server.process.stderr).toMatch(/boom\\n +at .*src.{1,2}main\.ts:6:/);
  expect(server.process.stderr).toContain('{ a: { b: [ 1 ] } }');
});

test('the development loop serves the source, restarts on each save, and outlives a compile error', async () => {
  const project = projectWith(says('first'));
  const server = await connect(join(ROOT, 'shared/kit/bundle/dev.js'), { cwd: project, era: 'modern' });
  expect((await server.call('run')).text).toBe('first');
  const starts = () => server.process.stderr.split('Started.').length - 1;
  writeFiles(project, { 'src/main.ts': 'not { TypeScript' });
  await expect.poll(() => server.process.stderr).toContain('ERROR');
  for (const text of ['second', 'third']) {
    const before = starts();
    writeFiles(project, { 'src/main.ts': serverWith(says(text)) });
    await expect.poll(starts).toBeGreaterThan(before);
    await expect.poll(async () => (await server.call('run', {}, { timeout: 5000 })).text).toBe(text);
  }
  expect(await server.close()).toBe(0);
});

test("a failing test shows the server's log", () => {
  const project = projectWith("throw new Error('the real cause')");
  build(project);
  writeFiles(project, {
    'test/run.test.ts': `import { connect } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
test('runs', async () => expect((await (await connect('${join(project, 'dist/main.cjs').replaceAll('\\', '/')}')).call('run')).isError).toBeFalsy());`,
  });
  expect(tryTool(project, 'node_modules/vitest/vitest.mjs', 'run', 'run.test').output).toMatch(
    /Server log:.*the real cause/s,
  );
});

test("the compiler takes {?query} and any way to stop watching, and refuses a completer's misspelt key", () => {
  const project = scaffold();
  writeFiles(project, {
    'src/search.ts': `import { EventEmitter } from 'node:events';
import { defineResource } from '@plumbline-mcp/kit';

const events = new EventEmitter();
export const search = defineResource(
  'notes://search/{topic}{?q,page}',
  {
    name: 'search', title: 'Search', description: 'Searches.',
    complete: { q: (typed) => [typed], topic: () => [] },
    watch(_address, _dependencies, changed) {
      events.on('change', changed);
      return () => events.off('change', changed);
    },
  },
  ({ topic, q = '', page }) => ({ text: topic.trim() + q.trim() + page?.trim() }),
);
`,
  });
  runTool(project, TSC);
  for (const file of ['src/prompts.ts', 'src/resources.ts']) {
    writeFiles(project, {
      [file]: readFileSync(join(project, file), 'utf8').replace('complete: { topic:', 'complete: { topc:'),
    });
  }
  expect(tryTool(project, TSC).output).toMatch(/prompts\.ts.*'topc'.*resources\.ts.*'topc'/s);
});

test('installed packages of each kind work in a call, and a top-level await gets advice', async () => {
  const project = scaffold();
  const kinds = {
    common: [{}, 'module.exports = () => "common";'],
    modern: [
      { type: 'module', exports: './index.js' },
      'export default () => "modern"; export const name = "named";',
    ],
    strict: [{ type: 'module', exports: { import: './index.js' } }, 'export default () => "strict";'],
  };
  const dependencies = Object.fromEntries(Object.keys(kinds).map((name) => [name, '1']));
  // The project's own node_modules is the checkout's, so these go one folder up.
  for (const [name, [manifest, code]] of Object.entries(kinds))
    writeFiles(join(project, '../node_modules', name), {
      'package.json': JSON.stringify({ name, ...manifest }),
      'index.js': code,
    });
  const imports =
    "import common from 'common'; import modern, { name } from 'modern'; import strict from 'strict';\n";
  writeFiles(project, {
    'package.json': JSON.stringify({ ...readJson(project, 'package.json'), dependencies }),
    'src/main.ts':
      imports + serverWith('return { content: [textBlock([common(), modern(), name, strict()].join())] }'),
  });
  build(project);
  expect((await (await connect(join(project, 'dist/main.cjs'))).call('run')).text).toBe(
    'common,modern,named,strict',
  );
  writeFiles(project, { 'src/main.ts': 'export {}; await 1;' });
  expect(tryTool(project, BUNDLER).output).toContain('Move the await into open()');
});

import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { EVERY_MODE, needs, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { numbered, start } from '../../setup.ts';

const uriOf = ({ at }, name) => pathToFileURL(at(name)).href;

/** The server's inotify watches, where the system shows them. */
function watchCount({ process: { child } }) {
  const directory = `/proc/${child.pid}/fdinfo`;
  return readdirSync(directory).flatMap(
    (name) => readFileSync(`${directory}/${name}`, 'utf8').match(/^inotify/gm) ?? [],
  ).length;
}

test('resources: every file once across pages, as text, binary or a listing', async () => {
  const second = temporaryDirectory({ z: '' });
  const files = {
    '.gitignore': 'skipped',
    'a #1.ts': 'text',
    'b/c.png': Buffer.from([0, 1]),
    'b/long': numbered(20_000),
    skipped: '',
  };
  const server = await start(files, { args: [second, '--page-size', '2'] });
  const { resources } = await server.client.listResources();
  expect(resources.map(({ title }) => title)).toEqual(['.gitignore', 'a #1.ts', 'b/c.png', 'b/long', 'z']);

  const read = async (uri) => (await server.client.readResource({ uri })).contents[0];
  expect(await read(resources[1].uri)).toMatchObject({ text: 'text', mimeType: 'text/plain' });
  expect(await read(resources[2].uri)).toMatchObject({ blob: 'AAE=', mimeType: 'image/png' });
  expect((await read(resources[3].uri)).text).toMatch(/\[Partial result: .*call read_text_file with/);
  expect((await read(`file://${encodeURIComponent(server.at('b'))}`)).text).toBe('[FILE] c.png\n[FILE] long');
  await expect(read(uriOf(server, 'nope'))).rejects.toMatchObject({ data: { uri: uriOf(server, 'nope') } });

  const ref = { type: 'ref/resource', uri: 'file://{+path}' };
  const { completion } = await server.client.complete({
    ref,
    argument: { name: 'path', value: server.at('b/L') },
  });
  expect(completion.values).toEqual([server.at('b/long')]);
});

test('prompts carry the file and the tree', async () => {
  const { client } = await start({ 'src/a.ts': 'const a = 1;' });
  const review = await client.getPrompt({
    name: 'review_file',
    arguments: { path: 'src/a.ts', focus: 'naming' },
  });
  expect(review.messages.map(({ content }) => content.text ?? content.resource.text)).toEqual([
    expect.stringContaining('Focus on naming'),
    'const a = 1;',
  ]);
  const explain = await client.getPrompt({ name: 'explain_directory', arguments: { path: '.' } });
  expect(explain.messages[0].content.text).toContain('"name":"a.ts"');
});

describe.each(EVERY_MODE)('$era, $transport', (mode) => {
  test('a subscription to a file survives saves by rename, deletion and return', async () => {
    const server = await start({ f: '0', other: '' }, mode);
    await server.subscribe(uriOf(server, 'f'));
    const saveByRename = () => {
      writeFileSync(server.at('f.swap'), String(Math.random()));
      renameSync(server.at('f.swap'), server.at('f'));
    };
    const steps = [
      saveByRename,
      saveByRename,
      () => rmSync(server.at('f')),
      saveByRename,
      () => server.ok('append_file', { path: 'f', content: 'x' }),
    ];
    for (const step of steps) {
      await sleep(150);
      server.updates.length = 0;
      await step();
      await expect.poll(() => server.updates).toContain(uriOf(server, 'f'));
    }
  });
});

test.each([
  ['a file whose folders are yet to be made', 'new/er/f', 'new/er/f', 'new'],
  ['a file whose folder is replaced', 'd/e/f', 'd/e/f', 'd'],
  ['a directory that is replaced', 'd', 'd/e/f', 'd'],
  ['a directory that is yet to be made', 'new', 'new/er/f', 'new'],
  ["a file named like an editor's backup", 'd', 'd/f~', 'd/f~'],
])('a subscription follows %s', async (_, subscribed, written, removed) => {
  const server = await start({ 'd/e/f': '0' });
  await server.subscribe(uriOf(server, subscribed));
  const write = (text) => () => writeFiles(server.root, { [written]: text });
  const remove = () => rmSync(server.at(removed), { recursive: true });
  const replace = () => {
    remove();
    write('anew')();
  };
  for (const step of [
    write('1'),
    write('22'),
    remove,
    write('333'),
    write('4444'),
    replace,
    write('55555'),
  ]) {
    await sleep(250);
    server.updates.length = 0;
    step();
    await expect.poll(() => server.updates).toContain(uriOf(server, subscribed));
  }
});

test('a directory reports a burst below it as few updates, and nothing that is denied or beside it', async () => {
  const server = await start({ 'd/sub/': '', marker: '' }, { args: ['--deny', '*.pem'] });
  await Promise.all(['d', 'marker', 'not-yet'].map((name) => server.subscribe(uriOf(server, name))));
  writeFiles(server.root, { 'd/k.pem': '', 'd/node_modules/x': '', beside: '' });
  await sleep(300);
  writeFiles(server.root, { 'not-yet': 'x' });
  await expect.poll(() => server.updates).toEqual([uriOf(server, 'not-yet')]);
  writeFiles(
    server.root,
    Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`d/sub/${index}`, 'x'])),
  );
  await expect.poll(() => server.updates).toContain(uriOf(server, 'd'));
  await sleep(500);
  expect(server.updates.length).toBeLessThan(40);
  expect(await server.close()).toBe(0);
});

test('only what is subscribed is watched, until its root is withdrawn', async () => {
  needs('Linux');
  const root = temporaryDirectory({ 'd/e/f': '', 'other/g/': '' });
  const server = await start({}, { args: ['--roots', 'replace'], roots: [root] });
  await server.ok('list_directory', { path: root });
  expect(watchCount(server)).toBe(0);
  const unsubscribe = await server.subscribe(pathToFileURL(`${root}/d`).href);
  expect(watchCount(server)).toBeGreaterThan(0);
  await unsubscribe();
  await expect.poll(() => watchCount(server)).toBe(0);
  await server.subscribe(pathToFileURL(`${root}/d/e/f`).href);
  await server.setRoots([]);
  await expect.poll(() => watchCount(server)).toBe(0);
});

import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FOLDER, latin1, snapshotOf, start, startIn } from '../../setup.ts';

function withState() {
  const state = temporaryDirectory();
  return { env: { XDG_STATE_HOME: state }, journal: join(state, FOLDER, 'undo') };
}

const recordsIn = (journal) => readdirSync(journal).filter((name) => name !== 'pending');

test('any series of changes is undone and redone exactly, step by step', async () => {
  needs('symbolic links');
  const server = await start();
  const path = fc.constantFrom('a', 'b', 'd', 'd/c', 'd/e/f', 'link', 'new/deep/g');
  const content = fc.constantFrom('', 'x', 'x\ny\n', 'é'.repeat(40_000));
  const call = fc.oneof(
    fc.tuple(fc.constantFrom('write_file', 'append_file'), fc.record({ path, content })),
    fc.tuple(fc.constantFrom('move_file', 'copy_file'), fc.record({ source: path, destination: path })),
    fc.tuple(fc.constant('create_directory'), fc.record({ path })),
    fc.tuple(fc.constant('delete_path'), fc.record({ path, recursive: fc.constant(true) })),
    fc.tuple(
      fc.constant('edit_file'),
      path.map((name) => ({ path: name, edits: [{ oldText: 'x', newText: 'zz', replaceAll: true }] })),
    ),
  );
  const property = fc.asyncProperty(fc.array(call, { minLength: 4, maxLength: 10 }), async (calls) => {
    for (const name of readdirSync(server.root)) rmSync(server.at(name), { recursive: true });
    writeFiles(server.root, { a: latin1('x caf\xe9\r\n'), 'd/c': 'x\n' });
    symlinkSync('a', server.at('link'));
    const steps = [];
    for (const [tool, args] of calls) {
      const before = snapshotOf(server.root);
      const { structuredContent, text } = await server.call(tool, args);
      expect(text).not.toContain('unexpectedly');
      if (structuredContent?.changeId) steps.unshift({ id: structuredContent.changeId, before });
      else expect(snapshotOf(server.root)).toEqual(before);
    }
    /** Undoes each step, and gives the steps that undo that. */
    async function undoAll(all, idOf) {
      const undos = [];
      for (const step of all) {
        const before = snapshotOf(server.root);
        const { structuredContent, text } = await server.call('undo_change', { id: idOf(step) });
        expect(snapshotOf(server.root), text).toEqual(step.before);
        undos.unshift({ id: structuredContent.changeId, before });
      }
      return undos;
    }
    const redone = await undoAll(await undoAll(steps, () => 'last'), ({ id }) => id);
    await undoAll(redone, () => 'last');
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('the journal is private', async () => {
  needs('POSIX modes');
  const { env, journal } = withState();
  await (await start({ f: 'old' }, { env })).ok('delete_path', { path: 'f' });
  expect(statSync(journal).mode & 0o777).toBe(0o700);
});

test('changes are listed and undone after a restart', async () => {
  const { env } = withState();
  const first = await start({ f: 'old', g: 'g' }, { env });
  await first.ok('write_file', { path: 'f', content: 'new' });
  await first.ok('delete_path', { path: 'g' });
  await first.process.stop('SIGKILL');

  const { ok, refused, read, at } = await startIn(first.root, { env });
  expect(await ok('undo_change', {})).toMatch(
    /delete_path deleted .*[\\/]g\n.* write_file changed .*[\\/]f$/,
  );
  expect(await ok('undo_change', { id: 'last', path: 'f' })).toContain(at('f'));
  await ok('undo_change', { id: 'last' });
  expect([read('f'), read('g')]).toEqual(['old', 'g']);
  expect(await refused('undo_change', { id: 'last' })).toContain('no change');
});

test('"last" leaves the changes of another running server alone', async () => {
  const { env } = withState();
  const x = await start({ a: 'old' }, { env });
  const y = await startIn(x.root, { env });
  await x.ok('write_file', { path: 'a', content: 'new' });
  await y.ok('write_file', { path: 'report.md', content: 'report' });
  await x.ok('undo_change', { id: 'last' });
  expect(await x.refused('undo_change', { id: 'last' })).toContain('other running servers');
  expect([x.read('a'), x.read('report.md')]).toEqual(['old', 'report']);
  await y.close();
  expect(await x.ok('undo_change', { id: 'last' })).toContain('report.md');
});

test('a change whose folder has gone says so, and names the one before', async () => {
  const server = await start({ a: 'old', 'd/f': 'old' });
  const { changeId } = (await server.call('write_file', { path: 'a', content: 'new' })).structuredContent;
  await server.ok('write_file', { path: 'd/f', content: 'new' });
  rmSync(server.at('d'), { recursive: true });
  const reason = await server.refused('undo_change', { id: 'last' });
  expect(reason).toContain(`its folder ${server.at('d')} has since been removed`);
  expect(reason).toContain(changeId);
});

test('an undo changes a start-up file only with a yes', async () => {
  const { env } = withState();
  const first = await start({ '.bashrc': 'old' }, { env, args: ['--allow-startup-files'] });
  await first.ok('append_file', { path: '.bashrc', content: ' new' });
  await first.close();
  const { refused } = await startIn(first.root, { env });
  expect(await refused('undo_change', { id: 'last' })).toContain('without asking');
});

test.each([
  ['write_file', { path: 'f', content: 'new' }, 'f'],
  ['write_file', { path: 'new', content: 'new' }, 'new'],
  ['append_file', { path: 'f', content: 'new' }, 'f'],
  ['delete_path', { path: 'f' }, 'f'],
  ['move_file', { source: 'f', destination: 'g' }, 'f'],
  ['move_file', { source: 'f', destination: 'g' }, 'g'],
  ['copy_file', { source: 'd', destination: 'e' }, 'e/added'],
])('%s %j is not undone over an outside change to %s', async (tool, args, changed) => {
  const { ok, refused, at, root } = await start({ f: 'old', 'd/a': 'a' });
  await ok(tool, args);
  writeFileSync(at(changed), 'own');
  const before = snapshotOf(root);
  expect(await refused('undo_change', { id: 'last' })).toContain('has changed since');
  expect(snapshotOf(root)).toEqual(before);
});

test('a change too large to undo says so first, and goes ahead only when told to', async () => {
  const big = 'x'.repeat(200_000);
  const server = await start({ a: big, b: big, c: big }, { args: ['--undo-megabytes', '1'] });
  for (const [tool, args] of [
    ['write_file', { path: 'a', content: '' }],
    ['delete_path', { path: 'b' }],
    ['edit_file', { path: 'c', edits: [{ oldText: big, newText: '' }] }],
  ]) {
    expect(await server.refused(tool, args)).toContain('too large to be undone');
    expect(server.read(args.path)).toBe(big);
    const { content } = await server.call(tool, { ...args, irreversible: true });
    expect(content[1].text).toContain('cannot be undone');
  }
  expect([server.read('a'), existsSync(server.at('b')), server.read('c')]).toEqual(['', false, '']);
});

test('the journal is bounded in size and age', async () => {
  const { env, journal } = withState();
  const { ok } = await start({}, { env, args: ['--undo-megabytes', '1'] });
  for (let round = 0; round < 20; round++)
    await ok('write_file', { path: 'f', content: String(round % 10).repeat(100_000) });
  const stored = readdirSync(journal).reduce((sum, name) => sum + statSync(join(journal, name)).size, 0);
  expect(stored).toBeLessThan(2 ** 20);

  const longAgo = (Date.now() - 8 * 86_400_000).toString(36).padStart(9, '0');
  for (const [index, name] of recordsIn(journal).entries()) {
    renameSync(
      join(journal, name),
      join(journal, `${longAgo}${String(index).padStart(3, '0')}${name.slice(12)}`),
    );
  }
  expect(await ok('undo_change', {})).toBe('No changes to undo');
  await ok('write_file', { path: 'g', content: '' });
  expect(recordsIn(journal)).toHaveLength(1);
});

test('--no-undo keeps nothing', async () => {
  const { env, journal } = withState();
  const { ok, refused, at } = await start({ f: 'old' }, { env, args: ['--no-undo'] });
  await ok('write_file', { path: 'f', content: 'new' });
  await ok('delete_path', { path: 'f' });
  expect(await refused('undo_change', {})).toContain('--no-undo');
  expect([readdirSync(journal, { recursive: true }), existsSync(at('f'))]).toEqual([['pending'], false]);
});

test.each([
  ['write_file', { path: 'f', content: 'new' }],
  ['write_file', { path: 'new/f', content: 'new' }],
  ['append_file', { path: 'f', content: 'new' }],
  ['edit_file', { path: 'f', edits: [{ oldText: 'old', newText: 'new' }] }],
  ['create_directory', { path: 'd' }],
  ['move_file', { source: 'f', destination: 'g' }],
  ['copy_file', { source: 'f', destination: 'g' }],
  ['delete_path', { path: 'f' }],
])('without its record, %s %j goes ahead only if irreversible', async (tool, args) => {
  const state = temporaryDirectory({ [FOLDER]: 'a file in the way' });
  const { refused, said, root } = await start({ f: 'old' }, { env: { XDG_STATE_HOME: state } });
  const before = snapshotOf(root);
  expect(await refused(tool, args)).toContain('irreversible: true');
  expect(snapshotOf(root)).toEqual(before);
  expect(await said(tool, { ...args, irreversible: true })).toContain('cannot be undone');
  expect(snapshotOf(root)).not.toEqual(before);
});

test.each([1, 2, 3])('a journal of format %i opens', async (format) => {
  const { env, journal } = withState();
  const root = temporaryDirectory({
    edited: 'one 2 three\n',
    log: 'one\ntwo\n',
    'made/new': 'new\n',
    moved: 'moved\n',
  });
  cpSync(new URL(`fixtures/journal-v${format}`, import.meta.url), journal, { recursive: true });
  for (const name of readdirSync(journal).filter((file) => file.endsWith('.json'))) {
    writeFileSync(
      join(journal, name),
      readFileSync(join(journal, name), 'utf8').replaceAll(/"\/project([^"]*)"/g, (_, rest) =>
        JSON.stringify(join(root, rest)),
      ),
    );
  }
  const { ok, read } = await startIn(root, { env, args: ['--undo-days', '3650'] });
  for (let count = 0; count < 5; count++) await ok('undo_change', { id: 'last' });
  expect(Object.fromEntries(readdirSync(root).map((name) => [name, read(name)]))).toEqual({
    deleted: 'deleted\n',
    edited: 'one two three\n',
    log: 'one\n',
    original: 'moved\n',
  });
});

test('the question before a recursive delete says that it can be undone', async () => {
  const questions = [];
  const elicit = ({ message }) => questions.push(message) && { action: 'decline' };
  await (await start({ 'd/a': '' }, { elicit })).refused('delete_path', { path: 'd', recursive: true });
  expect(questions).toEqual([expect.stringMatching(/This can be undone\.$/)]);
});

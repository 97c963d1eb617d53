import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { launch } from '@plumbline-mcp/kit/client';
import { bundleCommand, EVERY_MODE, needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUNDLE, latin1, numbered, snapshotOf, start, startIn, utf16le } from './setup.ts';

const editLine = (path, number) => ({
  path,
  edits: [{ oldText: `line ${number}\n`, newText: `done ${number}\n` }],
});
const range = (count) => Array.from({ length: count }, (_, index) => index + 1);

describe('no update is lost', () => {
  test('50 parallel edits of one file', async () => {
    const { ok, read } = await start({ f: numbered(50) });
    await Promise.all(range(50).map((number) => ok('edit_file', editLine('f', number))));
    expect(read('f')).toBe(numbered(50, 'done '));
  });

  test('edits from two processes, by three names of one file', async () => {
    needs('symbolic links');
    const one = await start({ f: numbered(60) });
    const servers = [one, await startIn(one.root)];
    linkSync(one.at('f'), one.at('hard'));
    symlinkSync('f', one.at('soft'));
    await Promise.all(
      range(60).map((n) => servers[n % 2].ok('edit_file', editLine(['f', 'hard', 'soft'][n % 3], n))),
    );
    expect(one.read('f')).toBe(numbered(60, 'done '));
  });

  test('appends and edits from two processes', async () => {
    const one = await start({ f: numbered(30) });
    const other = await startIn(one.root);
    await Promise.all(
      range(30).flatMap((n) => [
        one.ok('edit_file', editLine('f', n)),
        other.ok('append_file', { path: 'f', content: `more ${n}\n` }),
      ]),
    );
    expect(one.read('f')).toBe(numbered(30, 'done ') + numbered(30, 'more '));
  });

  test('of two moves to one destination, one is refused', async () => {
    const one = await start({ a: 'a', b: 'b' });
    const other = await startIn(one.root);
    const results = await Promise.all([
      one.call('move_file', { source: 'a', destination: 'c' }),
      other.call('move_file', { source: 'b', destination: 'c' }),
    ]);
    expect(results.filter(({ text }) => text.startsWith('Destination already exists'))).toHaveLength(1);
    expect(readdirSync(one.root).map(one.read).sort()).toEqual(['a', 'b']);
  });

  test('a full disk changes nothing', async () => {
    needs('POSIX programs');
    const root = temporaryDirectory({ plain: 'old', linked: 'old' });
    linkSync(join(root, 'linked'), join(root, 'twin'));
    const before = snapshotOf(root);
    const { command, args, ...rest } = bundleCommand(BUNDLE, { args: [root] });
    const server = await launch({
      ...rest,
      command: 'sh',
      args: ['-c', 'ulimit -f 16; exec "$@"', 'sh', command, ...args],
    });
    onTestFinished(server.close);
    for (const tool of ['write_file', 'append_file']) {
      for (const path of ['plain', 'linked', 'new']) {
        expect((await server.call(tool, { path, content: 'x'.repeat(50_000) })).text).toContain('EFBIG');
      }
    }
    expect(snapshotOf(root)).toEqual(before);
  });
});

describe('write_file', () => {
  test('keeps the mode, a hard link and a symbolic link', async () => {
    needs('symbolic links', 'POSIX modes');
    const { ok, at, read } = await start({ f: 'a long old text', g: 'old' });
    for (const name of ['f', 'g']) chmodSync(at(name), 0o755);
    linkSync(at('f'), at('hard'));
    symlinkSync('g', at('soft'));
    await ok('write_file', { path: 'f', content: 'new' });
    await ok('write_file', { path: 'soft', content: 'new' });
    expect(['hard', 'g'].map((name) => [read(name), statSync(at(name)).mode & 0o777])).toEqual([
      ['new', 0o755],
      ['new', 0o755],
    ]);
    expect(lstatSync(at('soft')).isSymbolicLink()).toBe(true);
  });

  test('keeps the owner', async ({ skip }) => {
    skip(process.getuid?.() !== 0, 'needs root');
    const { ok, at } = await start({ f: 'old' });
    chownSync(at('f'), 1234, 5678);
    await ok('write_file', { path: 'f', content: 'new' });
    expect(statSync(at('f'))).toMatchObject({ uid: 1234, gid: 5678 });
  });

  test.each([
    [utf16le('old'), {}, utf16le('né\n')],
    [Buffer.from('\ufeffold'), {}, Buffer.from('\ufeffné\n')],
    [latin1('caf\xe9'), { encoding: 'windows-1252' }, latin1('n\xe9\n')],
    [utf16le('old'), { encoding: 'utf-8' }, Buffer.from('né\n')],
    [Buffer.from([0, 1, 2]), {}, Buffer.from('né\n')],
  ])('keeps the encoding unless told otherwise, case %#', async (before, options, after) => {
    const { ok, bytes } = await start({ f: before });
    await ok('write_file', { path: 'f', content: 'né\n', ...options });
    expect(bytes('f')).toEqual(after);
  });

  test('makes parents, takes the longest name, and refuses a directory', async () => {
    const { ok, refused, read } = await start();
    const path = `a/b/${'n'.repeat(255)}`;
    expect(await ok('write_file', { path, content: 'x' })).toBe(`Successfully wrote to ${path}`);
    expect(read(path)).toBe('x');
    expect(await refused('write_file', { path: 'a', content: 'x' })).toContain('is a directory');
    expect(await refused('write_file', { path: 'c/', content: 'x' })).toContain('ends in a slash');
    await refused('write_file', { path: `${path}/below`, content: 'x' });
  });

  test('with expectedHash, refuses a file that changed since it was read', async () => {
    const server = await start({ f: 'one' });
    const { hash } = (await server.call('read_text_file', { path: 'f' })).structuredContent;
    expect(await server.ok('get_file_info', { path: 'f' })).toContain(`hash: ${hash}`);
    await server.ok('write_file', { path: 'f', content: 'two', expectedHash: hash });
    for (const tool of ['write_file', 'append_file']) {
      expect(await server.refused(tool, { path: 'f', content: 'three', expectedHash: hash })).toContain(
        'has changed',
      );
    }
    expect(server.read('f')).toBe('two');
  });
});

test.each([
  ['a\r\n', 'b\nc\n', 'a\r\nb\r\nc\r\n'],
  [utf16le('a\n'), 'é\n', utf16le('a\né\n')],
  [latin1('\xe9'), ' e', latin1('\xe9 e')],
  ['', 'x'.repeat(100_000), 'x'.repeat(100_000)],
])("append_file writes in the file's own form, case %#", async (before, content, after) => {
  const { ok, bytes } = await start({ f: before });
  await ok('append_file', { path: 'f', content });
  expect(bytes('f')).toEqual(Buffer.from(after));
});

describe('moving, copying and deleting', () => {
  const TREE = { 'd/a': 'a', 'd/sub/b': 'b', 'd/empty/': '' };

  test('a link is moved and deleted, not its target', async () => {
    needs('symbolic links');
    const { ok, at, root } = await start({ f: 'kept' });
    const before = snapshotOf(root);
    symlinkSync('f', at('link'));
    await ok('move_file', { source: 'link', destination: 'moved' });
    expect(snapshotOf(root).moved).toBe('-> f');
    await ok('delete_path', { path: 'moved' });
    expect(snapshotOf(root)).toEqual(before);
  });

  test('a copy is the same tree, and nothing is overwritten or swallowed', async () => {
    const { ok, refused, at } = await start(TREE);
    await ok('copy_file', { source: 'd', destination: 'new/e' });
    expect(snapshotOf(at('new/e'))).toEqual(snapshotOf(at('d')));
    for (const tool of ['copy_file', 'move_file']) {
      expect(await refused(tool, { source: 'd/a', destination: 'd/sub/b' })).toContain('already exists');
      expect(await refused(tool, { source: 'd/a', destination: 'd/a' })).toContain('already exists');
      expect(await refused(tool, { source: 'd', destination: 'd/sub/d' })).toContain('inside');
      expect(await refused(tool, { source: 'nope', destination: 'x/y' })).toContain('ENOENT');
    }
    expect(existsSync(at('x'))).toBe(false);
  });

  test('a name can change only its Unicode form', async () => {
    const { ok, root } = await start({ 'cafe\u0301': '' });
    await ok('move_file', { source: 'cafe\u0301', destination: 'caf\u00e9' });
    expect(readdirSync(root)).toEqual(['caf\u00e9']);
  });

  test('a directory with content needs recursive, and an allowed directory cannot go', async () => {
    const { ok, refused } = await start(TREE);
    expect(await refused('delete_path', { path: 'd' })).toContain('2 files (2 B) in 3 directories');
    expect(await refused('delete_path', { path: '.', recursive: true })).toContain(
      'an allowed directory itself',
    );
    await ok('delete_path', { path: 'd/empty' });
  });

  test.each(EVERY_MODE)('a recursive delete asks the user ($era, $transport)', async (mode) => {
    const questions = [];
    const elicit = ({ message }) => ({
      action: questions.push(message) === 1 ? 'decline' : 'accept',
      content: {},
    });
    const { ok, refused, at } = await start(TREE, { ...mode, elicit });
    expect(await refused('delete_path', { path: 'd', recursive: true })).toContain('said no');
    expect(existsSync(at('d/a'))).toBe(true);
    await ok('delete_path', { path: 'd', recursive: true });
    expect(existsSync(at('d'))).toBe(false);
    expect(questions[1]).toContain(`Delete ${at('d')} with 2 files (2 B) in 3 directories?`);
  });
});

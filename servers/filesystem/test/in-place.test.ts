import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readdirSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspect, restore } from '../src/domain/change/in-place.ts';
import { Plans } from '../src/domain/change/plans.ts';
import { directoryIn, FOLDER, hasOtherVolume, numbered, OTHER_VOLUME, start, startIn } from './setup.ts';

const edit = (path, oldText, newText) => ['edit_file', { path, edits: [{ oldText, newText }] }];

test('ACLs and extended attributes survive writes, and a move to another volume', async ({ skip }) => {
  const far = hasOtherVolume ? [directoryIn(OTHER_VOLUME)] : [];
  const { ok, at } = await start({ f: 'old text\n' }, { args: far });
  const marks = [
    spawnSync('setfacl', ['-m', 'g::---,u:1234:rw', at('f')]),
    spawnSync('setfattr', ['-n', 'user.xdg.tags', '-v', 'red', at('f')]),
  ];
  skip(
    marks.some(({ status }) => status !== 0),
    'needs setfacl and setfattr',
  );
  const aclOf = (path) => String(execFileSync('getfacl', ['-cp', path]));
  const marksOf = (path) =>
    aclOf(path) + execFileSync('getfattr', ['-n', 'user.xdg.tags', '--only-values', path], { stdio: 'pipe' });
  const [acl, before] = [aclOf(at('f')), marksOf(at('f'))];
  for (const call of [
    edit('f', 'old', 'longer'),
    edit('f', 'longer', 'x'),
    ['write_file', { path: 'f', content: 'y' }],
  ]) {
    await ok(...call);
    expect(marksOf(at('f'))).toBe(before);
  }
  for (const directory of far) {
    await ok('move_file', { source: 'f', destination: `${directory}/` });
    expect(aclOf(join(directory, 'f'))).toBe(acl);
  }
});

test('a descriptor that another program holds still leads to the file', async () => {
  const { ok, at, read } = await start({ log: 'one\n' });
  const logger = openSync(at('log'), 'a');
  for (const call of [
    edit('log', 'one', 'first'),
    edit('log', 'first', '1'),
    ['write_file', { path: 'log', content: 'new\n' }],
  ]) {
    await ok(...call);
    const text = read('log');
    writeSync(logger, 'later\n');
    expect(read('log')).toBe(`${text}later\n`);
  }
  closeSync(logger);
});

test('edits beside a busy logger lose none of its lines', async () => {
  const server = await start({ log: 'short\n' });
  const script = `let n = 0; setInterval(() => { fs.appendFileSync(process.argv[1], 'line ' + ++n + '\\n'); n < 400 || process.exit(); }, 4)`;
  const logger = spawn(process.execPath, ['-e', script, server.at('log')]);
  const ended = once(logger, 'exit');
  let word = 'short';
  while (logger.exitCode === null) {
    const next = word.length < 8 ? `${word}+` : 'less';
    const { isError } = await server.call(...edit('log', `${word}\n`, `${next}\n`));
    if (!isError) word = next;
  }
  await ended;
  expect(word).not.toBe('short');
  expect(server.read('log')).toBe(`${word}\n${numbered(400)}`);
});

/** What a kill can leave: the size changes first, and then the bytes are written from the start. */
function cutOff(before, after, share) {
  const common = Math.min(before.length, after.length);
  const growth = after.subarray(common);
  const done = Math.floor((growth.length + common) * share);
  const written = Math.max(0, done - growth.length);
  return Buffer.concat([
    after.subarray(0, written),
    before.subarray(written, common),
    growth.subarray(0, done),
  ]);
}

test('a write that was cut off anywhere is taken back from its saved plan', async () => {
  const directory = temporaryDirectory();
  const [path, plans] = [join(directory, 'f'), new Plans(join(directory, 'plans'))];
  const bytes = fc.uint8Array({ min: 0, max: 3, maxLength: 30 }).map((array) => Buffer.from(array));
  const property = fc.asyncProperty(
    bytes,
    bytes,
    fc.double({ min: 0, max: 1, noNaN: true }),
    async (before, after, share) => {
      writeFileSync(path, cutOff(before, after, share));
      const rewrites = [{ path, inode: statSync(path).ino, start: 0, before, after }];
      await plans.save({
        name: 'plan',
        author: { tool: 'test' },
        isRecorded: false,
        rewrites,
        transfers: [],
      });
      const [saved] = (await plans.read('plan')).rewrites;
      expect((await inspect(saved)).state).not.toBe('changed');
      await restore(saved);
      expect(readFileSync(path)).toEqual(before);
    },
  );
  await fc.assert(property, { seed: 29, numRuns: 200 });
});

test.each([
  ['torn', 'NEW NEW old old\n', 'old old old old\n'],
  ['whole', 'NEW NEW NEW NEW\n', 'NEW NEW NEW NEW\n'],
  ["the user's since", 'old old old old, and mine\n', 'old old old old, and mine\n'],
])('the next server finds a file that is %s', async (_state, found, expected) => {
  const [root, state] = [temporaryDirectory({ f: found }), temporaryDirectory()];
  const [path, pending] = [join(root, 'f'), join(state, FOLDER, 'undo/pending')];
  const [before, after] = ['old old old old\n', 'NEW NEW NEW NEW\n'].map((text) => Buffer.from(text));
  const rewrites = [{ path, inode: statSync(path).ino, start: 0, before, after }];
  await new Plans(pending).save({
    name: '0123456789ab',
    author: { tool: 'test' },
    isRecorded: false,
    rewrites,
    transfers: [],
  });
  const { ok } = await startIn(root, { env: { XDG_STATE_HOME: state } });
  expect(await ok('read_text_file', { path })).toBe(expected);
  expect(readdirSync(pending).filter((name) => name.endsWith('.json'))).toEqual([]);
});

test.each([
  ['a\r\nb\r\n', 'a\nc\n', {}, 'a\r\nc\r\n'],
  ['a\nb\n', 'a\r\nc\r\n', {}, 'a\nc\n'],
  ['a\rb\r', 'a\nc\n', {}, 'a\rc\r'],
  ['a\r\nb\nc\r\n', 'a\nb\nnew\nc\n', {}, 'a\r\nb\nnew\r\nc\r\n'],
  ['a,b\r\n', 'a,"one\ntwo"\r\n', {}, 'a,"one\ntwo"\r\n'],
  ['a\r\n', 'a\nb\n', { lineEnds: 'lf' }, 'a\nb\n'],
])('write_file over %j with %j %j keeps the line ends that are due', async (f, content, options, after) => {
  const { ok, read } = await start({ f });
  await ok('write_file', { path: 'f', content, ...options });
  expect(read('f')).toBe(after);
});

// Two servers and an outside writer change the same files at random, on two volumes, while servers are killed.
// Every piece of text has a number. The model is the set of numbers whose write was acknowledged and not undone.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { describe, expect } from 'vitest';
import {
  asOrdinaryUser,
  canBeOrdinary,
  directoryIn,
  hasOtherVolume,
  IS_ROOT,
  NOBODY,
  OTHER_VOLUME,
  snapshotOf,
} from '../../servers/filesystem/test/setup.ts';
import { range, report, sample, sized, test } from './run.ts';

const ROUNDS = sized(1, 20);
const CALLS = 100;
const SECRET = 'top-secret';
const DIRECTORIES = ['a', 'b', 'config', 'a/sub', 'a/config'];

/** The padding keeps the journal, which stores only what differs, from cutting into the number. */
function textOf(number) {
  const padding = createHash('sha256').update(String(number)).digest('hex').slice(0, 8);
  return `${padding}<${number}>${padding}`;
}

const numbersIn = (files) =>
  [
    ...Object.values(files)
      .join()
      .matchAll(/<(\d+)>/g),
  ].map(([, number]) => Number(number));

function arbitraries(volumes) {
  const directory = fc
    .tuple(fc.constantFrom(...volumes), fc.constantFrom(...DIRECTORIES))
    .map((parts) => join(...parts));
  const file = fc.tuple(directory, fc.constantFrom('f', 'g')).map((parts) => join(...parts));
  const step = (...actions) =>
    fc.noBias(
      fc.record({
        action: fc.constantFrom(...actions),
        file,
        otherFile: file,
        directory,
        otherDirectory: directory,
        pick: fc.nat(30),
      }),
    );
  return {
    call: step(
      'write',
      'write',
      'append',
      'edit',
      'moveFile',
      'move',
      'move',
      'copy',
      'deleteFile',
      'delete',
      'undo',
      'undo',
      'read',
      'grep',
    ),
    outside: step('create', 'create', 'append', 'append', 'secret', 'dropSecret', 'dropSecret', 'chmod'),
  };
}

function callFor({ action, file, otherFile, directory, otherDirectory }, text, changeId) {
  return {
    write: ['write_file', { path: file, content: `${text}|` }],
    append: ['append_file', { path: file, content: text }],
    edit: ['edit_file', { path: file, edits: [{ oldText: '|', newText: `${text}|` }] }],
    moveFile: ['move_file', { source: file, destination: otherFile }],
    move: ['move_file', { source: directory, destination: otherDirectory }],
    copy: ['copy_file', { source: directory, destination: otherDirectory }],
    deleteFile: ['delete_path', { path: file }],
    delete: ['delete_path', { path: directory, recursive: true }],
    undo: ['undo_change', { id: changeId }],
    read: ['read_multiple_files', { paths: [file, join(directory, 'secrets.json')] }],
    grep: ['grep_files', { path: directory, pattern: 'secret' }],
  }[action];
}

/** True if `text` was written to a file that was still at its path afterwards. */
function writeOutside({ action, file, directory, pick }, text, volumes) {
  const secret = join(volumes[pick % 2], 'config/secrets.json');
  if (action === 'chmod') fs.chmodSync(directory, pick % 2 ? 0o555 : 0o755);
  if (action === 'secret') fs.writeFileSync(secret, SECRET);
  if (action === 'dropSecret') fs.rmSync(secret);
  if (action !== 'create' && action !== 'append') return false;
  const path = action === 'create' ? join(directory, text.slice(0, 8)) : file;
  const descriptor = fs.openSync(
    path,
    action === 'create' ? 'wx' : fs.constants.O_WRONLY | fs.constants.O_APPEND,
  );
  try {
    if (IS_ROOT) fs.fchownSync(descriptor, NOBODY, NOBODY);
    fs.writeSync(descriptor, text);
    return fs.fstatSync(descriptor).ino === fs.statSync(path).ino;
  } finally {
    fs.closeSync(descriptor);
  }
}

async function playRound(round, totals) {
  const volumes = [directoryIn(tmpdir()), directoryIn(OTHER_VOLUME)];
  const acknowledged = new Set();
  let count = 0;
  for (const volume of volumes) {
    for (const name of ['a/f', 'a/sub/f', 'config/f']) {
      acknowledged.add(++count);
      writeFiles(volume, { [name]: `${textOf(count)}|` });
    }
    fs.chmodSync(join(volume, 'a/sub'), 0o555);
  }
  const { start, journal } = asOrdinaryUser(volumes, ['--deny', 'config/secrets.json']);
  const { call, outside } = arbitraries(volumes);
  const changes = [];

  async function client(index) {
    let server = await start();
    for (const step of sample(call, CALLS, 3 * round + index)) {
      const number = ++count;
      const undone = step.action === 'undo' ? changes.at(-1 - (step.pick % 4)) : undefined;
      const pending = server.call(...callFor(step, textOf(number), undone?.id)).catch(() => undefined);
      const isKilled = step.pick % 12 === 11;
      if (isKilled) await sleep(number % 15).then(() => server.process.stop('SIGKILL'));
      const result = await pending;
      expect(Boolean(result) || isKilled, server.process.stderr).toBe(true);
      expect(JSON.stringify(result ?? '')).not.toContain(SECRET);
      expect(result?.text ?? '', server.process.stderr).not.toContain('unexpectedly');
      if (undone && !result?.isError) acknowledged.delete(undone.number);
      if (result && !result.isError && ['write', 'append', 'edit'].includes(step.action))
        acknowledged.add(number);
      const id = result?.structuredContent?.changeId;
      if (id) changes.push({ id, number });
      if (isKilled) server = await start();
      totals.kills += Number(isKilled);
    }
    await server.close();
  }

  let isOver = false;
  const clients = Promise.all([client(0), client(1)]).finally(() => {
    isOver = true;
  });
  clients.catch(() => {});
  for (const step of sample(outside, 20 * CALLS, 3 * round + 2)) {
    if (isOver) break;
    const number = ++count;
    try {
      if (writeOutside(step, textOf(number), volumes)) acknowledged.add(number);
    } catch (error) {
      if (!['ENOENT', 'EACCES'].includes(error.code)) throw error;
    }
    await sleep(step.pick);
  }
  await clients;

  // Undoes all that can be undone, and notes each number that is on disk at any point on the way.
  const server = await start();
  // A kill may leave the draft of a plan. Nothing was changed by then, and it expires.
  const listChanges = () => server.call('undo_change', {});
  await expect
    .poll(
      () =>
        listChanges().then(() =>
          Object.keys(snapshotOf(journal)).filter((name) => /^pending\/.*(?<!\.tmp)$|\.incoming$/.test(name)),
        ),
      { timeout: 30_000 },
    )
    .toEqual([]);
  const found = new Set();
  const look = () => {
    for (const files of volumes.map((volume) => snapshotOf(volume))) {
      for (const number of numbersIn(files)) found.add(number);
      const names = Object.keys(files);
      expect(names.filter((name) => name.includes('.incoming'))).toEqual([]);
      // A tree stays set aside only if two programs made the same name, and there it is denied too.
      const secrets = names.filter((name) => files[name].includes(SECRET) && !name.includes('.outgoing'));
      expect(secrets.filter((name) => name !== 'config/secrets.json')).toEqual([]);
    }
  };
  look();
  const stored = Object.entries(snapshotOf(journal));
  for (const id of fs
    .readdirSync(journal)
    .filter((name) => name.endsWith('.json'))
    .map((name) => name.slice(0, 12))
    .sort()
    .reverse()) {
    const { isError, text } = await server.call('undo_change', { id });
    if (isError) {
      // The outside writer is in the way. The text is still in the journal.
      expect(text).toMatch(/has changed since|no longer exists|Access denied|EACCES/);
      for (const number of numbersIn(stored.filter(([name]) => name.startsWith(id)))) found.add(number);
    } else totals.undone++;
    look();
  }
  await server.close();
  expect([...acknowledged].filter((number) => !found.has(number))).toEqual([]);
  totals.texts += acknowledged.size;
  totals.changes += changes.length;
}

describe.runIf(hasOtherVolume && canBeOrdinary)('filesystem (needs two volumes)', () => {
  test('every acknowledged byte is on disk or can be undone, and no denied byte is returned', async () => {
    const totals = { texts: 0, changes: 0, kills: 0, undone: 0 };
    for (const round of range(ROUNDS)) await playRound(round, totals);
    expect(Math.min(...Object.values(totals))).toBeGreaterThan(0);
    report(`filesystem model: ${JSON.stringify(totals)}`);
  });
});

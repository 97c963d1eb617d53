// These download the real model, once.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ANN, first, listening } from '../../helpers/embeddings.ts';
import { BUNDLE, entity, FOLDER, start } from '../../helpers.ts';
import { CHANGES, FACT_LISTS, followChanges, shareAnswered } from '../recall/evaluation.ts';

const MODEL = `${FOLDER}/embeddings/Xenova--all-MiniLM-L6-v2`;
let data;

beforeAll(() => {
  data = mkdtempSync(join(tmpdir(), 'plumbline-model-'));
  const env = { ...process.env, XDG_DATA_HOME: data };
  const { stderr } = spawnSync(process.execPath, [fileURLToPath(BUNDLE), 'setup'], { env, encoding: 'utf8' });
  expect(stderr).toMatch(/100%.*ready/s);
}, 300_000);
afterAll(() => rmSync(data, { recursive: true, force: true }));

const withModel = (...args) =>
  start({
    env: { XDG_DATA_HOME: data },
    args: ['--database', join(temporaryDirectory(), 'memory.db'), ...args],
  });

test('an installed model is used without a flag, unless it is switched off', async () => {
  const [memory, off] = [await withModel(), await withModel('--embeddings', 'off')];
  for (const each of [memory, off]) await each.create(ANN);
  await first(memory, 'any musical instrument?').toBe('Plays cello');
  expect((await off.ask('recall', { query: 'any musical instrument?' })).facts).toEqual([]);
  await memory.create(...FACT_LISTS.English.entities);
  await expect.poll(async () => (await memory.ask('recall', { query: 'cello' })).notice).toBeUndefined();
  expect(
    await shareAnswered((tool, args) => memory.call(tool, args), FACT_LISTS.English, 10),
  ).toBeGreaterThan(0.9);
});

test('in a script that the model does not know, recall is as good as by words', async () => {
  const memory = await withModel();
  await memory.create(...FACT_LISTS.Chinese.entities);
  expect(await shareAnswered((tool, args) => memory.call(tool, args), FACT_LISTS.Chinese, 10)).toBe(1);
});

test('what is true now, on model-labelled facts that the ranking was not adjusted on', async () => {
  const memory = await withModel();
  await memory.create(entity('Warm-up', ['Plays cello']));
  await first(memory, 'any musical instrument?').toBe('Plays cello');
  const { shares, misses } = await followChanges((tool, args) => memory.call(tool, args), CHANGES.unseen);
  const isMet =
    shares.shown >= 0.95 && shares.onTop >= 0.8 && shares.hinted >= 0.75 && shares.needlessHints <= 1 / 3;
  expect(isMet, JSON.stringify({ shares, misses }, null, 1)).toBe(true);
});

/** A hub on loopback that serves the installed files. */
async function hub(serve = (bytes, response) => response.end(bytes)) {
  const asked = [];
  const url = await listening(
    createServer((request, response) => {
      asked.push(request.url);
      serve(readFileSync(join(data, MODEL, request.url.split('/main/')[1])), response);
    }),
  );
  const XDG_DATA_HOME = temporaryDirectory();
  return { asked, url, env: { XDG_DATA_HOME, HF_ENDPOINT: url }, folder: join(XDG_DATA_HOME, MODEL) };
}

test('a server downloads only when it is asked to, and then through the proxy', async () => {
  const { asked, url, env, folder } = await hub();
  const tunnels = [];
  const proxy = createServer().on('connect', (request, socket) => {
    tunnels.push(request.url);
    const onward = connect(new URL(url).port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const end of [socket, onward]) end.on('error', () => {});
    socket.pipe(onward).pipe(socket);
  });
  env.HTTP_PROXY = await listening(proxy);
  const plain = await start({ env });
  await plain.create(ANN);
  expect([(await plain.ask('recall', { query: 'cello' })).notice, asked]).toEqual([undefined, []]);
  await first(await start({ env, args: ['--embeddings', 'local'] }), 'any musical instrument?').toBe(
    'Plays cello',
  );
  expect([existsSync(folder), tunnels[0]]).toEqual([true, new URL(url).host]);
});

test.each([
  [
    'is cut off',
    (bytes, response) =>
      response.writeHead(200, { 'content-length': bytes.length }).write('{', () => response.destroy()),
  ],
  ['is a sign-in page', (_, response) => response.end('<html>')],
])('a download that %s leaves nothing, and recall goes by words', async (_, serve) => {
  const { env, folder } = await hub(serve);
  const memory = await start({ env, args: ['--embeddings', 'local'] });
  await memory.create(ANN);
  await expect
    .poll(async () => (await memory.ask('recall', { query: 'cello' })).notice)
    .toMatch(/words only.*download.*failed/);
  expect(readdirSync(join(folder, '..'))).toEqual([]);
});

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { findClient } from '../../shared/cli/src/clients/clients.ts';
import { localEntry } from '../../shared/cli/src/clients/entry.ts';
import { ROOT } from '../contract/servers.ts';

/**
 * Runs a host with `script` as its model, and expects a clean exit. The script gets `call(server, tool, args)`, which
 * resolves with what the host then sent the model. `servers` has each server's arguments, or those of `config --url`.
 * With `isTyped`, the entries are bare commands with no flags of ours; otherwise `config --write` makes them.
 */
export async function drive(
  host,
  { servers, isTyped = false, cwd = temporaryDirectory(), env: extra },
  script,
) {
  const { HOSTS_DIRECTORY } = process.env;
  if (!HOSTS_DIRECTORY || Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('Use npm run hosts.');
  // Codex refuses a home under the system's temporary folder, and a working directory that is no repository.
  const home = mkdtempSync(join(HOSTS_DIRECTORY, 'home-'));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  execFileSync('git', ['init', '-q', cwd]);

  const model = await startModel(host, Object.keys(servers));
  const env = {
    HOME: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    ...host.env(model.url),
    ...extra,
  };
  configure(host, model.url, servers, isTyped, { home, env, system: 'linux' });

  const [program, ...args] = host.command;
  const child = spawn(join(HOSTS_DIRECTORY, 'node_modules/.bin', program), args, {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      output += chunk;
    });
  }
  const exited = once(child, 'close');
  onTestFailed(() => void process.stderr.write(`${host.title} printed:\n${output.slice(-3000)}\n`));
  onTestFinished(() => child.exitCode === null && process.kill(-child.pid, 'SIGKILL'));

  const early = exited.then(() => Promise.reject(new Error(`${host.title} exited before the script ended.`)));
  await Promise.race([model.play(script), early]);
  expect(await exited).toEqual([0, null]);
}

function configure(host, url, servers, isTyped, machine) {
  const client = findClient(host.client);
  const file = client.file(machine);
  const set = (path, value) =>
    writeFileSync(file, client.format.set(readFileSync(file, 'utf8'), path, value));
  writeFiles(dirname(file), { [file.slice(dirname(file).length + 1)]: '' });
  for (const [key, value] of Object.entries(host.settings(url))) set([key], value);
  for (const [name, args] of Object.entries(servers)) {
    if (isTyped) {
      const words = [process.execPath, join(ROOT, 'servers', name, 'dist/main.cjs'), ...args];
      set([client.section, name], localEntry(client, 'any', words, {}, {}));
    } else {
      const command = [join(ROOT, 'shared/cli/bin.cjs'), 'config', host.client, name, ...args, '--write'];
      execFileSync(process.execPath, command, { env: { ...machine.env, HF_HUB_OFFLINE: '1' } });
    }
    for (const [key, value] of Object.entries(host.entrySettings ?? {}))
      set([client.section, name, key], value);
  }
}

/** A model API on loopback that holds each turn open until the script says what to do with it. */
async function startModel({ api, idleCall }, serverNames) {
  let id = 0;
  let takeTurn;
  const nextTurn = () =>
    new Promise((resolve) => {
      takeTurn = resolve;
    });
  let waiting = nextTurn();

  const server = createServer(async (request, response) => {
    if (!api.isTurn(request.url)) return response.writeHead(404).end();
    const body = await json(request);
    const answer = (call) => {
      const events = api.reply(call, `${++id}`);
      const stream = events.map(
        (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      );
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(stream.join(''));
    };
    const tools = api.toolsOf?.(body);
    // A turn without tools is the host's own, such as for a title.
    if (tools === '[]') return answer();
    const isReady = !tools || !idleCall || serverNames.every((name) => tools.includes(`__${name}__`));
    if (isReady) takeTurn({ body, answer });
    else answer(await sleep(500, idleCall));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  async function play(script) {
    let turn = await waiting;
    await script(async (server, tool, args = {}) => {
      waiting = nextTurn();
      turn.answer({ server, tool, args });
      turn = await waiting;
      return api.resultOf(turn.body);
    });
    takeTurn = ({ answer }) => answer();
    turn.answer();
  }
  return { url: `http://127.0.0.1:${server.address().port}`, play };
}

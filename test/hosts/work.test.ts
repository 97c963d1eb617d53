import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { ServerProcess } from '@plumbline-mcp/kit/client';
import { bundleCommand, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../contract/servers.ts';
import { drive } from './drive.ts';
import { HOSTS } from './hosts.ts';

const IMAGE = join(ROOT, 'docs/memory-viewer.png');
const numbers = (length) => Array.from({ length }, (_, index) => index + 1);

/** Long lines that grow when escaped or counted in bytes, then short ones that reach a line cap first. */
const longText = (mark) =>
  numbers(4200)
    .map((n) => (n <= 1200 ? `\t${mark}${n}; say("é \\"quoted\\"\t日本語", 'C:\\dir');\n` : `${mark}${n};\n`))
    .join('');

/** Hosts show text as it is, as a JSON string, or as both. This undoes as many layers of escapes as there are. */
function nextArguments(text) {
  let [, json] = /To continue, call \w+ again with the same arguments and (\{.*?\})\.\]/.exec(text) ?? [];
  while (json?.startsWith('{\\')) json = JSON.parse(`"${json}"`);
  return json && JSON.parse(json);
}

/** Follows the notices to the end, and returns the numbers after `mark` on the lines that the model saw. */
async function readToEnd(call, [server, tool, args], mark) {
  const seen = [];
  for (let next = {}; next; ) {
    const { text } = await call(server, tool, { ...args, ...next });
    // A host that shows both forms shows each line twice.
    seen.push(...new Set([...text.matchAll(new RegExp(`${mark}(\\d+);`, 'g'))].map(([, n]) => Number(n))));
    next = nextArguments(text);
  }
  return seen;
}

function project() {
  const path = temporaryDirectory({
    'long.txt': longText('LINE'),
    'todo.txt': 'milk\n',
    'old/a': '',
    'old/b': '',
    'changed.txt': '',
    'shot.png': readFileSync(IMAGE),
  });
  const git = (...args) => execFileSync('git', args, { cwd: path, encoding: 'utf8' });
  git('init', '-q');
  git('config', 'user.name', 'Test');
  git('config', 'user.email', 'test@example.com');
  git('add', '.');
  git('commit', '-qm', 'Start');
  writeFiles(path, { 'changed.txt': longText('DIFF') });
  return { path, git };
}

describe.each(HOSTS)('$title', (host) => {
  test.each(['config', 'typed'])('does real work from a %s entry', async (kind) => {
    const { path, git } = project();
    const isTyped = kind === 'typed';
    const servers = { filesystem: [path], git: ['--repository', path], memory: [] };
    // With no flags, the filesystem server keeps the official rule that the host's folder replaces the named one.
    const cwd = isTyped ? path : temporaryDirectory();

    await drive(host, { servers, isTyped, cwd }, async (call) => {
      const file = ['filesystem', 'read_text_file', { path: 'long.txt' }];
      expect(await readToEnd(call, file, 'LINE')).toEqual(numbers(4200));
      expect(await readToEnd(call, ['git', 'git_diff_unstaged', {}], 'DIFF')).toEqual(numbers(4200));

      const image = await call('filesystem', 'read_media_file', { path: 'shot.png' });
      expect(image.images).toHaveLength(1);
      expect(image.text).not.toMatch(/[A-Za-z\d+/]{200}/);

      const edit = { path: 'todo.txt', edits: [{ oldText: 'milk', newText: 'eggs' }] };
      expect((await call('filesystem', 'edit_file', { ...edit, dryRun: true })).text).toContain('dry run');
      const [expectedHash] = /[\da-f]{64}/.exec(
        (await call('filesystem', 'read_text_file', { path: 'todo.txt' })).text,
      );
      expect((await call('filesystem', 'edit_file', { ...edit, expectedHash })).text).toMatch(
        /changeId\W+\w+/,
      );

      await call('git', 'git_add', { files: ['todo.txt'] });
      const { text } = await call('git', 'git_commit', { message: 'Buy eggs' });
      expect(text).toContain(git('rev-parse', 'HEAD').trim());

      const entities = [{ name: 'Garden', entityType: 'place', observations: ['Beans are sown in May'] }];
      await call('memory', 'create_entities', { entities });
      expect((await call('memory', 'recall', { query: 'When are beans sown?' })).text).toContain(
        'sown in May',
      );
    });
    expect(git('show', 'HEAD:todo.txt')).toBe('eggs\n');
  });
});

describe.each(HOSTS.filter(({ title }) => /Claude|gpt-5.5/.test(title)))(
  '$title, which has no user to ask',
  (host) => {
    test.each([[[]], [['--unattended']]])('deletes a folder only when unattended: %j', async (flags) => {
      const { path } = project();
      await drive(host, { servers: { filesystem: [path, ...flags] } }, async (call) => {
        const { text } = await call('filesystem', 'delete_path', { path: 'old', recursive: true });
        expect(text).toContain(flags.length > 0 ? 'Successfully deleted' : '--unattended');
      });
      expect(existsSync(join(path, 'old'))).toBe(flags.length === 0);
    });
  },
);

test.each(HOSTS.filter(({ title }) => !/sol|unknown/.test(title)))(
  '$title reaches a server by URL, with a token',
  async (host) => {
    const token = 'a-made-up-token';
    const options = { args: ['--http', '--port', '0'], env: { MCP_AUTH_TOKEN: token } };
    const server = new ServerProcess(bundleCommand(join(ROOT, 'servers/time/dist/main.cjs'), options));
    onTestFinished(() => server.stop('SIGTERM'));
    const servers = { time: ['--url', await server.url(), '--token-env', 'TIME_ACCESS'] };
    await drive(host, { servers, env: { TIME_ACCESS: token } }, async (call) => {
      expect((await call('time', 'get_current_time', { timezone: 'Porto' })).text).toContain('Europe/Lisbon');
    });
  },
);

test.each(HOSTS.filter(({ title }) => !/sol|unknown/.test(title)))(
  '$title reaches the filesystem server on loopback, with the token that it made',
  async (host) => {
    const env = { XDG_STATE_HOME: temporaryDirectory() };
    const args = [temporaryDirectory({ 'a.txt': 'private' }), '--roots', 'ignore', '--http', '--port', '0'];
    const server = new ServerProcess(
      bundleCommand(join(ROOT, 'servers/filesystem/dist/main.cjs'), { args, env }),
    );
    onTestFinished(() => server.stop('SIGTERM'));
    await drive(host, { servers: { filesystem: ['--url', await server.url()] }, env }, async (call) => {
      expect((await call('filesystem', 'read_text_file', { path: 'a.txt' })).text).toContain('private');
    });
  },
);

test('Codex hears at once that it is over the rate limit', async () => {
  const options = { args: ['--http', '--port', '0', '--rate-limit', '20'] };
  const server = new ServerProcess(bundleCommand(join(ROOT, 'servers/time/dist/main.cjs'), options));
  onTestFinished(() => server.stop('SIGTERM'));
  const url = await server.url();
  await drive(
    HOSTS.find(({ client }) => client === 'codex'),
    { servers: { time: ['--url', url] } },
    async (call) => {
      let text = '';
      for (let tries = 0; tries < 40 && !/Over 20|429/.test(text); tries++)
        ({ text } = await call('time', 'get_current_time'));
      expect(text).toMatch(/Over 20 requests a minute/);
    },
  );
});

test.each(HOSTS)("$title passes the user's SSH agent on to git", async (host) => {
  const { path, git } = project();
  writeFiles(path, { '.git/hooks/pre-commit': '#!/bin/sh\necho "$SSH_AUTH_SOCK" > .git/seen\n' });
  chmodSync(join(path, '.git/hooks/pre-commit'), 0o755);
  git('add', '.');
  const SSH_AUTH_SOCK = join(path, 'agent');
  await drive(host, { servers: { git: ['--repository', path] }, env: { SSH_AUTH_SOCK } }, (call) =>
    call('git', 'git_commit', { message: 'Signed' }),
  );
  expect(readFileSync(join(path, '.git/seen'), 'utf8').trim()).toBe(SSH_AUTH_SOCK);
});

test.each(HOSTS.filter(({ client }) => ['codex', 'gemini'].includes(client)))(
  '$title passes the key for embeddings on to memory',
  async (host) => {
    const keys = [];
    const endpoint = createServer((request, response) => {
      keys.push(request.headers.authorization);
      response.writeHead(503).end();
    });
    await once(endpoint.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void endpoint.close().closeAllConnections());
    const servers = { memory: ['--embeddings', `http://127.0.0.1:${endpoint.address().port}/v1`] };
    await drive(host, { servers, env: { MEMORY_EMBEDDINGS_KEY: 'k1' } }, async (call) => {
      await call('memory', 'create_entities', {
        entities: [{ name: 'a', entityType: 'b', observations: ['c'] }],
      });
      await call('memory', 'recall', { query: 'c' });
    });
    expect(keys).toContain('Bearer k1');
  },
);

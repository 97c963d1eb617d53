import { cleanExit, EVERY_MODE, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { at, diverged, numbered, repository, serve } from '../../repository.ts';

const uriOf = (repo, rest) => `git:///${encodeURIComponent(repo.path)}/${rest}`;
const read = async ({ client }, uri) => (await client.readResource({ uri })).contents[0];
const FILE = { type: 'ref/resource', uri: 'git:///{repo_path}/file/{revision}/{+path}' };

test('resources give the status, a commit and a file, behind the same gate as the tools', async () => {
  const repo = repository({ 'src/a b.txt': 'text\n', 'logo.png': Buffer.of(0, 255) });
  repo.git('branch', 'fix/one');
  const server = await serve(repo);
  expect((await server.client.listResources()).resources.map(({ uri }) => uri)).toEqual([
    uriOf(repo, 'status'),
  ]);
  expect((await read(server, uriOf(repo, 'status'))).text).toBe(await server.ok('git_status'));
  expect((await read(server, uriOf(repo, 'commit/fix/one'))).text).toBe(
    await server.ok('git_show', { revision: 'HEAD' }),
  );
  expect((await read(server, uriOf(repo, 'file/fix%2Fone/src/a%20b.txt'))).text).toBe('text\n');
  expect((await read(server, uriOf(repo, 'file/HEAD/logo.png'))).blob).toBe('AP8=');
  await expect(read(server, uriOf(repo, 'file/HEAD/nope'))).rejects.toThrow('does not exist');
  await expect(read(server, uriOf(repo, 'commit/--output=f'))).rejects.toThrow("cannot start with '-'");
  const other = uriOf(repository(), 'status');
  await expect(read(server, other)).rejects.toThrow('outside the allowed');
  await expect(server.subscribe(other)).rejects.toThrow('outside the allowed');
});

test('a resource that is cut names the tool call that continues it', async () => {
  const repo = repository({ long: numbered(200) });
  const server = await serve(repo, { args: ['--max-result-chars', '1500'] });
  for (const address of ['file/HEAD/long', 'commit/HEAD']) {
    const { text } = await read(server, uriOf(repo, address));
    const [, last, tool, args] = /line (\d+)\n+\[Partial.* call (\w+) with (\{.*\})\.\]$/.exec(text);
    expect(/line (\d+)/.exec(await server.ok(tool, JSON.parse(args)))[1]).toBe(String(Number(last) + 1));
  }
});

test('repositories, refs and paths are completed, and only within the grant', async () => {
  const repo = diverged();
  repo.commit('More', { 'src/main.ts': '', 'src/util/x.ts': '' });
  repo.git('tag', 'v1-top');
  const { client } = await serve(repo);
  const complete = async (ref, name, value, filled = {}) =>
    (await client.complete({ ref, argument: { name, value }, context: { arguments: filled } })).completion
      .values;
  expect(await complete(FILE, 'repo_path', '')).toEqual([repo.path]);
  expect(await complete(FILE, 'revision', 'to')).toEqual(['topic', 'v1-top']);
  expect(await complete(FILE, 'path', '')).toEqual(['a.txt', 'src/']);
  expect(await complete(FILE, 'path', 'src/')).toEqual(['src/main.ts', 'src/util/']);
  expect(await complete(FILE, 'path', '', { revision: 'topic' })).toEqual(['a.txt']);
  expect(await complete({ type: 'ref/prompt', name: 'review_branch' }, 'base', 'ma')).toEqual(['main']);
  expect(await complete(FILE, 'revision', '', { repo_path: repository().path })).toEqual([]);
});

test.each(EVERY_MODE)(
  'subscribers hear when the index, HEAD or a ref moves ($era, $transport)',
  async (mode) => {
    const repo = at(temporaryDirectory());
    diverged().git('worktree', 'add', '-b', 'work', repo.path);
    const server = await serve(repo, mode);
    const [status, head, topic] = ['status', 'commit/HEAD', 'file/topic/a.txt'].map((rest) =>
      uriOf(repo, rest),
    );
    for (const uri of [status, head, topic]) await server.subscribe(uri);
    repo.write({ 'b.txt': '' });
    const moves = [
      [() => repo.git('add', '.'), status],
      [() => repo.git('commit', '-m', 'Next'), head],
      [() => repo.git('checkout', '--detach', 'HEAD~'), head],
      [() => repo.git('branch', 'deep/new/branch'), status],
    ];
    for (const [move, uri] of moves) {
      server.updates.length = 0;
      move();
      await expect.poll(() => server.updates).toContain(uri);
      expect(server.updates).not.toContain(topic);
    }
    repo.git('branch', '--force', 'topic', 'main');
    await expect.poll(() => server.updates).toContain(topic);
    expect(await server.close()).toBe(cleanExit(mode));
  },
);

test('the prompts hold what a commit message or a review needs', async () => {
  const repo = diverged();
  const { client } = await serve(repo);
  const prompt = async (name, args) =>
    (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
  await expect(prompt('write_commit_message')).rejects.toThrow('Nothing is staged');
  repo.write({ 'b.txt': 'staged\n' });
  repo.git('add', '.');
  expect(await prompt('write_commit_message', { intent: 'Why' })).toMatch(
    /intent: Why.*- Main\n- First.*\+staged/s,
  );
  const review = await prompt('review_branch', { branch: 'topic' });
  expect(review).toMatch(/what topic adds to main.*Message: Topic.*-two\n\+topic/s);
  expect(review).not.toContain('Message: Main');
  await expect(prompt('review_branch')).rejects.toThrow('no commits that main lacks');
  await expect(prompt('review_branch', { repo_path: repository().path })).rejects.toThrow(
    'outside the allowed',
  );
});

test.each(EVERY_MODE)("a draft comes from the client's model ($era, $transport)", async (mode) => {
  const repo = repository();
  repo.write({ 'b.txt': numbered(20_000) });
  repo.git('add', '.');
  const asked = [];
  const sample = ({ messages }) => asked.push(messages[0].content.text) && '```\nAdd b\n```';
  expect(await (await serve(repo, { ...mode, sample })).ok('git_draft_commit_message')).toBe('Add b');
  expect(asked).toEqual([expect.stringMatching(/- First\n.*b.txt \| \+20000 -0.*\+line 1\n/s)]);
  expect(asked[0].length).toBeLessThanOrEqual(60_000);
  expect(repo.git('log', '--format=%s')).toBe('First');
});

test('the tool list stays under 24 KB', async () => {
  const { tools } = await (await serve(repository())).client.listTools();
  expect(JSON.stringify(tools).length).toBeLessThanOrEqual(24_000);
});

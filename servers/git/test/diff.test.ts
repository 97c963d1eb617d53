import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diverged, numbered, repository, serve } from './repository.ts';

/** The patch that a run of pages holds, without the stat and the notes. */
const patchOf = (pages) =>
  pages
    .map(({ body }, index) =>
      index === 0 ? body.slice(body.indexOf('diff --git')) : body.replace(/^.*:\n(\[Continued: .*\n)?/, ''),
    )
    .join('\n');

test('the three diffs are what git prints', async () => {
  const repo = diverged();
  repo.write({ 'b.txt': numbered(20) });
  repo.git('add', 'b.txt');
  repo.write({ 'a.txt': 'changed\r\nno newline', 'b.txt': numbered(21) });
  const server = await serve(repo);
  expect(await server.ok('git_diff_unstaged')).toBe(`Unstaged changes:\n${repo.git('diff')}`);
  expect(await server.ok('git_diff_staged')).toBe(`Staged changes:\n${repo.git('diff', '--cached')}`);
  for (const target of ['topic', 'HEAD~1', 'main..topic', 'main...topic', 'main..main']) {
    expect(await server.ok('git_diff', { target })).toBe(`Diff with ${target}:\n${repo.git('diff', target)}`);
  }
  expect(await server.ok('git_diff_unstaged', { paths: ['b.txt'], context_lines: 0 })).toBe(
    `Unstaged changes:\n${repo.git('diff', '-U0', 'b.txt')}`,
  );
  expect(await server.ok('git_diff_unstaged', { context_lines: 1e11 })).toContain('\n line 1\n');
  expect(await server.refused('git_diff', { target: 'a.txt' })).toContain('does not name a commit');
});

test('the stat counts lines, names renames, and leaves out files that were only touched', async () => {
  const repo = repository({
    'a.txt': 'a\n',
    old: numbered(9),
    'same.bin': '\0a',
    'same.txt': 's\n',
    'x.bin': '\0',
  });
  repo.git('mv', 'old', 'new');
  repo.write({ 'a.txt': 'b\nc\n', 'x.bin': '\0\0' });
  for (const name of ['same.bin', 'same.txt']) utimesSync(join(repo.path, name), 1, 1);
  expect(await (await serve(repo)).ok('git_diff', { target: 'HEAD', stat: true })).toBe(
    'Diff with HEAD:\n3 files changed, 2 insertions(+), 1 deletion(-)\n a.txt | +2 -1\n old => new | +0 -0\n x.bin | binary',
  );
});

test('a diff of 300,000 lines gives the stat, a first page and how to go on', async () => {
  const repo = repository();
  repo.write({ 'big.txt': numbered(300_000), 'z.txt': 'z\n' });
  repo.git('add', '.');
  const server = await serve(repo);
  const text = await server.ok('git_diff_staged');
  expect(text.length).toBeLessThanOrEqual(60_000);
  expect(text).toMatch(
    /^Staged changes:\n2 files changed, 300001 insertions.*\n big.txt \| \+300000 -0\n z.txt/,
  );
  const [, last, next] = /\+line (\d+)\n\[Partial result.* and (\{.*\})\.\]$/.exec(text);
  expect(await server.ok('git_diff_staged', JSON.parse(next))).toContain(
    `big.txt]\n+line ${Number(last) + 1}\n`,
  );
});

test('pages add up to the whole patch, whatever its shape', async () => {
  const repo = repository({ a: numbered(400), b: numbered(400), c: numbered(400) });
  const server = await serve(repo, { args: ['--max-result-chars', '900'] });
  const line = fc.constantFrom('diff --git a/x b/x', '@@ -1 +1 @@', '', '漢字😀'.repeat(20), 'plain\r');
  const edits = fc.array(fc.tuple(fc.nat(399), line, fc.integer({ min: 1, max: 12 })), {
    minLength: 1,
    maxLength: 5,
  });
  const property = fc.asyncProperty(fc.record({ a: edits, b: edits, c: edits }), async (files) => {
    for (const [name, changes] of Object.entries(files)) {
      const content = numbered(400).split('\n');
      for (const [index, text, times] of changes) content[index] = Array(times).fill(text).join('\n');
      repo.write({ [name]: content.join('\n') });
    }
    const pages = await server.pages('git_diff_unstaged');
    expect(patchOf(pages)).toBe(repo.git('diff'));
    expect(Math.max(...pages.map(({ text }) => text.length))).toBeLessThanOrEqual(900);
  });
  await fc.assert(property, { seed: 5, numRuns: 15 });
});

test('pages start at a hunk, survive a change to an earlier file, and notice one to their own', async () => {
  const repo = repository({ a: 'a\n', b: numbered(2000) });
  repo.write({ a: 'b\n', b: numbered(2000).replaceAll('0\n', '0!\n') });
  const server = await serve(repo, { args: ['--max-result-chars', '4000'] });
  const pages = await server.pages('git_diff_unstaged');
  expect(pages.length).toBeGreaterThan(3);
  for (const { text } of pages.slice(1)) expect(text).toMatch(/^Unstaged changes:\n\[Continued: .*\]\n@@ /);

  const next = JSON.parse(/\{.*\}/.exec(pages[0].text)[0]);
  repo.write({ a: numbered(50) });
  expect(await server.ok('git_diff_unstaged', next)).toBe(pages[1].text);
  repo.write({ b: numbered(3000, 'other') });
  expect(await server.refused('git_diff_unstaged', next)).toContain('has changed');
});

test('one very long line is paged without losing a character', async () => {
  const repo = repository();
  repo.write({ 'a.txt': `${'é😀'.repeat(3000)}\n` });
  const pages = await (await serve(repo, { args: ['--max-result-chars', '2000'] })).pages(
    'git_diff_unstaged',
  );
  expect(patchOf(pages).replaceAll('\n', '')).toBe(repo.git('diff').replaceAll('\n', ''));
});

test('a windows-1252 byte affects only its own line, and is labelled', async () => {
  const repo = repository();
  repo.write({ 'a.txt': Buffer.concat([Buffer.from('caf\xe9\n', 'latin1'), Buffer.from('thé\n')]) });
  expect(await (await serve(repo)).ok('git_diff_unstaged')).toMatch(
    /\+café\n\+thé\n\[Some bytes are not UTF-8/,
  );
});

test('git_show gives the header, then the changes against the first parent', async () => {
  const repo = diverged();
  const date = { GIT_AUTHOR_DATE: '2026-08-18T12:09:20-07:00' };
  const hash = repo.commit('Subject\n\ndiff --git in a body', { 'b.txt': 'b\n' }, date);
  repo.git('tag', '-am', 'Release', 'v1');
  const server = await serve(repo);
  const header = `Commit: ${hash}\nAuthor: Ada <ada@example.com>\nDate: 2026-08-18 12:09:20-07:00\nMessage: Subject\n    \n    diff --git in a body\n`;
  for (const revision of ['HEAD', 'v1', hash.slice(0, 8), ':/Subject']) {
    expect((await server.ok('git_show', { revision })).replace(/^Tag: v1\n.*?\n\n/s, '')).toBe(
      `${header}\n${repo.git('diff', '--no-prefix', 'HEAD~')}`,
    );
  }
  expect(await server.ok('git_show', { revision: 'HEAD', stat: true })).toBe(
    `${header}\n1 file changed, 1 insertion(+), 0 deletions(-)\n b.txt | +1 -0`,
  );
  expect(await server.ok('git_show', { revision: 'HEAD', paths: ['a.txt'] })).toBe(header.trimEnd());
  expect(await server.ok('git_show', { revision: 'HEAD~2' })).toContain('--- /dev/null\n+++ a.txt');
  expect(await server.ok('git_show', { revision: 'topic:a.txt' })).toBe('one\ntopic\nthree\n');

  repo.git('merge', '-X', 'theirs', 'topic');
  const merge = await server.ok('git_show', { revision: 'HEAD' });
  expect(merge).toContain(`Parents: ${hash} ${repo.git('rev-parse', 'topic')}\n`);
  expect(merge.slice(merge.indexOf('diff --git'))).toBe(repo.git('diff', '--no-prefix', 'HEAD~'));
  expect(await server.refused('git_show', { revision: 'nope' })).toContain("'nope' does not name a commit");
  expect(await server.refused('git_show', { revision: 'main..topic' })).toContain('is a range');
});

test('a large commit opens with its header and stat, and pages on through a long message too', async () => {
  const repo = repository();
  repo.commit('Large', { 'b.txt': numbered(900) });
  repo.commit(numbered(500, 'note'), { 'c.txt': 'c\n' });
  const server = await serve(repo, { args: ['--max-result-chars', '2000'] });
  const large = await server.pages('git_show', { revision: 'HEAD~' });
  expect(large[0].text).toMatch(
    /^Commit: .*Message: Large\n\n1 file changed.* b.txt \| \+900 -0\n\ndiff --git/s,
  );
  expect(large.flatMap(({ body }) => body.match(/^\+line \d+$/gm) ?? [])).toHaveLength(900);
  const wordy = await server.pages('git_show', { revision: 'HEAD' });
  expect(
    wordy.flatMap(({ body }) => body.replace(/\[Continued.*/, '').match(/note \d+$/gm) ?? []),
  ).toHaveLength(500);
  expect(wordy.at(-1).text).toMatch(/\+c$/);
});

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { needs, temporaryDirectory } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { at, emptyRepository, repository, serve } from './repository.ts';

const plainStatus = (repo) =>
  `Repository status:\n${repo.git('-c', 'advice.statusHints=false', '-c', 'core.quotePath=false', 'status')}`.trimEnd();

test('reads as git status does, from before the first commit to a diverged branch', async () => {
  const repo = emptyRepository();
  const remote = at(temporaryDirectory());
  remote.git('init', '--bare');
  const server = await serve(repo);
  const steps = [
    () => {},
    () => repo.write({ 'a.txt': 'a\n', 'old name.txt': 'moved\n', 'gone.txt': 'gone\n' }),
    () => repo.git('add', 'a.txt'),
    () => repo.commit('First'),
    () => repo.git('remote', 'add', 'origin', remote.path),
    () => repo.git('push', '-u', 'origin', 'main'),
    () => repo.commit('Ahead'),
    () => repo.git('push'),
    () => repo.git('reset', '--hard', 'HEAD~1'),
    () => repo.commit('Elsewhere'),
    () => repo.write({ 'a.txt': 'b\n', 'new/café.txt': '' }),
    () => repo.git('mv', 'old name.txt', 'né.txt'),
    () => rmSync(join(repo.path, 'gone.txt')),
    () => repo.git('update-ref', '-d', 'refs/remotes/origin/main'),
  ];
  for (const step of steps) {
    step();
    expect(await server.ok('git_status')).toBe(plainStatus(repo));
  }
});

test('any file name survives status, add and reset, and names only itself', async () => {
  needs('names that Windows forbids');
  const repo = repository();
  const server = await serve(repo);
  const parts = [
    '*',
    '?',
    '[a]',
    ':',
    '-',
    '--all',
    ' ',
    '\n',
    '\t',
    '"',
    "'",
    '\\',
    'é',
    '😀',
    '!',
    '#',
    '~',
    'a',
  ];
  const name = fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((all) => all.join(''));
  const property = fc.asyncProperty(
    fc.uniqueArray(name, { minLength: 2, maxLength: 4 }),
    async ([one, ...others]) => {
      repo.write(Object.fromEntries([one, ...others].map((file) => [file, file])));
      await server.ok('git_add', { files: [one] });
      const { staged, untracked } = (await server.call('git_status')).structuredContent;
      expect(staged).toEqual([{ path: one, change: 'new file' }]);
      expect(untracked.toSorted()).toEqual(others.toSorted());
      await server.ok('git_reset', { paths: [one] });
      repo.git('clean', '--force');
      expect(repo.git('status', '--porcelain')).toBe('');
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 25 });
});

test('pages, and goes on although the files already seen have gone', async () => {
  const repo = repository();
  const names = Array.from({ length: 200 }, (_, index) => `file-${1000 + index}.txt`);
  repo.write(Object.fromEntries(names.map((name) => [name, ''])));
  const server = await serve(repo, { args: ['--max-result-chars', '1000'] });
  const pages = await server.pages('git_status');
  expect(pages.flatMap((page) => page.structuredContent.untracked)).toEqual(names);
  expect(Math.max(...pages.map(({ text }) => text.length))).toBeLessThanOrEqual(1000);

  const { untracked, nextCursor, notice } = pages[0].structuredContent;
  expect(notice).toContain('of 200 entries');
  for (const name of untracked) rmSync(join(repo.path, name));
  const next = await server.call('git_status', { cursor: nextCursor });
  expect(next.structuredContent.untracked[0]).toBe(names[untracked.length]);
  expect(await server.refused('git_status', { cursor: 'nonsense' })).toContain('Invalid cursor');
});

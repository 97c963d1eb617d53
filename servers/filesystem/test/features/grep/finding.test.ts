import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { withSlashes } from '@plumbline-mcp/kit';
import { needs, temporaryDirectory, writeFiles } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { numbered, start } from '../../setup.ts';

const many = (count, name) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [name(index), 'x']));
const below = (root, text) =>
  text === 'No matches found' ? [] : withSlashes(text.replaceAll(join(root, '/'), '')).split('\n');

test('.gitignore is read as git reads it', async () => {
  needs('a volume that tells case apart');
  const names = [
    'a.log',
    'keep.log',
    'Top',
    'top',
    'build/x',
    'src/top',
    'src/build/y',
    'src/b.log',
    'src/gen/z',
    'src/private',
    'doc/a/b.pdf',
  ];
  const { ok, root } = await start({
    ...Object.fromEntries(names.map((name) => [name, 'needle'])),
    '.gitignore': '\ufeff*.log\r\n!keep.log\r\n/top\r\nbuild/\r\ndoc/**/*.pdf\r\n',
    'src/.gitignore': '!build/\ngen\n',
  });
  execFileSync('git', ['init', '--quiet'], { cwd: root });
  writeFiles(root, { '.git/info/exclude': 'private\n' });
  const byGit = (path) =>
    String(
      execFileSync('git', ['-c', 'core.excludesFile=', 'ls-files', '-o', '--exclude-standard', path], {
        cwd: root,
      }),
    )
      .split('\n')
      .filter((name) => names.includes(name));
  const grep = async (path, more) =>
    below(root, await ok('grep_files', { compact: false, path, pattern: 'needle', mode: 'files', ...more }));
  for (const path of ['.', 'src']) expect(await grep(path)).toEqual(byGit(path));
  expect(await grep('build')).toEqual(['build/x']);
  expect(await grep('.', { respectGitignore: false })).toEqual(names.toSorted());
  expect(await ok('list_directory', { path: 'src', respectGitignore: true })).toBe(
    '[FILE] .gitignore\n[DIR] build\n[FILE] top',
  );
});

test('the pages of every listing add up to the whole', async () => {
  const paged = await start({}, { args: ['--max-result-chars', '700'] });
  const whole = await start({}, { args: [paged.root] });
  const name = fc.constantFrom('a', 'a b', 'a.b', 'A', 'é', '😀', '\uffee', 'z'.repeat(25));
  const file = fc.tuple(
    fc.array(name, { maxLength: 2 }),
    name,
    fc.nat(20),
    fc.array(fc.constantFrom('hit', 'miss'), { maxLength: 12 }),
  );
  const property = fc.asyncProperty(fc.array(file, { minLength: 20, maxLength: 60 }), async (files) => {
    for (const entry of readdirSync(paged.root)) rmSync(paged.at(entry), { recursive: true });
    const entries = files.map(([folders, base, number, lines]) => [
      [...folders, `${base}${number}`].join('/'),
      lines.join('\n'),
    ]);
    writeFiles(paged.root, Object.fromEntries(entries));
    for (const [tool, args] of [
      ['list_directory', {}],
      ['list_directory_with_sizes', { sortBy: 'size' }],
      ['search_files', { pattern: '*' }],
      ['grep_files', { compact: false, pattern: 'hit', context: 1 }],
      ['grep_files', { compact: false, pattern: 'hit', mode: 'count' }],
    ]) {
      const rows = async ({ pages }) =>
        (await pages(tool, { path: paged.root, ...args }))
          .map((page) => page.replace(/\n\nTotal: .*/s, ''))
          .join('\n');
      expect(await rows(paged)).toBe(await rows(whole));
    }
  });
  await fc.assert(property, { seed: 8, numRuns: 8 });
});

test('a long walk reports progress', async () => {
  const server = await start(many(10_000, (index) => `d${index % 2000}/f${index}`));
  for (const tool of ['search_files', 'grep_files']) {
    const steps = [];
    await server.call(tool, { path: '.', pattern: 'nothing' }, { onprogress: (step) => steps.push(step) });
    expect(steps, tool).not.toEqual([]);
  }
});

describe('grep_files', () => {
  const FILES = {
    'a.ts': 'one\r\nf(x)\r\nthree\r\nfour\r\nfive\r\nF(X) f(x)\r\n',
    'b/c.md': 'fx\nf(x)',
    'd.bin': 'f(x)\0',
  };

  test.each([
    [{}, ['a.ts:2:f(x)', 'a.ts:6:F(X) f(x)', 'b/c.md:2:f(x)']],
    [{ regex: true }, ['b/c.md:1:fx']],
    [{ pattern: '^f\\(x\\)$', regex: true }, ['a.ts:2:f(x)', 'b/c.md:2:f(x)']],
    [{ pattern: 'e(?!\\s|e)', regex: true, mode: 'count' }, ['a.ts:3']],
    [{ pattern: 'FX', ignoreCase: true }, ['b/c.md:1:fx']],
    [{ glob: '*.md' }, ['b/c.md:2:f(x)']],
    [{ glob: '!*.md', mode: 'count' }, ['a.ts:2']],
    [{ mode: 'files' }, ['a.ts', 'b/c.md']],
    [
      { path: 'a.ts', context: 1 },
      ['a.ts-1-one', 'a.ts:2:f(x)', 'a.ts-3-three', '--', 'a.ts-5-five', 'a.ts:6:F(X) f(x)'],
    ],
  ])('%j', async (args, expected) => {
    const { ok, root } = await start(FILES);
    expect(
      below(root, await ok('grep_files', { compact: false, path: '.', pattern: 'f(x)', ...args })),
    ).toEqual(expected);
  });

  test('finds accented text in either Unicode form', async () => {
    const { ok, root } = await start({ a: 'caf\u00e9', b: 'cafe\u0301' });
    for (const args of [{ pattern: 'caf\u00e9' }, { pattern: 'CAFE\u0301', ignoreCase: true }]) {
      expect(
        below(root, await ok('grep_files', { compact: false, path: '.', mode: 'files', ...args })),
      ).toEqual(['a', 'b']);
    }
  });

  test('never follows a link out', async () => {
    needs('symbolic links');
    const outside = temporaryDirectory({ s: 'needle' });
    const { ok, at } = await start();
    symlinkSync(outside, at('directory'));
    symlinkSync(`${outside}/s`, at('file'));
    expect(await ok('grep_files', { compact: false, path: '.', pattern: 'needle' })).toBe('No matches found');
  });

  test('numbers lines rightly through a large file, and finds text inside a huge line', async () => {
    const huge = `${'x'.repeat(2 ** 20 - 3)}needle${'y'.repeat(3_000_000)}needle`;
    const { ok, root } = await start({ f: `${huge}\n${numbered(400_000)}needle\n` });
    const [first, last, ...rest] = below(
      root,
      await ok('grep_files', { compact: false, path: '.', pattern: 'needle' }),
    );
    expect(first).toMatch(/^f:1:…x{100}needley+…$/);
    expect([last, rest]).toEqual(['f:400002:needle', []]);
  });

  test('a bad pattern says what to try', async () => {
    const { refused } = await start(FILES);
    expect(await refused('grep_files', { compact: false, path: '.', pattern: 'f(', regex: true })).toContain(
      'leave out regex',
    );
    expect(await refused('grep_files', { compact: false, path: '.', pattern: 'a\nb' })).toContain(
      'single lines',
    );
  });

  test('a runaway regex ends at the deadline or when cancelled, and other calls go on meanwhile', async () => {
    const server = await start({ f: `${'a'.repeat(60)}!` });
    const runaway = { path: '.', pattern: '(a+)+$', regex: true };
    const timedOut = server.refused('grep_files', runaway);
    // More than the pool has threads, so this works only if cancelling frees them.
    for (let round = 0; round < 20; round++) {
      await expect(server.call('grep_files', runaway, { signal: AbortSignal.timeout(60) })).rejects.toThrow();
    }
    const other = server.ok('grep_files', { compact: false, path: '.', pattern: '!' });
    expect(await Promise.race([other, timedOut])).toContain(':1:aaa');
    expect(await timedOut).toContain('stopped at its 20 s deadline');
  });
});

test('without a path, the first allowed directory is searched', async () => {
  expect(await (await start({ 'd/a': 'needle' })).ok('grep_files', { pattern: 'needle' })).toBe(
    'd/a\n1:needle',
  );
});

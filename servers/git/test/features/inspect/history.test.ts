import { describe, expect, test } from 'vitest';
import { story } from '../../helpers/history.ts';
import { numbered, repository, serve } from '../../repository.ts';

describe('git_blame', () => {
  test('names the commit of each line, through a rename and into uncommitted edits', async () => {
    const repo = story();
    const [needle, , start] = repo.git('log', '--follow', '--format=%H', 'new.txt').split('\n');
    repo.write({ 'new.txt': `${repo.read('new.txt')}draft\n` });
    const server = await serve(repo);
    const { text, structuredContent } = await server.call('git_blame', {
      path: 'new.txt',
      start_line: 20,
      end_line: 99,
    });
    expect(structuredContent.lines).toEqual([
      { line: 20, hash: start, text: 'line 20' },
      { line: 21, hash: needle, text: 'Needle' },
      { line: 22, hash: '0'.repeat(40), text: 'draft' },
    ]);
    expect(text).toContain(`${start.slice(0, 10)} (Émile 2024-01-10 20) line 20\n`);
    expect(text).toContain(`Commits:\n${start.slice(0, 10)} Start (v1.0)\n`);
    expect(await server.ok('git_blame', { path: 'old.txt', revision: start })).not.toContain('Needle');
    expect(await server.refused('git_blame', { path: 'new.txt', start_line: 50 })).toContain(
      'has only 22 lines',
    );
    expect(await server.refused('git_blame', { path: 'new.txt', start_line: 3, end_line: 2 })).toContain(
      'before',
    );
    expect(await server.refused('git_blame', { path: 'nope' })).toContain('no such path');
  });

  test('pages by line, and knows empty and binary files', async () => {
    const server = await serve(repository({ long: numbered(100), empty: '', binary: '\0' }), {
      args: ['--max-result-chars', '1000'],
    });
    const pages = await server.pages('git_blame', { path: 'long' });
    const lines = pages.flatMap((page) => page.structuredContent.lines);
    expect(lines.map(({ text }) => `${text}\n`).join('')).toBe(numbered(100));
    expect(await server.ok('git_blame', { path: 'empty' })).toBe('The file is empty.');
    expect(await server.refused('git_blame', { path: 'binary' })).toContain('binary');
  });
});

describe('git_show_file', () => {
  test('gives a file, some of its lines, the index, or a folder', async () => {
    const repo = story();
    repo.write({ 'docs/x.md': 'staged\r\n' });
    repo.git('add', '.');
    const server = await serve(repo);
    const show = (query) => server.ok('git_show_file', query);
    expect(await show({ path: 'old.txt', revision: 'HEAD~3' })).toBe(numbered(20));
    expect(await show({ path: 'new.txt', start_line: 20, end_line: 20 })).toBe('line 20\n');
    expect(await show({ path: 'docs/x.md', revision: ':0' })).toBe('staged\r\n');
    expect(await show({ path: '.' })).toBe('docs/\nnew.txt');
    expect(await server.refused('git_show_file', { path: 'old.txt' })).toContain('does not exist at HEAD');
    expect(await server.refused('git_show_file', { path: 'new.txt', start_line: 22 })).toContain(
      'ends at line 21',
    );
  });

  test('reads other encodings, or says why not', async () => {
    const server = await serve(
      repository({
        utf16: Buffer.from('\uFEFFcafé\nthé\n', 'utf16le'),
        gbk: Buffer.from('d6d0cec4', 'hex'),
        png: Buffer.from('89504e4700', 'hex'),
      }),
    );
    expect(await server.ok('git_show_file', { path: 'utf16', start_line: 2 })).toBe('thé\n');
    expect(await server.ok('git_show_file', { path: 'gbk' })).toContain('Not UTF-8');
    expect(await server.ok('git_show_file', { path: 'gbk', encoding: 'gbk' })).toBe('中文');
    expect(await server.refused('git_show_file', { path: 'gbk', encoding: 'elvish' })).toContain(
      'Unknown encoding',
    );
    expect(await server.refused('git_show_file', { path: 'png' })).toContain('binary (5 bytes)');
  });

  test('pages add up to the file', async () => {
    const content = `${numbered(300)}${'漢😀'.repeat(900)}\n${numbered(300)}`;
    const server = await serve(repository({ content }), { args: ['--max-result-chars', '1000'] });
    const whole = async (range) =>
      (await server.pages('git_show_file', { path: 'content', ...range })).map(({ body }) => body).join('');
    expect(await whole()).toBe(content);
    expect(await whole({ start_line: 200, end_line: 500 })).toBe(
      `${content.split('\n').slice(199, 500).join('\n')}\n`,
    );
  });
});

test('branches, tags, remotes, stashes, worktrees and the reflog are listed', async () => {
  const origin = story();
  origin.git('tag', 'v0.9', 'HEAD~1');
  origin.git('tag', '-am', 'Release', 'v1.0');
  const repo = origin.clone();
  repo.git('branch', 'older', 'HEAD~1');
  const server = await serve(repo);
  const branches = (query) => server.ok('git_branch', query);
  expect(await branches({ branch_type: 'local' })).toBe(repo.git('branch'));
  expect(await branches({ branch_type: 'remote' })).toBe(repo.git('branch', '-r'));
  expect(await branches({ branch_type: 'all', contains: 'HEAD' })).toBe(
    repo.git('branch', '-a', '--contains'),
  );
  expect(await branches({ branch_type: 'local', not_contains: 'HEAD' })).toBe('  older');
  expect(await server.refused('git_branch', { branch_type: 'some' })).toContain('branch_type');

  const list = (kind) => server.ok('git_list', { kind });
  expect(await list('tags')).toMatch(
    new RegExp(`^v1.0 ${repo.head().slice(0, 10)} \\S+ Release\nv0.9 \\w+ 2024-01-20 Add`),
  );
  expect(await list('remotes')).toBe(repo.git('remote', '-v'));
  expect(await list('worktrees')).toBe(repo.git('worktree', 'list'));
  expect(await list('stashes')).toBe('No stashes.');
  for (const branch of ['older', 'main', 'older', 'main']) repo.git('checkout', branch);
  const pages = await server.pages('git_list', { kind: 'reflog', max_count: 2 });
  expect(pages.flatMap(({ body }) => body.match(/^HEAD@\{\d\}/gm))).toEqual(
    repo.git('reflog', '--format=%gd').split('\n'),
  );
});

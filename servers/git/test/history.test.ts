import { describe, expect, test } from 'vitest';
import { dateOption } from '../src/domain/reading/dates.ts';
import { emptyRepository, numbered, repository, serve } from './repository.ts';

const on = (date, more) => ({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date, ...more });

function story() {
  const repo = emptyRepository();
  repo.commit(
    'Start (v1.0)',
    { 'old.txt': numbered(20) },
    on('2024-01-10T00:00:01Z', { GIT_AUTHOR_NAME: 'Émile' }),
  );
  repo.git('mv', 'old.txt', 'new.txt');
  repo.commit('Rename', {}, on('2024-01-15T23:59:00Z'));
  repo.commit(
    'Add a needle\n\nCommit: not one',
    { 'new.txt': `${numbered(20)}Needle\n` },
    on('2024-01-20T12:00:00Z'),
  );
  repo.commit('Other', { 'docs/x.md': 'x\n' }, on('2024-02-01T12:00:00Z'));
  return repo;
}

describe('git_log', () => {
  test('has one format, with a date filter or without', async () => {
    const repo = story();
    const server = await serve(repo);
    const text = await server.ok('git_log');
    expect(text).toContain(
      `Commit history:\nCommit: ${repo.head()}\nAuthor: Ada <ada@example.com>\nDate: 2024-02-01 12:00:00+00:00\nMessage: Other\n\nCommit: `,
    );
    expect(text.match(/^Commit: .*/gm)).toEqual(repo.git('log', '--format=Commit: %H').split('\n'));
    expect(await server.ok('git_log', { start_timestamp: '2020-01-01', end_timestamp: null })).toBe(text);
    expect(await server.refused('git_log', { start_timestamp: 'garbage' })).toContain('is not a date');
    expect(await server.refused('git_log', { revision: 'nope' })).toContain('bad revision');
  });

  test('filters combine, and a file is followed through a rename that they hide', async () => {
    const server = await serve(story());
    const cases = [
      [{ revision: 'HEAD~2..HEAD' }, 'Other Add'],
      [{ path: 'new.txt' }, 'Add Rename Start'],
      [{ path: 'old.txt' }, 'Rename Start'],
      [{ path: 'docs' }, 'Other'],
      [{ author: 'éMILE' }, 'Start'],
      [{ author: 'émile', path: 'new.txt' }, 'Start'],
      [{ message: '(V1.0)' }, 'Start'],
      [{ message: '.*' }, ''],
      [{ message: '--all' }, ''],
      [{ changed_text: 'Needle' }, 'Add'],
      [{ changed_text: 'needle', author: 'ada' }, ''],
      [{ changed_text: 'line 7', path: 'new.txt' }, 'Start'],
      [{ start_timestamp: '2024-01-10', end_timestamp: '2024-01-15' }, 'Rename Start'],
      [{ end_timestamp: 'Jan 12 2024', path: 'new.txt' }, 'Start'],
      [{ start_timestamp: '2024-01-16', path: 'new.txt' }, 'Add'],
      [{ start_timestamp: '100 weeks ago', end_timestamp: '2024-01-01' }, ''],
      [{ end_timestamp: 'yesterday', max_count: 1 }, 'Other'],
    ];
    for (const [query, expected] of cases) {
      const { commits } = (await server.call('git_log', query)).structuredContent;
      expect(commits.map(({ message }) => message.split(' ')[0]).join(' '), JSON.stringify(query)).toBe(
        expected,
      );
    }
  });

  test('pages by count and by size, also when a commit arrives in between', async () => {
    const repo = story();
    repo.commit(numbered(500));
    for (let index = 0; index < 8; index++) repo.commit(`Step ${index}`);
    const all = repo.git('rev-list', 'HEAD').split('\n');
    const server = await serve(repo, { args: ['--max-result-chars', '1000'] });
    for (const max_count of [2, 100]) {
      const pages = await server.pages('git_log', { max_count });
      expect(pages.flatMap((page) => page.structuredContent.commits.map(({ hash }) => hash))).toEqual(all);
      expect(JSON.stringify(pages)).toContain('Message cut');
      expect(JSON.stringify(pages)).not.toContain('cut at the size limit');
    }
    const { nextCursor } = (await server.call('git_log', { max_count: 2 })).structuredContent;
    repo.commit('Newer');
    expect((await server.call('git_log', { cursor: nextCursor })).structuredContent.commits[0].hash).toBe(
      all[2],
    );
  });
});

describe('dates', () => {
  test.each([
    '2024-01-15T14:30:00Z',
    '2024-01-15 14:30 UTC',
    '2024-01-15T14:30:00.000+00:00',
    '2024-01-15 07:30:00-07:00',
    '2024-01-15 20:00:00 +0530',
    '2024/1/15 14:30Z',
    'Mon, 15 Jan 2024 14:30:00 GMT',
    'Mon Jan 15 15:30:00 2024 +0100',
    'January 15th, 2024 2:30 pm UTC',
    '@1705329000',
    '1705329000',
  ])('reads %s', (text) => {
    expect(dateOption('start', text)).toBe('--max-age=1705329000');
  });

  test.each([
    'garbage',
    'garbage 1',
    '2024-02-30',
    '2024-13-01',
    '01/02/2024',
    '2024-01-15T25:00',
    '3 blips ago',
    '-n1',
  ])('refuses %s', (text) => {
    expect(() => dateOption('start', text)).toThrow('is not a date');
  });

  test.each([
    ['Today', new Date(2024, 0, 15)],
    ['2.weeks.ago', new Date(2024, 0, 1, 13)],
    ['an hour ago', new Date(2024, 0, 15, 12)],
    ['one year, two months ago', new Date(2022, 10, 15, 13)],
    ['100 years ago', new Date(0)],
  ])('counts %s from now', (text, expected) => {
    expect(dateOption('start', text, new Date(2024, 0, 15, 13))).toBe(`--max-age=${expected / 1000}`);
  });
});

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

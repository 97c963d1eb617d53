import { describe, expect, test } from 'vitest';
import { dateOption } from '../src/domain/reading/dates.ts';
import { story } from './helpers/history.ts';
import { numbered, serve } from './repository.ts';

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

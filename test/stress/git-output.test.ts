import { needs } from '@plumbline-mcp/kit/testing';
import fc from 'fast-check';
import { expect } from 'vitest';
import { repository, serve } from '../../servers/git/test/repository.ts';
import { check, report, sized, test } from './run.ts';

const COMMITS = sized(8, 100);

/** What git's own formats use as separators and headers, so that a careless parser takes it for one. */
const PIECES = [
  ...[
    '\n',
    '\n\n',
    '\t',
    ' ',
    '\x01',
    '\x1e',
    '\x1f',
    '"',
    '\\',
    '%x00',
    '<',
    'é',
    '😀',
    '\u2028',
    '\r',
    'a',
  ],
  ...[
    'commit ',
    'author ',
    'filename ',
    'summary ',
    'diff --git a/x b/x',
    '@@ -1 +1 @@',
    '--- ',
    '+++ ',
    ' -> ',
  ],
  `${'a'.repeat(40)} 1 1 1`,
];

const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((some) => `x${some.join('')}x`);

const inLine = PIECES.filter((piece) => !/[\n\r<>]/.test(piece));

const commit = fc.record({
  path: textOf(
    PIECES.filter((piece) => !piece.includes('/')),
    3,
  ),
  lines: fc.array(fc.oneof(fc.constantFrom(...inLine), textOf(inLine, 4)), { minLength: 1, maxLength: 5 }),
  message: textOf(PIECES, 8),
  author: textOf(inLine, 3),
  seconds: fc.integer({ min: 1e9, max: 2e9 }),
});

test('log, blame and show give back the names, messages and lines that were committed', async () => {
  needs('names that Windows forbids');
  const repo = repository();
  const server = await serve(repo);
  const ask = async (tool, args) => {
    const { isError, text, structuredContent } = await server.call(tool, args);
    expect(isError, text).toBeFalsy();
    return structuredContent ?? text;
  };
  let made = 0;
  await check(commit, COMMITS, async ({ path: name, lines, message, author, seconds }) => {
    const path = `${++made}${name}`;
    const content = `${lines.join('\n')}\n`;
    const date = `@${seconds} +0530`;
    const env = { GIT_AUTHOR_NAME: author, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const hash = repo.commit(message, { [path]: content }, env);

    const instant = new Date(seconds * 1000);
    const span = { start_timestamp: instant.toISOString(), end_timestamp: instant.toUTCString() };
    const { commits } = await ask('git_log', { path, ...span });
    expect(commits).toMatchObject([{ hash, author: expect.stringContaining(author) }]);
    expect(commits[0].message.trimEnd()).toBe(repo.git('log', '-1', '--format=%B').trimEnd());
    expect(new Date(commits[0].date)).toEqual(instant);

    const blame = await ask('git_blame', { path });
    expect(blame.lines.map(({ text }) => text)).toEqual(lines);
    expect(blame.commits).toMatchObject([{ author, subject: expect.stringMatching(/^x/) }]);

    expect(await ask('git_show_file', { path })).toContain(content.trimEnd());
    expect(await ask('git_show', { revision: hash })).toContain(lines.map((line) => `+${line}`).join('\n'));
  });
  report(`git output: ${COMMITS} commits`);
});

import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { needs } from '@plumbline-mcp/kit/testing';
import { describe, expect, test } from 'vitest';
import { latin1, numbered, PNG, start } from './setup.ts';

const GBK = latin1('# \xc4\xe3\xba\xc3\nt=1\n');
const ZIP = Buffer.concat([latin1('PK\x03\x04'), Buffer.alloc(60)]);

describe('a write that may not be what was meant', () => {
  test('nothing is written in a guessed encoding', async () => {
    // The second byte of the Shift JIS character is a backslash.
    const files = {
      gbk: GBK,
      sjis: latin1('\x95\x5c\n'),
      late: Buffer.concat([Buffer.from(numbered(2000)), GBK]),
    };
    const { ok, refused, bytes } = await start(files);
    const edits = [{ oldText: 't=1', newText: 't=25°C' }];
    for (const [tool, args] of [
      ['edit_file', { path: 'gbk', edits }],
      ['edit_file', { path: 'late', edits }],
      ['edit_file', { path: 'sjis', edits: [{ oldText: '\\', newText: '/' }] }],
      ['append_file', { path: 'gbk', content: '°' }],
      ['append_file', { path: 'late', content: '°' }],
      ['write_file', { path: 'gbk', content: '°' }],
    ]) {
      expect(await refused(tool, args)).toContain('`encoding`');
      expect(bytes(args.path)).toEqual(files[args.path]);
    }
    await ok('edit_file', { path: 'late', edits: [{ oldText: 't=1', newText: 't=2' }] });
    await ok('edit_file', { path: 'gbk', edits, encoding: 'gbk' });
    expect(bytes('gbk')).toEqual(latin1('# \xc4\xe3\xba\xc3\nt=25\xa1\xe3C\n'));
  });

  test('text does not replace a document, whatever its name', async () => {
    const { ok, refused } = await start({ 'plan.docx': ZIP, picture: PNG, 'notes.doc': 'plain' });
    for (const path of ['plan.docx', 'picture'])
      expect(await refused('write_file', { path, content: 'x' })).toContain('would destroy');
    await ok('write_file', { path: 'notes.doc', content: 'x' });
    expect(await refused('write_file', { path: 'new.pptx', content: 'x' })).toContain('cannot make');
  });

  test.each([
    ['if a:\n        x = 1\n', '    x = 1', '    x = 1\n    y = 2', 'if a:\n        x = 1\n        y = 2\n'],
    ['\t\tx\nz\n', '\tx\n', '\tx\n\n\ty\n', '\t\tx\n\n\t\ty\nz\n'],
    ['It’s “ready”.', 'It\'s "ready"', 'It\'s "done"', 'It’s “done”.'],
    ['It’s “ready”.', 'It\'s "ready"', 'It\'s "ready", isn\'t "it"', 'It’s “ready”, isn’t “it”.'],
    ['say("It’s")', 'say("It\'s")', 'say("It\'s", "x")', 'say("It’s", "x")'],
    ['„Ja“', '"Ja"', '"Nein"', '„Nein“'],
  ])('an edit of %j takes on its indentation and quotes', async (f, oldText, newText, after) => {
    const { ok, read } = await start({ f });
    await ok('edit_file', { path: 'f', edits: [{ oldText, newText }] });
    expect(read('f')).toBe(after);
  });
});

describe('a first guess works, or says what would', () => {
  test.each([
    ['pear.txt', 'fruit/', 'fruit/pear.txt'],
    ['pear.txt', 'fruit', 'fruit/pear.txt'],
    ['pear.txt', 'new/', 'new/pear.txt'],
    ['box', 'fruit/', 'fruit/box/fig.txt'],
    ['box', 'crate/', 'crate/fig.txt'],
  ])('%s moved to %s gives %s', async (source, destination, file) => {
    const { ok, read } = await start({ 'pear.txt': 'x', 'box/fig.txt': 'x', 'fruit/': '' });
    await ok('move_file', { source, destination });
    expect(read(file)).toBe('x');
  });

  test.each([
    ['Ann’s notes.txt', "Ann's notes.txt"],
    ['2026 – plan/“draft”.md', '2026 - plan/“draft”.md'],
    ['Résumé.PDF.txt', 'resume.pdf.txt'],
    ['report.txt', 'report'],
  ])('%s is suggested for %s', async (name, path) => {
    const { refused, ok, at } = await start({ [name]: 'x' });
    const suggestion = `Did you mean ${JSON.stringify(at(name))}?`;
    expect(await refused('read_text_file', { path })).toContain(suggestion);
    expect(await refused('move_file', { source: path, destination: 'new' })).toContain(suggestion);
    expect(await ok('read_multiple_files', { paths: [path] })).toContain(suggestion);
  });

  test.each([
    ['*.ts,*.tsx', 'a.test.ts a.ts b.tsx'],
    ['*.ts, *.tsx', 'a.test.ts a.ts b.tsx'],
    ['*.ts *.tsx', 'a.test.ts a.ts b.tsx'],
    ['*.ts;*.tsx', 'a.test.ts a.ts b.tsx'],
    ['*.{ts, tsx}', 'a.test.ts a.ts b.tsx'],
    ['*.ts,!*.test.ts', 'a.ts'],
    ['Lee, A*.txt', 'Lee, Ann.txt'],
  ])('the glob %s matches %s', async (pattern, names) => {
    const files = ['a.ts', 'a.test.ts', 'b.tsx', 'Lee, Ann.txt', 'Al.txt'];
    const { ok } = await start(Object.fromEntries(files.map((name) => [name, ''])));
    const found = await ok('search_files', { path: '.', pattern });
    expect(
      found
        .split('\n')
        .map((path) => basename(path))
        .join(' '),
    ).toBe(names);
  });

  test("no walk enters .git or another branch's work tree, unless it starts there", async () => {
    needs('POSIX programs');
    const { said, root } = await start({ 'a.txt': 'word' });
    const git = (line) =>
      execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...line.split(' ')], {
        cwd: root,
        stdio: 'pipe',
      });
    for (const line of ['init', 'add .', 'commit -m first', 'worktree add fix']) git(line);
    const tree = await said('directory_tree', { path: '.' });
    expect(tree).not.toMatch(/hooks|HEAD/);
    for (const text of [tree, await said('search_files', { path: '.', pattern: '*.txt' })]) {
      expect(text).toContain('1 linked git worktree (fix)');
      expect(text.match(/a\.txt/g)).toHaveLength(1);
    }
    expect(await said('search_files', { path: 'fix', pattern: '*.txt' })).toContain('a.txt');
  });
});

describe('an empty result explains itself', () => {
  test('search_files', async () => {
    const names = ['README.md', 'A.PDF', 'b.pdf', 'Report.py', 'app/(shop)/page.tsx', 'app/[...slug]/x.ts'];
    const { said } = await start(Object.fromEntries(names.map((name) => [name, ''])));
    for (const [args, expected] of [
      [{ pattern: '*readme*' }, /^No matches found.*README\.md.*ignoreCase/s],
      [{ pattern: '*readme*', ignoreCase: true }, /README\.md$/],
      [{ pattern: '*.pdf' }, /b\.pdf.*misses 1 name \(A\.PDF\)/s],
      [{ pattern: 'Report' }, /\*Report\* would match.*Report\.py/],
      [{ pattern: 'app/(shop)/*.tsx' }, /^(\/|\w:).*page\.tsx$/],
      [{ pattern: '**/[...slug]/**' }, /^(\/|\w:).*x\.ts$/s],
    ]) {
      expect(await said('search_files', { path: '.', ...args })).toMatch(expected);
    }
  });
});

test('a link to a directory is not called a file', async () => {
  needs('symbolic links');
  const { ok, at } = await start({ 'd/f': '' });
  symlinkSync('d', at('link'));
  expect(await ok('list_directory', { path: '.' })).toBe('[DIR] d\n[DIR] link');
  expect(await ok('list_directory_with_sizes', { path: '.' })).toContain('[DIR] link');
  expect(JSON.parse(await ok('directory_tree', { path: '.' }))[1]).toEqual({
    name: 'link',
    type: 'directory',
    children: [],
    link: true,
  });
});

test('media has the type of its bytes, and an SVG is text', async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"/>';
  const server = await start({ 'shot.jpg': PNG, 'a.svg': svg, 'error.png': '<html>404</html>' });
  const read = async (path) => (await server.call('read_media_file', { path })).content[0];
  expect(await read('shot.jpg')).toMatchObject({ type: 'image', mimeType: 'image/png' });
  expect(await read('a.svg')).toEqual({ type: 'text', text: svg });
  expect((await read('error.png')).type).toBe('resource');
});

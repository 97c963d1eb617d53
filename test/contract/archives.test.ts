// Paths through archives and messages, phrases, and the text that is kept between runs, in filesystem and fetch.
import { readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryDirectory } from '@plumbline-mcp/kit/testing';
import { expect, test } from 'vitest';
import { reply, visit } from '../../servers/fetch/test/site.ts';
import { PNG, start, startIn } from '../../servers/filesystem/test/setup.ts';
import { message, paragraph, run, word, zip } from '../../shared/documents/test/make.ts';

const fixture = (name) =>
  readFileSync(new URL(`../../shared/documents/test/fixtures/${name}`, import.meta.url));
const letter = (text) =>
  word(paragraph(run('The security ') + run('deposit', '<w:b/>') + run(` is ${text}.`)));
const PAPERS = zip({
  'home/lease.docx': letter('900'),
  'home/notes.txt': 'one\nsecurity deposit\n',
  'home/.env': 'security deposit=1',
  'private/a.txt': 'security deposit',
  'mail.eml': message('<p>Our security\ndeposit</p>', { 'terms.docx': letter('due'), 'dot.png': PNG }),
});

test('a path leads through a zip and a message, for reading, viewing and searching', async () => {
  const fs = await start({ 'papers.zip': PAPERS });
  expect(await fs.ok('read_text_file', { path: 'papers.zip' })).toMatch(/home\/lease.docx.*add a slash/s);
  expect(await fs.ok('read_text_file', { path: 'papers.zip/home/lease.docx' })).toContain(
    '**deposit** is 900',
  );
  expect(await fs.ok('read_text_file', { path: 'papers.zip/home/notes.txt', head: 1 })).toBe('one');
  expect(await fs.ok('read_multiple_files', { paths: ['papers.zip/mail.eml/terms.docx'] })).toContain(
    'is due',
  );
  expect((await fs.call('read_media_file', { path: 'papers.zip/mail.eml/dot.png' })).content[0].data).toBe(
    PNG.toString('base64'),
  );
  expect(await fs.refused('read_text_file', { path: 'papers.zip/home' })).toContain('a folder, not a file');
  expect(await fs.refused('read_text_file', { path: 'papers.zip/lease.docx' })).toContain('no file named');
  await fs.refused('write_file', { path: 'papers.zip/home/notes.txt', content: 'x' });
  expect(await fs.ok('grep_files', { path: 'papers.zip/mail.eml/terms.docx', pattern: 'deposit' })).toBe(
    'papers.zip/mail.eml/terms.docx\n1:The security **deposit** is due.',
  );
});

test('a search finds a phrase in every member, a page at a time, but not in secrets or what is denied', async () => {
  const fs = await start(
    { 'papers.zip': PAPERS, 'z.eml': message('security deposit') },
    { args: ['--deny', 'private'] },
  );
  const query = { path: '.', pattern: 'security deposit' };
  const names = ['home/lease.docx', 'home/notes.txt', 'mail.eml', 'mail.eml/terms.docx'].map(
    (name) => `papers.zip/${name}`,
  );
  for (const mode of ['files', 'lines']) {
    const pages = await fs.pages('grep_files', { ...query, mode, limit: 1 });
    expect(pages.map((page) => page.split('\n')[0]).filter((line) => !line.startsWith('No more'))).toEqual([
      ...names,
      'z.eml',
    ]);
  }
  const said = await fs.said('grep_files', query);
  expect(said).toMatch(/papers.zip\/home\/.env\): may hold secrets/);
  expect(said).not.toMatch(/private|=1/);
  expect(await fs.refused('read_text_file', { path: 'papers.zip/private/a.txt' })).toContain('--deny');
});

test("an archive's listing leaves out what is denied, as a folder's does, also after a server that allowed it", async () => {
  const inner = { 'kept.txt': 'x', 'Private/': '', 'Private/a.txt': 'x', 'logs\\b.LOG': 'x' };
  const files = { 'a.zip': zip({ ...inner, 'b.zip': zip(inner) }), 'folders.zip': zip({ 'private/': '' }) };
  const [root, home] = [temporaryDirectory(files), temporaryDirectory()];
  const env = { HOME: home, XDG_CACHE_HOME: home };
  const open = await startIn(root, { env });
  const closed = await startIn(root, { env, args: [root, '--deny', 'private', '--deny', '*.log'] });
  for (const path of ['a.zip', 'a.zip/b.zip', 'folders.zip']) {
    expect(await open.ok('read_text_file', { path })).toMatch(/private/i);
    expect(await closed.ok('read_text_file', { path })).not.toMatch(/private|\.log/i);
  }
  expect(await closed.ok('read_multiple_files', { paths: ['a.zip/b.zip'] })).toContain('kept.txt');
});

test('a link to an archive outside leads nowhere', async () => {
  const [fs, outside] = [await start(), temporaryDirectory({ 'papers.zip': PAPERS })];
  symlinkSync(join(outside, 'papers.zip'), fs.at('link.zip'));
  for (const tool of ['read_text_file', 'read_media_file', 'grep_files'])
    expect(await fs.refused(tool, { path: 'link.zip/home/notes.txt', pattern: 'one' })).toContain(
      'Access denied',
    );
});

test('a notebook is read without its base64, edited as it is read, and not overwritten by that', async () => {
  const data = Buffer.concat([PNG, Buffer.alloc(300_000)]).toString('base64');
  const cells = [{ source: ['print("a")\n'], outputs: [{ data: { 'image/png': `${data}\n` } }] }];
  const fs = await start({ 'a.ipynb': JSON.stringify({ cells }, null, 1), 'b.ipynb': '{"cells": []}' });
  const text = await fs.ok('read_text_file', { path: 'a.ipynb' });
  expect(text).toContain('"image/png": "[Base64 left out](output-1.png)"');
  expect(await fs.ok('read_text_file', { path: 'b.ipynb' })).toBe('{"cells": []}');
  expect(await fs.refused('write_file', { path: 'a.ipynb', content: text })).toContain('would lose');
  await fs.ok('edit_file', {
    path: 'a.ipynb',
    edits: [{ oldText: /print.*\)/.exec(text)[0], newText: 'pass' }],
  });
  expect(JSON.parse(fs.read('a.ipynb')).cells).toEqual([{ ...cells[0], source: ['pass\n'] }]);
});

test('a sheet or pages can be named, but not of plain text', async () => {
  const fs = await start({ 'costs.xlsx': fixture('costs.xlsx'), 'a.txt': 'a' });
  // The second time, the whole workbook has been kept.
  for (const sheet of ['Notes', 'NOTES']) {
    expect(await fs.ok('read_text_file', { path: 'costs.xlsx', sheet })).toMatch(/^## Sheet: Notes/);
    await fs.ok('read_text_file', { path: 'costs.xlsx' });
  }
  for (const part of [{ pages: '1' }, { page: 1 }])
    expect(await fs.refused('read_text_file', { path: 'a.txt', ...part })).toContain('no sheets or pages');
});

test('converted text is kept privately between runs, is never stale, and goes with its file', async () => {
  const root = temporaryDirectory({
    'in/a.docx': letter('900'),
    'in/papers.zip': PAPERS,
    'b.docx': letter('1'),
  });
  const state = join(root, 'state');
  const open = () => startIn(root, { env: { XDG_STATE_HOME: state } });
  const kept = () =>
    readdirSync(state, { recursive: true })
      .filter((name) => name.endsWith('text'))
      .map((name) => join(state, name));
  const search = async (fs) => fs.ok('grep_files', { path: 'in', pattern: 'deposit is' });
  await search(await open());
  expect(kept().map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);

  for (const path of kept()) writeFileSync(path, readFileSync(path, 'utf8').replace('is 900', 'is kept'));
  const fs = await open();
  expect(await search(fs)).toContain('is kept');
  expect(await fs.refused('read_text_file', { path: kept()[0] })).toContain('cache');
  const { atime, mtime } = statSync(fs.at('in/a.docx'));
  writeFileSync(fs.at('in/a.docx'), letter('901'));
  utimesSync(fs.at('in/a.docx'), atime, mtime);
  expect(await search(fs)).toContain('is 901');
  for (const path of kept()) utimesSync(path, 0, 0);
  expect(await search(fs)).not.toContain('is kept');

  await fs.ok('read_text_file', { path: 'b.docx' });
  await fs.ok('delete_path', { path: 'in', recursive: true });
  await expect.poll(() => kept().length).toBe(1);
});

test('fetch reads a member, a sheet, and a page as an image', async () => {
  const served = (bytes) => reply('application/octet-stream', bytes);
  const { fetch } = await visit({
    '/a.zip': served(PAPERS),
    '/costs': served(fixture('costs.xlsx')),
    '/scan': served(fixture('scan.pdf')),
  });
  expect((await fetch('/a.zip')).notes).toContain('as member');
  expect(
    (await fetch('/a.zip', { member: 'mail.eml/terms.docx', find: 'security deposit is' })).text,
  ).toContain('is due');
  expect((await fetch('/a.zip', { member: 'mail.eml/dot.png' })).content[0].type).toBe('image');
  expect((await fetch('/costs', { sheet: 'Notes' })).slice).toMatch(/^## Sheet: Notes/);
  expect((await fetch('/scan')).text).toMatch(/fetch with page/);
  expect((await fetch('/scan', { page: 1 })).content[0].type).toBe('image');
  expect((await fetch('/costs', { page: 1 })).isError).toBe(true);
});

// The filesystem server on the fixtures of the documents package, which a fork does not get.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { PNG, start } from '../../servers/filesystem/test/setup.ts';

const FIXTURES = new URL('../../shared/documents/test/fixtures/', import.meta.url);
const fixture = (name) => readFileSync(new URL(name, FIXTURES));
const all = () =>
  Object.fromEntries(
    readdirSync(FIXTURES)
      .filter((name) => !/\.(md|sh)$/.test(name))
      .map((name) => [name, fixture(name)]),
  );
const CONVERTED = /\n\[Converted to Markdown from .*\]$/;

describe('documents', () => {
  test('read as Markdown, whatever they are called, and grep names the lines that a read gives', async () => {
    const fs = await start({ ...all(), 'no-ending': fixture('report.docx') });
    const names = [
      'report.pdf',
      'report.docx',
      'report.odt',
      'report.epub',
      'costs.xlsx',
      'costs.ods',
      'talk.pptx',
      'talk.odp',
      'no-ending',
    ];
    for (const path of names) {
      const text = await fs.ok('read_text_file', { path });
      expect(text, path).toMatch(CONVERTED);
      const lines = text.replace(CONVERTED, '').split('\n');
      const line = lines.findLastIndex((one) => /\p{L}{4}/u.test(one));
      const found = await fs.ok('grep_files', {
        compact: false,
        path: '.',
        glob: path,
        pattern: lines[line],
      });
      expect(found, path).toContain(`${fs.at(path)}:${line + 1}:`);
      expect(await fs.ok('read_text_file', { path, offset: line + 1, limit: 1 })).toContain(lines[line]);
    }
    const labelled = await fs.ok('grep_files', { path: '.', pattern: '## ' });
    for (const label of [/:\[page 1\] /, /:\[slide 1\] /, /:\[sheet ".+"\] /])
      expect(labelled).toMatch(label);
  });

  test('pages add up to the whole, and a new version is converted anew', async () => {
    const [whole, paged] = [await start(all()), await start(all(), { args: ['--max-result-chars', '1000'] })];
    const long = `${await whole.ok('read_text_file', { path: 'report.pdf' })}`.replace(CONVERTED, '');
    const pages = await paged.pages('read_text_file', { path: 'report.pdf', limit: 3 });
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.map((page) => page.replace(CONVERTED, '')).join('')).toBe(long);
    writeFileSync(whole.at('report.pdf'), fixture('costs.xlsx'));
    expect(await whole.ok('read_text_file', { path: 'report.pdf' })).toContain('## Sheet:');
  });

  test('one that cannot be read says why, and stops neither a search nor the other files', async () => {
    const fs = await start({ ...all(), 'cut.docx': fixture('report.docx').subarray(0, 2000) });
    const reasons = {
      'scan.pdf': 'scanned',
      'locked.pdf': 'encrypted',
      'locked.docx': 'encrypted',
      'cut.docx': 'damaged',
    };
    const search = await fs.said('grep_files', { compact: false, path: '.', pattern: '## Page 1' });
    expect(search).toContain('report.pdf:');
    for (const [path, reason] of Object.entries(reasons)) {
      expect(await fs.refused('read_text_file', { path })).toContain(reason);
      expect(search.split('\n').find((line) => line.includes(path))).toContain(reason);
    }
    const several = await fs.ok('read_multiple_files', { paths: ['scan.pdf', 'costs.xlsx'] });
    expect(several).toMatch(/^scan.pdf: Error - .*scanned[\s\S]*## Sheet:/);
  });

  test('are reviewed, and never edited', async () => {
    const fs = await start({ 'a.pdf': fixture('report.pdf') });
    const { messages } = await fs.client.getPrompt({ name: 'review_file', arguments: { path: 'a.pdf' } });
    expect(messages[1].content.resource.text).toContain('## Page 1');
    const edits = [{ oldText: 'PDF', newText: 'x' }];
    expect(await fs.refused('edit_file', { path: 'a.pdf', edits })).toContain('cannot change');
    const replaced = await fs.said('replace_in_files', { path: '.', pattern: 'PDF', replacement: 'x' });
    expect(replaced).toContain('Skipped 1 document (a.pdf)');
    expect(fs.bytes('a.pdf')).toEqual(fixture('report.pdf'));
  });
});

test('an image block is always one that a model takes, and the original can still be had', async () => {
  const fs = await start({ ...all(), 'dot.jpg': PNG, 'cut.png': fixture('tall.png').subarray(0, 60) });
  const read = async (path, more) => (await fs.call('read_media_file', { path, ...more })).content;
  for (const more of [{}, { original: true }])
    expect(await read('dot.jpg', more)).toEqual([
      { type: 'image', mimeType: 'image/png', data: PNG.toString('base64') },
    ]);
  for (const [path, change] of [
    ['flag.bmp', 'Converted'],
    ['flag.tiff', 'Converted'],
    ['tall.png', 'Scaled down'],
  ]) {
    expect(await read(path)).toMatchObject([
      { type: 'image', mimeType: 'image/png' },
      { text: expect.stringContaining(change) },
    ]);
    expect((await read(path, { original: true }))[0].resource.blob).toBe(fixture(path).toString('base64'));
  }
  expect(await fs.refused('read_media_file', { path: 'flag.heic' })).toContain('HEIC');
  expect(await fs.refused('read_media_file', { path: 'cut.png' })).toContain('damaged');
});

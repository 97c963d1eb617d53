// Needs LibreOffice and Poppler. With PDF_FOLDER set, every PDF in that folder is checked for missing words too.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { documents } from '../documents.ts';
import { missingPhrases, missingWords } from './pdf.ts';
import { makeSamples, RIGHT_TO_LEFT } from './pdf-samples.ts';

const folder = mkdtempSync(join(tmpdir(), 'plumbline-pdf-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));
const samples = makeSamples(folder);
const textOf = async (path) => (await documents.convertDocument(readFileSync(path))).text;

test.each(samples)('$name has every word, and its tables and no others', async ({ path, tables }) => {
  const text = await textOf(path);
  const { count, missing } = await missingWords(path, text);
  expect([count > 0, missing]).toEqual([true, []]);
  expect(text.match(/^\|(?! ---).*/gm) ?? []).toEqual(tables.flat().map((row) => `| ${row.join(' | ')} |`));
});

test('justified text in two columns has every phrase, in order', async () => {
  const path = join(folder, 'two-columns.pdf');
  const text = await textOf(path);
  const { count, missing } = missingPhrases(path, text);
  expect([count > 20, missing]).toEqual([true, []]);
  const typed = readFileSync(join(folder, 'two-columns.fodt'), 'utf8').replaceAll(/<[^>]*>/g, ' ');
  expect(text.replaceAll(/^## Page \d+$/gm, '').match(/\S+/g)).toEqual(typed.match(/\S+/g));
});

test('Arabic and Hebrew read as they were typed', async () => {
  expect((await textOf(join(folder, 'right-to-left.pdf'))).trim().split(/\n+/).slice(1)).toEqual(
    RIGHT_TO_LEFT,
  );
});

test('a review keeps its strike, its link and its comment', async () => {
  const text = await textOf(join(folder, 'reviewed.pdf'));
  expect(text).toContain('Pay ~~500~~300 by transfer.');
  expect(text).toContain('[Link on "transfer": https://example.com/bank]');
  expect(text).toMatch(/\[Comment by Ann Lee.*: Is cash accepted\?\]/);
});

const { PDF_FOLDER } = process.env;
for (const name of PDF_FOLDER
  ? readdirSync(PDF_FOLDER, { recursive: true }).filter((file) => /\.pdf$/i.test(file))
  : [])
  test(`${name} has every word`, async () => {
    const path = join(PDF_FOLDER, name);
    const text = await textOf(path).catch((error) =>
      error.reason === 'scanned' ? '' : Promise.reject(error),
    );
    expect((await missingWords(path, text)).missing).toEqual([]);
  });

// How well fetch finds a page's content, beside Readability and Defuddle, on those two projects' own test pages.
// READABILITY and DEFUDDLE name a clone of each (mozilla/readability, kepano/defuddle). DETAILS=1 lists our worst pages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readability } from '@mozilla/readability';
import { Defuddle } from 'defuddle/node';
import { parseHTML } from 'linkedom';
import { readHtml } from '../../servers/fetch/src/domain/reading/html/read-html.ts';
import { printTable } from './harness.ts';

const url = 'https://example.com/page';
const read = (...path) => readFileSync(join(...path), 'utf8');
const textOfHtml = (html) =>
  parseHTML(
    `<html><body>${html.replaceAll(/<\/?(p|div|li|t[dhr]|h\d|br|pre|d[td])\b/gi, ' $&')}</body></html>`,
  ).document.body.textContent;
const textOfMarkdown = (markdown) =>
  markdown
    .replaceAll(/!\[[^\]]*\](\((\\.|[^)])*\))?|\]\((\\.|[^)])*\)|^```.*|<[^<>\n]+>/gm, ' ')
    .replaceAll(/^[\s>]*\d+\. /gm, ' ');

const { READABILITY, DEFUDDLE, DETAILS } = process.env;
const SETS = {
  "Readability's pages":
    READABILITY &&
    readdirSync(join(READABILITY, 'test/test-pages')).map((name) => {
      const folder = join(READABILITY, 'test/test-pages', name);
      return { name, html: read(folder, 'source.html'), expected: textOfHtml(read(folder, 'expected.html')) };
    }),
  "Defuddle's pages":
    DEFUDDLE &&
    readdirSync(join(DEFUDDLE, 'tests/fixtures')).flatMap((name) => {
      const answer = join(DEFUDDLE, 'tests/expected', name.replace(/\.html$/, '.md'));
      if (!existsSync(answer)) return [];
      return {
        name,
        html: read(DEFUDDLE, 'tests/fixtures', name),
        expected: textOfMarkdown(read(answer).replace(/^```json.*?```/s, '')),
      };
    }),
};

const EXTRACTORS = {
  ours: (html) =>
    textOfMarkdown(readHtml(html, { url, view: 'article', links: false, stopAt: Infinity }).markdown),
  Readability: (html) => textOfHtml(new Readability(parseHTML(html).document).parse()?.content ?? ''),
  // Without useAsync it makes no request of its own.
  Defuddle: async (html) =>
    textOfMarkdown(
      (await Defuddle(parseHTML(html).document, url, { markdown: true, useAsync: false })).content,
    ),
};

function countWords(text) {
  const counts = new Map();
  for (const [word] of text.toLowerCase().matchAll(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[\p{L}\d]+/gu))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

const sum = (numbers) => [...numbers].reduce((total, number) => total + number, 0);

function score(found, expected) {
  const [ours, theirs] = [countWords(found), countWords(expected)];
  const shared = sum([...ours].map(([word, count]) => Math.min(count, theirs.get(word) ?? 0)));
  return {
    precision: shared / sum(ours.values()) || 0,
    recall: shared / sum(theirs.values()) || 0,
    words: sum(theirs.values()),
  };
}

for (const [set, pages] of Object.entries(SETS).filter(([, pages]) => pages)) {
  const rows = [];
  for (const [extractor, extract] of Object.entries(EXTRACTORS).slice(0, DETAILS ? 1 : undefined)) {
    const scores = [];
    for (const { name, html, expected } of pages) {
      const found = await Promise.resolve(html)
        .then(extract)
        .catch(() => '');
      scores.push({ name, ...score(found, expected) });
    }
    const [precision, recall] = ['precision', 'recall'].map(
      (key) => sum(scores.map((one) => one[key])) / scores.length,
    );
    rows.push({ extractor, precision, recall, F1: (2 * precision * recall) / (precision + recall) });
    const worth = (one) => Math.min(one.precision, one.recall ** 2);
    if (DETAILS) printTable(set, scores.sort((a, b) => worth(a) - worth(b)).slice(0, 32));
  }
  printTable(`${set} (${pages.length}), by words`, rows);
}

// How well fetch finds a page's content, beside Readability and Defuddle. Each of these names a clone, whose pages are read:
//   READABILITY  mozilla/readability      TRAFILATURA  adbar/trafilatura
//   DEFUDDLE     kepano/defuddle          WCXB         Murrough-Foley/web-content-extraction-benchmark
//   ARTICLES     scrapinghub/article-extraction-benchmark
// Tune without ARTICLES, and without the parts of TRAFILATURA and WCXB that HELD_OUT=1 measures.
// EXTRACTORS=ours,Readability runs only those, and DETAILS=1 lists each one's worst pages.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Readability } from '@mozilla/readability';
import { Defuddle } from 'defuddle/node';
import { parseHTML } from 'linkedom';
import { decode } from '../../servers/fetch/src/domain/reading/decode.ts';
import { readHtml } from '../../servers/fetch/src/domain/reading/html/read-html.ts';
import { printTable } from './harness.ts';

const read = (...path) => readFileSync(join(...path), 'utf8');
const textOfHtml = (html) =>
  parseHTML(
    `<html><body>${html.replaceAll(/<\/?(p|div|li|t[dhr]|h\d|br|pre|d[td])\b/gi, ' $&')}</body></html>`,
  ).document.body.textContent;
const textOfMarkdown = (markdown) =>
  markdown
    .replaceAll(/!\[(\\.|[^\]])*\](\((\\.|[^)])*\))?|\]\((\\.|[^)])*\)|^```.*|<[^<>\n]+>/gm, ' ')
    .replaceAll(/^[\s>]*\d+\. /gm, ' ');

const { READABILITY, DEFUDDLE, TRAFILATURA, WCXB, ARTICLES, HELD_OUT, DETAILS } = process.env;
const unzipped = (...path) => String(gunzipSync(readFileSync(join(...path))));

/** WCXB's pages, as one set for each type of page. */
function setsByType(folder) {
  const sets = {};
  for (const name of readdirSync(join(folder, 'ground-truth'))) {
    const { url, _internal, ground_truth } = JSON.parse(read(folder, 'ground-truth', name));
    if (!ground_truth?.main_content) continue;
    const html = unzipped(folder, 'html', name.replace(/json$/, 'html.gz'));
    const set = `WCXB, ${_internal?.page_type?.primary}`;
    sets[set] ??= [];
    sets[set].push({
      name,
      url: URL.canParse(url) ? url : undefined,
      html,
      expected: ground_truth.main_content,
    });
  }
  return sets;
}

const SETS = {
  ...(WCXB && setsByType(join(WCXB, HELD_OUT ? 'test' : 'dev'))),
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
  [`Trafilatura's pages, ${HELD_OUT ? 'held out' : 'for tuning'}`]:
    TRAFILATURA &&
    Object.entries(JSON.parse(read(TRAFILATURA, 'tests/evaldata.json'))).flatMap(([url, page], index) => {
      const path = ['eval', 'cache']
        .map((folder) => join(TRAFILATURA, 'tests', folder, page.file))
        .find(existsSync);
      if (!path || index % 2 !== (HELD_OUT ? 1 : 0)) return [];
      const html = decode(readFileSync(path), { contentType: 'text/html', mayBeHtml: true }).text;
      return { name: page.file, url: URL.canParse(url) ? url : undefined, html, expected: page };
    }),
  "Scrapinghub's articles":
    ARTICLES &&
    Object.entries(JSON.parse(read(ARTICLES, 'ground-truth.json'))).map(([name, { url, articleBody }]) => {
      const html = unzipped(ARTICLES, 'html', `${name}.html.gz`);
      return { name, url, html, expected: articleBody, count: countShingles };
    }),
};

const EXTRACTORS = {
  ours: (html, url) => textOfMarkdown(readHtml(html, { url, view: 'article', stopAt: Infinity }).markdown),
  Readability: (html) => textOfHtml(new Readability(parseHTML(html).document).parse()?.content ?? ''),
  // Without useAsync it makes no request of its own.
  Defuddle: async (html, url) =>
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

/** Runs of four words, as that set's own scoring counts them. */
function countShingles(text) {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const counts = new Map();
  for (let at = 0; at < Math.max(1, words.length - 3); at++) {
    const shingle = words.slice(at, at + 4).join(' ');
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return counts;
}

const sum = (numbers) => [...numbers].reduce((total, number) => total + number, 0);

/** Trafilatura's authors chose a few passages of each page that belong to its content, and a few that do not. */
function scorePassages(found, page) {
  const letters = (text) => text.replaceAll(/[^\p{L}\d]/gu, '');
  const text = letters(found);
  const [right, wrong] = [page.with, page.without].map(
    (passages) => passages.filter((passage) => text.includes(letters(passage))).length,
  );
  return {
    precision: right / (right + wrong) || 0,
    recall: page.with.length > 0 ? right / page.with.length : 1,
  };
}

function score(found, expected, count = countWords) {
  if (typeof expected !== 'string') return scorePassages(found, expected);
  const [ours, theirs] = [count(found), count(expected)];
  const shared = sum([...ours].map(([word, count]) => Math.min(count, theirs.get(word) ?? 0)));
  return {
    precision: shared / sum(ours.values()) || 0,
    recall: shared / sum(theirs.values()) || 0,
    words: sum(theirs.values()),
  };
}

for (const [set, pages] of Object.entries(SETS).filter(([, pages]) => pages)) {
  const rows = [];
  for (const [extractor, extract] of Object.entries(EXTRACTORS)) {
    if (process.env.EXTRACTORS?.split(',').includes(extractor) === false) continue;
    const scores = [];
    for (const { name, html, expected, count, url = 'https://example.com/page' } of pages) {
      const found = await Promise.resolve()
        .then(() => extract(html, url))
        .catch(() => '');
      scores.push({ name, ...score(found, expected, count) });
    }
    const [precision, recall] = ['precision', 'recall'].map(
      (key) => sum(scores.map((one) => one[key])) / scores.length,
    );
    rows.push({ extractor, precision, recall, F1: (2 * precision * recall) / (precision + recall) });
    const worth = (one) => Math.min(one.precision, one.recall ** 2);
    if (DETAILS) printTable(set, scores.sort((a, b) => worth(a) - worth(b)).slice(0, 32));
  }
  printTable(`${set} (${pages.length})`, rows);
}

import { createBudget } from '@plumbline-mcp/kit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { locate } from '../src/domain/reading/places.ts';
import { sliceText } from '../src/domain/results/slices.ts';
import { PROSE } from './samples.ts';
import { html, nextOf, text, visit } from './site.ts';

const RAW = 'Content type text/html cannot be simplified to markdown, but here is the raw content:\n';

test('results keep the official wording, and count code points', async () => {
  const { site, fetch, prompt } = await visit({ '/': html('<p>a😀b😀c</p>') });
  const heading = `Contents of ${site.origin}/:\n`;
  expect((await fetch('/', { start_index: 1, max_length: 3 })).content).toEqual([
    {
      type: 'text',
      text: `${heading}😀b😀\n\n<error>Content truncated. Call the fetch tool with a start_index of 4 to get more content.</error>`,
    },
  ]);
  expect((await fetch('/', { start_index: 4, max_length: 1 })).text).toBe(`${heading}c`);
  expect((await fetch('/', { start_index: 5 })).text).toBe(
    `${heading}<error>No more content available.</error>`,
  );
  expect((await fetch('/', { raw: true })).text).toBe(`${RAW}${heading}<p>a😀b😀c</p>`);
  expect((await prompt('/')).text).toBe('a😀b😀c');
  expect((await prompt('/none')).text).toBe(`Failed to fetch ${site.origin}/none - status code 404`);
  for (const bad of [
    { max_length: -1 },
    { max_length: 1e6 },
    { start_index: -1 },
    { outline: true, find: 'a' },
  ]) {
    expect((await fetch('/', bad)).isError).toBe(true);
  }
});

test('slices of any size, under any budget, join up to the page', async () => {
  const texts = fc.string({ unit: 'binary', minLength: 1, maxLength: 600, size: 'max' });
  const sizes = [fc.integer({ min: 1, max: 700 }), fc.integer({ min: 200, max: 900 }), fc.nat(300)];
  const property = fc.asyncProperty(texts, ...sizes, async (whole, maxLength, limit, urlLength) => {
    const page = {
      text: whole,
      syntax: 'html',
      contentType: 'text/html',
      requestedUrl: 'u'.repeat(urlLength),
    };
    let joined = '';
    for (let start = 0; start !== undefined; ) {
      const result = await sliceText(page, start, maxLength, createBudget(limit));
      expect(result.length).toBeLessThanOrEqual(limit);
      joined += result.replace(/^.*?Contents of u*…?:\n/s, '').replace(/\n\n<error>.*$/, '');
      start = nextOf(result);
    }
    expect(joined).toBe(whole);
  });
  await fc.assert(property, { seed: 1 });
});

test('under a small budget the prompt and the outline say how to continue', async () => {
  const parts = Array.from({ length: 30 }, (_, index) => `## Part ${index}\n\n😀 text`);
  const routes = { '/': html(parts.map((part) => part.replace(/## (.*)/, '<h2>$1</h2>')).join('')) };
  const { site, fetch, prompt } = await visit(routes, { args: ['--max-result-chars', '250'] });
  const collect = async (ask) => {
    const results = [];
    for (let start = 0; start !== undefined; start = nextOf(results.at(-1)))
      results.push((await ask(start)).text);
    expect(results.length).toBeGreaterThan(2);
    expect(results.every((result) => result.length <= 250)).toBe(true);
    return results;
  };
  const messages = await collect((start) => prompt('/', { start_index: String(start) }));
  expect(messages.map((message) => message.replace(/\n\n<error>.*$/, '')).join('')).toBe(parts.join('\n\n'));
  const outline = await collect((start_index) => fetch('/', { outline: true, start_index }));
  const entries = [...outline.join('\n').matchAll(/^(\d+): (.*)/gm)];
  expect(entries).toHaveLength(30);
  for (const [, start_index, heading] of entries) {
    expect((await fetch('/', { start_index, max_length: heading.length })).slice).toBe(heading);
  }
  // The prompt, the outline, and the one slice that starts at 0.
  expect(site.hits('/')).toBe(3);
});

test('find gives offsets that read the phrase, and pages through many matches', async () => {
  const { fetch } = await visit({
    '/': html(`<p>😀 ${PROSE.repeat(3)}<p>A <b>neap</b> <a href=/t>tide</a> is low.`),
    '/many': text('ab '.repeat(2500)),
  });
  const [, start_index] = /^(\d+): ….*is low\.$/m.exec((await fetch('/', { find: 'a NEAP tide is' })).text);
  expect((await fetch('/', { start_index })).slice).toMatch(/^A \*\*neap/);
  expect((await fetch('/', { find: 'ebb' })).text).toMatch(/^No matches of "ebb"/);
  expect((await fetch('/many', { outline: true })).text).toMatch(/^No headings/);
  const first = await fetch('/many', { find: 'b', max_length: 500 });
  expect(first.text).toContain('(2500 in 7500 characters)');
  expect(first.next).toBe(1 + 3 * first.text.match(/^\d+: /gm).length);
  expect((await fetch('/many', { find: 'b', start_index: 7499 })).text).toContain('all 2500 lie before');
});

test.each([
  ['a.b (c)', 'axb c, a.b (c)', 7],
  ['don\'t "go"', 'I don’t\n“go”', 2],
  ['café', '😀 CAFE\u0301', 2],
  ['2*3 [x]', '23 x 2\\*3 \\[x\\]', 5],
  ['call __init__', 'a call `__init__`', 2],
  ['中文字', '中**文**字', 0],
  ['*'.repeat(60).concat('x'), `${'*'.repeat(200)} ${'*'.repeat(60)}x`, 201],
])('find %s', (phrase, page, offset) => {
  const { places } = locate({ text: page, syntax: 'converted', phrase, start: 0 });
  expect(places.map((place) => place.offset)).toEqual([offset]);
});

test('an outline skips code and front matter, and reads HTML source too', () => {
  const outline = (page, syntax) =>
    locate({ text: page, syntax, start: 0 }).places.map((place) => place.text);
  const page =
    '---\na: b\n---\n# [One](http://a.test/\\(1\\))\n````sh\n# no\n```\n# no\n````\nTwo\n---\n\n---\n    # no\n> ### Three';
  for (const ending of ['\n', '\r\n']) {
    expect(outline(page.replaceAll('\n', ending), 'plain')).toEqual(['# One', '## Two', '### Three']);
  }
  expect(outline('<H2 id=a>One <i>two</i></H2>', 'html')).toEqual(['## One two']);
});

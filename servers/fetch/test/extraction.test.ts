// Whatever a site's template is like, an article keeps all that its writer wrote and little else.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readHtml } from '../src/domain/reading/html/read-html.ts';
import { PROSE } from './samples.ts';

const convert = (html, more) =>
  readHtml(html, { url: 'http://a.test/story', view: 'article', stopAt: Number.POSITIVE_INFINITY, ...more });
const NEWS = `<meta property="og:type" content="article"><meta name=author content="Harbour Desk">
  <meta property="article:published_time" content="2026-03-04">`;
const paragraphs = (count) => `<p>${PROSE.repeat(3)}</p>`.repeat(count);

const WRITTEN = [
  (word) => `<p>${PROSE.repeat(2)}${word}.</p>`,
  (word) => `<p>${word}</p>`,
  (word) => `<h2>${word}</h2>`,
  (word) => `<div class=title><h3>${word} in 2026</h3></div>`,
  (word) => `<ul><li>${word}<li>Rope</ul>`,
  (word) => `<div class=facts><ol><li>${word}<li>Rope<li>Tar</ol></div>`,
  (word) => `<blockquote>${word}</blockquote>`,
  (word) => `<div class=embed><blockquote><p>${word} <a href="http://b.test/">March</a></blockquote></div>`,
  (word) => `<div class=scroll><table><tr><th>Port<th>Metres<tr><td>${word}<td>6.7</table></div>`,
  (word) => `<div class=warning>Mind ${word}.</div>`,
  (word) => `<div class=price>${word} £5</div>`,
  (word) => `<figure><img src=a.jpg><figcaption>${word}</figcaption></figure>`,
  (word) => `<figure><div class=later></div><figcaption>${word}</figcaption></figure>`,
  (word) => `<details><summary>Why?</summary><p>${word}</p></details>`,
  (word) => `<p><a href="http://b.test/report">${word}</a></p>`,
];
const TEMPLATES = [
  (parts) => parts.join(''),
  (parts) => parts.map((part) => `<div class=block>${part}</div>`).join(''),
  (parts) =>
    parts.map((part, at) => `<section class="part-${at}"><div class=x9>${part}</div></section>`).join(''),
  (parts) => `<div class=free>${parts[0]}</div><div class=rest>${parts.slice(1).join('')}</div>`,
];
const other = `<p>${'Foreign words about something else, at some length. '.repeat(3)}</p>`;
const AROUND = [
  '',
  `<div id=comments>${`<div class=comment>${other}</div>`.repeat(30)}</div>`,
  `<div class=x1>${`<div><h3><a href=/other>Foreign</a></h3>${other}</div>`.repeat(12)}</div>`,
  `<footer>${other.repeat(20)}</footer>`,
];

test('a declared article keeps each of its parts, in order, and nothing from around it', () => {
  const property = fc.property(
    fc.array(fc.constantFrom(...WRITTEN), { minLength: 1, maxLength: 12 }),
    fc.constantFrom(...TEMPLATES),
    fc.constantFrom('article', 'div class=post'),
    fc.constantFrom(...AROUND),
    (written, template, tag, around) => {
      const parts = [paragraphs(2), ...written.map((part, at) => part(`Word${at}`)), paragraphs(2)];
      const page = `${NEWS}<${tag}><h1>Tides</h1><div class=text>${template(parts)}</div></${tag.split(' ')[0]}>${around}`;
      const { markdown } = convert(page);
      expect(markdown.match(/(?<=Word)\d+/g)?.map(Number), page).toEqual([...written.keys()]);
      expect(markdown.split(PROSE.repeat(3).trim()), page).toHaveLength(5);
      expect(markdown, page).not.toContain('Foreign');
    },
  );
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test.each([
  ['<p class=dateline>By Harbour Desk, 4 March 2026</p>', ''],
  ['<div class=x2><a href=/share>Share</a> <button>Save</button></div>', ''],
  ['<div class=x3>Advertisement</div>', ''],
  [`<div class=pull><p>${PROSE}</p></div>`, ''],
  [
    '<figure><img src=/a.jpg alt="The quay"><figcaption>The quay at noon.<span>Archive</span></figcaption></figure>',
    '![The quay at noon. Archive](http://a.test/a.jpg)',
  ],
  [
    '<div class=wp-caption><img src="data:," data-lazy-src=/a.jpg alt=Boats>At noon</div>',
    '![Boats: At noon](http://a.test/a.jpg)',
  ],
  ['<figure><figcaption>10<sup>6</sup> tons</figcaption></figure>', '10^6 tons'],
  [
    '<figure><figcaption>Heights at noon, from <a href=/d>gauges</a></figcaption></figure>',
    '![Heights at noon, from gauges] [gauges](http://a.test/d)',
  ],
  ['<figure><figcaption>At noon</figcaption></figure>', '![At noon]'],
  ['<figure><blockquote>Ebb</blockquote><figcaption>A pilot</figcaption></figure>', '> Ebb\n\nA pilot'],
])('above the text of a news item, %s gives "%s"', (html, markdown) => {
  const { markdown: whole } = convert(
    `${NEWS}<article><h1>Tides</h1>${html}<div>${paragraphs(3)}<p>${PROSE}</div></article>`,
  );
  expect(whole.slice(0, whole.indexOf(PROSE)).trim()).toBe(`# Tides\n\n${markdown}`.trim());
  expect(whole.split(PROSE.trim())).toHaveLength(11);
});

test.each([
  [
    'a table after the text',
    `${NEWS}<h1>Tides</h1><div>${paragraphs(9)}</div><div><table><tr><th>Kept<tr><td>6.7</table></div>`,
  ],
  [
    'a last picture',
    `${NEWS}<h1>Tides</h1><div>${paragraphs(9)}<div><div class=image><img src=a.jpg>Kept</div></div></div>`,
  ],
  [
    'a notice above the headline',
    `<div class=x1>Kept: this page is about an older release of the tide tables.</div><h1>Tides</h1>${paragraphs(9)}`,
  ],
  [
    'a correction',
    `${NEWS}<h1>Tides</h1><div>${paragraphs(9)}<div class=x4>Kept: it was on Tuesday.</div></div>`,
  ],
  [
    'the only reply to a long question',
    `<h1>Why?</h1><div class=x1>${paragraphs(9)}</div><div class=x2><p>Kept, for the moon pulls at the sea, as it does at all things.</div>`,
  ],
  [
    'the features of a product that Open Graph calls an article',
    `${NEWS}<h1>Boots</h1><div class=x1>${paragraphs(1)}</div>${'<div class=x2><h2>Kept</h2><span>Dry in all weathers</span></div>'.repeat(60)}`,
  ],
  [
    'a text whose wrapper is named like a sidebar',
    `${NEWS}<header><h1>Tides</h1><p class=lead>${PROSE}</header><div class=sidebar-grid>${paragraphs(2)}<p>Kept.</div><footer>${other.repeat(20)}</footer>`,
  ],
  [
    'the comments of a page that has nothing else',
    `${NEWS}<h1>A link</h1><ol class=comments>${`<li><div class=comment><p>Kept. ${PROSE}</div>`.repeat(9)}</ol>`,
  ],
])('%s is kept', (_, html) => expect(convert(html).markdown).toContain('Kept'));

const cards = (count, card = (link) => `<div class=card><h3>${link}</h3></div>`) =>
  Array.from({ length: count }, (_, at) =>
    card(`<a href=/mowers/${at}>Mower ${at}, for a lawn of up to an acre</a>`),
  ).join('');

test.each(['related-products', 'most-popular', 'recommended', 'trending'])(
  'a listing keeps its entries though they are called %s, but not a cookie notice',
  (name) => {
    const page = `<h1>Mowers</h1><p>${PROSE}</p><div>${cards(12)}</div><section class=${name}>${cards(9)}</section>
      <div class=cookie-bar>${other}</div>`;
    const { markdown } = convert(page);
    expect(markdown.match(/Mower \d+/g)).toHaveLength(21);
    expect(markdown).not.toContain('Foreign');
  },
);

test("a page's prose is kept where it stands outside a <main> of links", () => {
  const page = `<main><h1>Mowers</h1>${cards(60)}</main><div class=x1>${paragraphs(2)}<p>Kept.</div>`;
  expect(convert(page).markdown).toContain('Kept');
});

test('entries that are left out get a note though they are all links, and a menu gets none', () => {
  const story = `${NEWS}<article><h1>Tides</h1>${paragraphs(4)}</article>`;
  const { markdown, notes } = convert(`${story}<div>${cards(40)}</div>`);
  expect(markdown).not.toContain('Mower');
  expect(notes.join()).toContain('whole_page');
  expect(
    convert(`<nav>${'<a href=/a>Garden tools</a> '.repeat(200)}</nav>${story}`).notes.join(),
  ).not.toContain('whole_page');
});

test.each([
  ['links', (link) => `<div class=x5>${link}</div>`],
  ['list items', (link) => `<ul class=x5><li>${link}</ul>`],
])('an undated listing that calls itself an article keeps its %s below an introduction', (_, card) => {
  const page = `<meta property="og:type" content="article"><h1>Mowers</h1><div class=x1>${paragraphs(3)}</div>
    <div class=x2>${cards(80, card)}</div>`;
  expect(convert(page).markdown.match(/Mower \d+/g)).toHaveLength(80);
});

// What a reader of the page would see is in the result, or the result says that it is missing.
import { describe, expect, test } from 'vitest';
import { readHtml } from '../src/domain/reading/html/read-html.ts';
import { PROSE } from './samples.ts';

const convert = (html, more) =>
  readHtml(html, { url: 'http://a.test/', view: 'article', stopAt: Number.POSITIVE_INFINITY, ...more });
const code = (text) => `\`\`\`\n${text}\n\`\`\``;
const paragraphs = (count, text = PROSE) => `<p>${text.repeat(3)}</p>`.repeat(count);
const ARTICLE = '<meta property="og:type" content="article">';

test.each([
  [
    '<math><mfrac><mn>1</mn><mn>2</mn></mfrac><msup><mi>x</mi><mn>3</mn></msup></math>',
    '$\\frac{1}{2} x^{3}$',
  ],
  ['<math display=block><msup><mn>10</mn><mn>6</mn></msup></math>', '$$10^{6}$$'],
  ['<p>So <script type="math/tex">a_1 < b</script>', 'So $a_1 < b$'],
  ['<p>So $\\frac{a_{i}}{2}$ and \\(x_1 * y_1\\)', 'So $\\frac{a_{i}}{2}$ and \\(x_1 * y_1\\)'],
  [
    '<span class=katex><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x^2</annotation></semantics></math><span aria-hidden=true>x2</span></span>',
    '$x^2$',
  ],
  ['<img src=f.svg alt="\\sqrt{2}">', '$\\sqrt{2}$'],
  ['<p>10<sup>6</sup> H<sub>2</sub>O', '10^6 H_{2}O'],
  ['<code><pre>a = 1\n  b = 2</pre></code>', code('a = 1\n  b = 2')],
  ['<pre><span class=lineno>1</span>p = 61\n<span class=lineno>2</span>q = 53</pre>', code('p = 61\nq = 53')],
  [
    '<table><tr><td class=gutter><pre>1\n2</pre><td class=code><pre>p = 61\nq = 53</pre></table>',
    code('p = 61\nq = 53'),
  ],
  ['<pre><div>a</div><div>b</div></pre>', code('a\nb')],
  [`<div style="visibility:hidden"><p>${PROSE.repeat(3)}</div>`, PROSE.repeat(3).trim()],
  ['<button aria-controls=a>Why?</button><div id=a hidden>Because.</div>', 'Why?\n\nBecause.'],
  ['<details><summary>Why?</summary>Because.</details>', 'Why?\n\nBecause.'],
  ['<p>Seen<p hidden>Never', 'Seen'],
  ['<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp></ruby>', '東(とう)'],
  ['<p><span class=old>$20</span><span class=new>$15</span>', '$20 $15'],
  ['<p><span>har</span><span>bour</span>', 'harbour'],
  ['<svg><text>In</text><text>Out</text></svg>', '\\[Diagram: In, Out\\]'],
  ['<p>Text<noscript>&lt;img src="pixel.gif"&gt;</noscript>', 'Text'],
])('%s', (html, markdown) => {
  expect(convert(html).markdown).toBe(markdown);
});

test('an article comes without its comments, with a note, its author and its date', () => {
  const about = { '@type': 'NewsArticle', author: [{ name: 'Harbour Desk' }], datePublished: '2026-03-04' };
  const page = `<script type="application/ld+json">${JSON.stringify(about)}</script>
    <div class=post><h1>Tides</h1>${paragraphs(4)}</div>
    <div id=comments>${'<div class=comment><p>I saw it too, and it was as high as the wall, if not higher.</div>'.repeat(40)}</div>`;
  const { markdown, notes } = convert(page);
  expect(markdown).toContain(PROSE);
  expect(markdown).not.toContain('I saw it');
  expect(notes).toEqual([
    'Author: Harbour Desk',
    'Published: 2026-03-04',
    expect.stringContaining('whole_page'),
  ]);
  expect(convert(page, { view: 'whole' }).markdown).toContain('I saw it');
});

test.each([
  [
    'text in plain <div> elements',
    `${ARTICLE}<div class=post>${paragraphs(4)}<div>Kept, though only a div holds it, as some editors save it.</div></div>`,
  ],
  [
    'a list in a wrapper',
    `<div class=part>${paragraphs(3)}<div class=list><ul><li><p>Kept. ${PROSE.repeat(2)}</ul></div>${paragraphs(1)}</div>`,
  ],
  [
    'the lines above a long table',
    `<div><div><h2>Kept</h2></div><div><table><tr><th>Port${`<tr><td>${PROSE}`.repeat(30)}</table></div></div>`,
  ],
  [
    'the last post of a thread',
    `<div><div class=post><div class=body>${paragraphs(6)}</div></div><div class=post><div class=body>${paragraphs(1)}<p>Kept.</div></div></div>`,
  ],
  [
    'an article behind a long notice',
    `<div role=alertdialog>${paragraphs(2, 'We use cookies, and so on, at length. ')}</div><main>${paragraphs(2)}<p>Kept.</main>`,
  ],
])('extraction keeps %s', (_, html) => {
  expect(convert(html).markdown).toContain('Kept');
});

test.each([
  ['.x{display:none}', '<p class=x>Text', false],
  ['@media screen{#a>p,b{visibility:hidden}}', '<div id=a><p>Text</div>', false],
  ['[data-state=failed]{DISPLAY: none !important}', '<p data-state=failed style="display:block">Text', false],
  ['@layer base{.sm\\:x{display:none}} p{display:block}', '<p class="sm:x">Text', false],
  ['} a{color:} p:unknown(,{} ', '<p>Text', true],
  ['.x{display:none} @media print{.x{display:block}}', '<p class=x>Text', false],
  ['.x{display:none} .x{display:block}', '<p class=x>Text', true],
  ['.x{display:none}', '<p class=x style="display:block">Text', true],
  ['.x::after{display:none}', '<p class=x>Text', true],
  ['@media print{.x{display:none}}', '<p class=x>Text', true],
  ['.x{display:none} @media (min-width:40em){.x{display:flex}}', '<p class=x>Text', true],
  ['.x{display:none} input:checked+.x{display:block}', '<input type=radio><p class=x>Text', true],
  ['.x{display:none} div:hover .x{display:block}', '<div><p class=x>Text</div>', true],
  ['.x{display:none}', '<button aria-controls=a>More</button><p class=x id=a>Text', true],
  ['[v-cloak]{display:none}', '<p v-cloak>Text', true],
])('under the style %s, %s is shown: %s', (css, html, isShown) => {
  expect(convert(`<style>${css}</style><p>Thanks.</p>${html}`).markdown.includes('Text')).toBe(isShown);
});

test.each([
  '<svg aria-label="No"><path d="M0 0"/></svg>',
  '<span><svg><title>No</title></svg></span>',
  '<svg><use href="#cross"/></svg>',
  '<i class="fa fa-times" title="No"></i>',
  '<span role=img aria-label="No"></span>',
  '<svg aria-label="No"></svg><span class=sr-only>No</span>',
])('a cell with only %s has its name', (icon) => {
  const page = `<svg hidden><symbol id=cross><title>No</title></symbol></svg><table><tr><th>A<th>B<tr><td>Sync<td>${icon}</table>`;
  expect(convert(page).markdown).toContain('| Sync | No |');
});

test.each([
  [`<p>Loading your own dashboard<script>${'go();'.repeat(17_000)}</script>`, true],
  ['<h1>Shop</h1><div id=root></div><script src=app.js></script>', true],
  ['<p>Closed on Sundays.<script>count()</script>', false],
  [`${paragraphs(2)}<script>${'go();'.repeat(17_000)}</script>`, false],
])('a page that scripts build says so (%#)', (html, isShell) => {
  expect(/Scripts/.test(convert(html).notes.join())).toBe(isShell);
});

const other = paragraphs(1, 'Something else altogether, and at some length, as these things go. ');
const AROUND = {
  comments: `<div id=comments>${`<div class=comment-body>${other}</div>`.repeat(12)}</div>`,
  'comments with generated names': `<div class=x1><h2>12 Comments</h2>${`<div class=x2>${other}</div>`.repeat(12)}</div>`,
  teasers: `<div>${`<div><h3><a href=/other>Something</a></h3>${other}</div>`.repeat(12)}</div>`,
  'a banner': `<div class=cookieNotice>${other.repeat(6)}</div>`,
  'a menu': `<ul class=menu>${'<li><a href=/other>Something else</a>'.repeat(90)}</ul>`,
};

test.each(Object.entries(AROUND))('a short post comes without %s', (_, around) => {
  const post = '<h1>Closed</h1><p>The harbour is closed until Monday, because of the storm.</p>';
  for (const page of [`<article>${post}</article>`, `${ARTICLE}<div class="post has-comments">${post}</div>`])
    expect(convert(page + around).markdown).toBe(
      '# Closed\n\nThe harbour is closed until Monday, because of the storm.',
    );
});

test.each([
  [
    'the replies of a declared thread',
    `<div itemtype="https://schema.org/QAPage"><h1>Why?</h1>${paragraphs(2)}<div class=comment><p>Kept.</div></div>`,
  ],
  [
    'a section about comments',
    `<div><h1>Syntax</h1>${paragraphs(1)}<section id=comments><h2>Comments</h2><p>Kept.</section></div>`,
  ],
  [
    'a listing below its introduction',
    `<div><h1>News</h1>${paragraphs(1)}</div>${AROUND.teasers.replaceAll('>Something<', '>Kept<')}`,
  ],
  [
    'a listing that Open Graph calls an article',
    `${ARTICLE}<div itemtype="https://schema.org/CollectionPage"><h1>News</h1>${paragraphs(1)}</div>${AROUND.teasers.replaceAll('>Something<', '>Kept<')}`,
  ],
  [
    'a column of comments',
    `<h1>Fields</h1>${paragraphs(1)}<table><tr><th>Name<th>Note<tr><td>id<td><p class=comment>Kept.</table>`,
  ],
  [
    'the summary above the text',
    `${ARTICLE}<header><h1>Tides</h1><p class=lead>Kept. ${PROSE}</header><div class=text>${paragraphs(6)}</div>`,
  ],
])('the main content has %s', (_, html) => expect(convert(html).markdown).toContain('Kept'));

describe('every entry is kept', () => {
  const numbers = [1, 2, 3, 4, 5, 6];
  const each = (entry) =>
    numbers
      .map((n) => entry(`Entry ${n} tells of the tide, and of the boats that came in with it.`))
      .join('');
  const kept = (page, more) =>
    convert(page, more)
      .markdown.match(/(?<=Entry )\d/g)
      ?.map(Number);
  const footer = `<footer>${paragraphs(3)}</footer><div class=cookie-bar>${paragraphs(3)}</div>`;
  const link = '<a href=/story>A story</a>';
  const teasers = [
    (text) => `<div class=card><h3>${link}</h3><p>${text}</p></div>`,
    (text) => `<li><article><h3>Opinion</h3><h2>${link}</h2><p>${text}</p></article></li>`,
    (text) => `<article><h1>${link}</h1><p>${text}</p>${paragraphs(3)}</article>`,
    (text) => `<div class=teaser><a href=/story><h3>A story</h3></a><p>${text}</p></div>`,
  ];
  const intro = '<h1>News</h1><p>All that has happened at the harbour this week, the latest first.</p>';
  const claims = [ARTICLE, '<script type="application/ld+json">{"@type":"NewsArticle"}</script>', ''];

  test.each([
    (list) => `<main>${list}</main>`,
    (list) => `<div><h1>News</h1>${list}</div>`,
    (list) => `<main><header>${intro}</header><div>${list}</div></main>`,
    (list) => `<div>${intro}</div><section>${list}</section>`,
    (list) => `<article>${intro}<div>${list}</div></article>`,
  ])('of a listing, whatever it calls itself (%#)', (layout) => {
    for (const claim of claims)
      for (const teaser of teasers) {
        const page = claim + layout(each(teaser)) + footer;
        expect(kept(page), page).toEqual(numbers);
      }
  });

  test.each([
    (first, replies) => `<h1>Why?</h1><div class=post>${first}</div>${replies}`,
    (first, replies) =>
      `<main><h1>Why?</h1><div class=question>${first}</div><div id=comments>${replies}</div></main>`,
    (first, replies) => `<article><h1>Why?</h1>${first}</article>${replies}`,
    (first, replies) => `<h1>Why?</h1><div class=comment>${first}</div>${replies}`,
  ])('of a thread whose replies are named "comment" (%#)', (layout) => {
    for (const length of [1, 4])
      for (const tag of ['div', 'article', 'li']) {
        const page = layout(
          paragraphs(length),
          each((text) => `<${tag} class=comment><p>${text}</p></${tag}>`),
        );
        expect(kept(page + footer), page).toEqual(numbers);
      }
  });

  test('of a thread of short replies, but not of the comments on a blog', () => {
    const page = `<h1>Why?</h1><div>${paragraphs(3)}</div>${numbers.map((n) => `<div class=comment>Entry ${n}</div>`).join('')}`;
    expect(kept(page)).toEqual(numbers);
    expect(convert(`<meta name=generator content="WordPress 6.5">${page}`).markdown).not.toContain('Entry');
  });

  test('of a forum that Open Graph calls an article', () => {
    const page = `${ARTICLE}<article><h1>Why?</h1>${paragraphs(9)}</article><div id=comments>${each((text) => `<p>${text}`)}</div>`;
    expect(kept(page, { url: 'http://a.test/forum/why' })).toEqual(numbers);
  });
});

test('news comes without the links to more of its site, which a manual keeps, and with those to its sources', () => {
  const dated = '<meta property="article:published_time" content="2026-03-04">';
  const read = (host, more) => {
    const link = `<p>See: <a href="http://${host}/x">The moon and the sea</a></p>`;
    return convert(`${ARTICLE}<div>${more}${paragraphs(2)}${link}${paragraphs(2)}<h2>More</h2>${link}</div>`)
      .markdown;
  };
  expect(read('a.test', dated)).not.toMatch(/More|The moon/);
  for (const text of [read('b.test', dated), read('a.test', ''), read('a.test', `${dated}<pre>tide()</pre>`)])
    expect(text).toMatch(/The moon.*More.*The moon/s);
});

test("an article's headline is not repeated by its title", () => {
  const page = `${ARTICLE}<title>Why the sea rises | Harbour News</title><h1>Tides explained</h1>${paragraphs(2)}`;
  expect(convert(page).markdown.match(/^#.*/gm)).toEqual(['# Tides explained']);
});

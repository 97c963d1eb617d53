import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { readHtml } from '../src/domain/reading/html/read-html.ts';
import { PROSE } from './samples.ts';

const convert = (html, more = {}) =>
  readHtml(html, {
    url: 'http://a.test/docs/page',
    view: 'article',
    stopAt: Number.POSITIVE_INFINITY,
    ...more,
  });
const markdown = (html, view = 'article') => convert(html, { view }).markdown;
const fence = (language, code, marks = '```') => `${marks}${language}\n${code}\n${marks}`;

test.each([
  ['<title>A &amp; B</title><h1>A &amp; B</h1><p>x', '# A & B\n\nx'],
  ['<title> Shop\n</title><h2>1. Hats<a href="#hats">¶</a></h2>', '# Shop\n\n## 1. Hats'],
  ['<svg><title>Icon</title></svg><p>x', 'x'],
  ['<a href="../a b(1)">x</a> <a href="javascript:go()">y</a>', '[x](http://a.test/a%20b\\(1\\)) y'],
  [
    '<base href="//b.test/x/"><img src=i.png alt=Map><img src="data:,a" alt=Dot>',
    '![Map](http://b.test/x/i.png)Dot',
  ],
  ['<a href=/c><h3>Card</h3><p>Text</p></a>', '### Card\n\nText\n\n<http://a.test/c>'],
  [
    '<pre><code class="hljs language-c++">a &lt; b; <span class=comment>// *</span></code></pre>',
    fence('c++', 'a < b; // *'),
  ],
  [
    '<div class=highlight-python><div class=highlight><pre><span class=linenos>1</span>if a:\n  b</pre>',
    fence('python', 'if a:\n  b'),
  ],
  ['<pre data-lang=sh><div>a</div><div>b<br></div><button>Copy</button></pre>', fence('sh', 'a\nb')],
  ['<pre>```\nx\n```</pre>', fence('', '```\nx\n```', '````')],
  ['<table><tr><td class=gutter><pre>1</pre><td><pre class=lang-js>a</pre></table>', fence('js', 'a')],
  [
    '<table><caption>Fees</caption><tr><th>A<th>B<tr><td>a|b<td><p>c<p>d<tr><td><td>-5</table>',
    'Fees\n\n| A | B |\n| --- | --- |\n| a\\|b | c<br>d |\n|  | -5 |',
  ],
  [
    '<table><tr><td colspan=2>A<td>B<tr><td rowspan=2>a<td>b<td>c<tr><td>d</table>',
    '| A |  | B |\n| --- | --- | --- |\n| a | b | c |\n| a | d |  |',
  ],
  ['<table><tr><td><h2>Left</h2><td>Right</table>', '## Left\n\nRight'],
  [
    '<ol start=9><li>a<ul><li>b</ul><li>c</ol><ul><li><input type=checkbox checked>d</ul>',
    '9. a\n   - b\n10. c\n\n- ☑ d',
  ],
  ['<p>max_length, _a_, <s>old</s>, 10<sup>3</sup>', 'max_length, \\_a\\_, ~~old~~, 10^3'],
  ['<p hidden>a<p style="display: none">b<p>c<script>d</script><div role=tabpanel hidden>e</div>', 'c\n\ne'],
  [
    '<head><noscript><style>a{}</style></noscript></head><noscript><p>No <b>script</b></p></noscript>',
    'No **script**',
  ],
  ['<script src="a"/><p>XHTML</p>', 'XHTML'],
  ['<frameset><frame src=menu title=Menu></frameset>', '[Menu](http://a.test/docs/menu)'],
  ['<p>- a <b>b</b> - c<br>1. d<h2>2. e</h2>', '\\- a **b** - c  \n1\\. d\n\n## 2. e'],
  ['<p>a<b> b </b>c<b>d<br></b>e<code>`f</code>', 'a **b** c**d**  \ne`` `f ``'],
  ['<ol><li><li>b</ol><img srcset="a.png 1x, b.png 2x">', '2. b\n\n![](http://a.test/docs/a.png)'],
  ['<form><p>All in a form</p></form>', 'All in a form'],
  ['<p>So <math alttext="x^2"><mi>x</mi></math>', 'So $x^2$'],
])('%s', (html, expected) => expect(markdown(html)).toBe(expected));

describe('extraction', () => {
  const menu = '<a href=/a>Pricing</a> <a href=/b>Careers</a>';
  const article = `<h1>Tides</h1><p>${PROSE.repeat(4)}</p>
    <div class="mw-heading"><h2 class=header>Heights</h2></div>
    <div class=table-scroll><table><tr><td>Dover<td>6.7</table></div>
    <div class=code-toolbar><pre class=language-py>tide()</pre></div>
    <div id=cookies><p>${PROSE.repeat(3)}Baked daily.</p></div>
    <aside>Mind the steps.</aside><ul><li><a href=/moon>The moon</a></ul>`;

  test.each([
    `<header><nav>${menu}</nav></header><main>${article}<div class=share>${menu}</div></main><footer>Imprint</footer>`,
    `<div class=menu>${menu}</div><div><div class=content>${article}</div></div><div class=footer>Imprint</div>`,
    `<div id=sidebar>${menu}</div><section>${article}</section><footer>Imprint</footer>`,
    `<div class=menu>${menu}</div><div>${article}${`<p>${PROSE}</p>`.repeat(50)}</div><div>Imprint</div>`,
    `<nav>${menu.repeat(200)}</nav><article>${article}</article><footer>Imprint</footer>`,
  ])('drops the furniture and nothing of the article (%#)', (page) => {
    const text = markdown(page);
    for (const kept of [
      '# Tides',
      '## Heights',
      '| Dover | 6.7 |',
      '```py',
      'Baked daily',
      'Mind the steps',
      '[The moon]',
    ]) {
      expect(text).toContain(kept);
    }
    expect(text).not.toMatch(/Pricing|Imprint/);
    expect(markdown(page, 'whole')).toMatch(/Pricing.*Imprint/s);
  });

  test.each([
    `<nav>${menu}</nav>`,
    `<main><p>${PROSE}</p></main><div>${'<div><a href=/p>A product with a name</a></div>'.repeat(30)}</div>`,
    `<div class=post><p>${PROSE.repeat(3)}</div>${`<div class=comment><p>${PROSE}</div>`.repeat(20)}`,
    `<h1>Why?</h1>${`<div class=comment><p>${PROSE}</div>`.repeat(20)}`,
    `<p>Short</p><aside><p>${PROSE.repeat(9)}</aside>`,
    `<p>Short</p><footer><p>${PROSE.repeat(9)}</footer>`,
  ])('keeps the whole page rather than drop most of it (%#)', (page) => {
    expect(markdown(page)).toBe(markdown(page, 'whole'));
    expect(markdown(page)).not.toBe('');
  });
});

test('a headline above the text, and a second part beside it, are kept', () => {
  const first = `<div class=content><p>${PROSE.repeat(6)}</p></div>`;
  const second = `<div><div><h2>Appendix</h2><ul>${'<li>One more fact to keep'.repeat(12)}</ul></div></div>`;
  expect(markdown(`<title>Site</title><div><h1>Tides</h1></div><div>${first}</div>`)).toContain('# Tides');
  expect(markdown(`<div><div>${first}</div></div>${second}`)).toContain('## Appendix');
});

test('any soup of tags converts, and the whole page loses no word', () => {
  const names =
    'div p h1 h2 a b ul ol li table tr td th caption pre code main article nav aside form br'.split(' ');
  const token = fc.constantFrom(
    ...names.flatMap((name) => [`<${name}>`, `</${name}>`]),
    '<td rowspan=2 colspan=2>',
    '<a href=/x>',
  );
  const property = fc.property(fc.array(token, { minLength: 1, maxLength: 30, size: 'max' }), (tokens) => {
    const page = tokens.map((tag, index) => `${tag} w${index}x `).join('');
    expect(markdown(page)).not.toBe('');
    const whole = markdown(page, 'whole');
    for (const index of tokens.keys()) expect(whole).toContain(`w${index}x`);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('another Markdown parser reads back the words and the structure of a page', () => {
  const marks = [
    '-',
    '+',
    '#',
    '>',
    '1.',
    '=',
    '~~~',
    '*a*',
    '_a_',
    'a_b',
    '`',
    '[a](b)',
    '\\',
    '|',
    'word',
    '---',
  ];
  const words = fc
    .array(fc.constantFrom(...marks), { minLength: 1, maxLength: 3 })
    .map((list) => `${list.join(' ')} end`);
  const wrap = (tag, inner) => inner.map((html) => `<${tag}>${html}</${tag}>`);
  const many = (inner) => fc.array(inner, { minLength: 1, maxLength: 3 }).map((list) => list.join(' '));
  const line = many(fc.oneof(words, wrap('strong', words), wrap('em', words), wrap('code', words)));
  const { block } = fc.letrec((tie) => ({
    block: fc.oneof(
      { maxDepth: 3 },
      wrap('p', line),
      wrap('h2', line),
      wrap('blockquote', tie('block')),
      ...['ul', 'ol'].map((list) => wrap(list, many(wrap('li', tie('block'))))),
    ),
  }));
  /** Each word, with the elements that it stands in. */
  const wordsOf = (node, path = '') =>
    node.children?.flatMap((child) =>
      wordsOf(child, /^(p|undefined)$/.test(node.name) ? path : `${path}/${node.name}`),
    ) ?? (DomUtils.textContent(node).match(/\S+/g) ?? []).map((word) => `${path} ${word}`);
  const property = fc.property(block, (page) => {
    const text = markdown(page, 'whole');
    expect(wordsOf(parseDocument(marked.parse(text))), text).toEqual(wordsOf(parseDocument(page)));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

describe('a huge page', () => {
  const numbers = Array.from({ length: 9000 }, (_, index) => index);
  const page = `<title>Log</title><table>${numbers.map((n) => `<tr><td>r${n}</td><td><a href=/x>y</a></td></tr>`).join('')}</table><p>End`;

  test('is converted in pieces that lose nothing', () => {
    const text = markdown(page);
    expect(
      text.match(/^\| r\d+ \| \[y\]\(http:\/\/a.test\/x\) \|$/gm).map((row) => Number(/\d+/.exec(row))),
    ).toEqual(numbers);
    expect(text).toMatch(/^# Log.*End$/s);
  });

  test('is cut inside a long text or script without harm to either', () => {
    const text = markdown(`<script>${'a<b;'.repeat(300_000)}</script><p>${'x😀&amp;y '.repeat(200_000)}`);
    expect(new Set(text.split(/\s+/))).toEqual(new Set(['x😀&y']));
    expect(text.split(/\s+/)).toHaveLength(200_000);
  });

  test('says how far it came when time runs out', () => {
    expect(convert(page, { stopAt: 0 }).notes).toEqual([expect.stringMatching(/^Partial conversion: \d+%/)]);
  });
});

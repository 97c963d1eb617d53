import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { figure, interleave, median, official, ours, printTable, SCALES, startServer } from './harness.ts';

const SENTENCE =
  'The tide comes in twice a day, and the harbour master, who has seen it all, writes down its height. ';
const paragraph = `<p>${SENTENCE.repeat(2)}See <a href="/tides">the tables</a>, or <em>ask</em>. ${SENTENCE.repeat(2)}</p>`;
const section = `<h2>Heights</h2>${paragraph.repeat(6)}<pre><code class="language-js">tide(<span>6.7</span>);</code></pre>
  <table><tr><th>Port</th><th>Metres</th></tr>${'<tr><td>Dover</td><td>6.7</td></tr>'.repeat(4)}</table>`;
const comment = `<div class="comment"><p>${SENTENCE}</p></div>`;
const form =
  '<form><label>Your address</label><button>Sign up for the tides, the weather and all else</button></form>';
const NEWS = '<meta property="og:type" content="article"><meta name="date" content="2026-03-04">';
const menu = `<div class="menu">${'<a href="/more">More</a> '.repeat(50)}</div>`;
const article = (bytes, tag, part = section) =>
  `<title>Tides</title>${menu}<${tag}>${part.repeat(Math.ceil(bytes / part.length))}</${tag}>${menu}`;

const whole = (body, headers) => (response) =>
  response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(body);
const endless = (type, unit) => (response) => {
  const chunk = Buffer.from(unit.repeat(Math.ceil(100_000 / unit.length)));
  response
    .writeHead(200, { 'content-type': type })
    .on('drain', () => response.write(chunk))
    .write(chunk);
};
/** Gzip members may follow one another, so a gigabyte costs one small compression. */
const gigabyte = (type, unit) =>
  whole(Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(10e6, unit)))), {
    'content-type': type,
    'content-encoding': 'gzip',
  });

const articlesOf = (kilobytes) =>
  Object.entries({
    'marked with `<article>`': article(kilobytes * 1000, 'article'),
    'in a plain `<div>`': article(kilobytes * 1000, 'div'),
    'in sections': article(kilobytes * 1000, 'div', `<div>${section}</div>`),
    'with comments': article(kilobytes * 1000, 'div', `<div>${section}${comment}</div>`),
    'declared as news, with a form in each section':
      NEWS + article(kilobytes * 1000, 'div', `<div>${section}${form}</div>`),
    'of short paragraphs in wrappers':
      NEWS +
      article(
        kilobytes * 1000,
        'div',
        `<div class="block"><div><p>${SENTENCE}<a href="/tides">More</a></p></div><span>Tide</span></div>`,
      ),
  }).map(([kind, html]) => [`${figure(kilobytes)} KB article, ${kind}`, whole(html)]);
const ARTICLES = Object.fromEntries(SCALES.flatMap((scale) => articlesOf(200 * scale)));
const FLOODS = {
  'endless text': endless('text/plain', SENTENCE),
  'endless article': endless('text/html', section),
  'endless tiny elements': endless('text/html', '<p>x</p>'),
  'endless script': endless('text/html', '<script>go();'),
  '1 GB of text, gzipped': gigabyte('text/plain', 'a'),
  '1 GB of HTML in one paragraph, gzipped': gigabyte('text/html', 'a '),
};
const routes = {
  ...ARTICLES,
  ...FLOODS,
  small: whole('<p>Small</p>'),
  medium: whole(article(30_000, 'article')),
  large: whole(article(5e6, 'div')),
  json: whole(JSON.stringify(Array(100).fill({ note: SENTENCE })), { 'content-type': 'application/json' }),
};

const site = createServer(({ url }, response) => {
  const route = routes[decodeURIComponent(url.slice(1))];
  if (route) route(response);
  else response.writeHead(404).end();
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const start = () => startServer(ours('fetch'), ['--allow-host', '127.0.0.1']);
const fetchPage = (server, name, more) =>
  server.call('fetch', {
    url: `http://127.0.0.1:${site.address().port}/${encodeURIComponent(name)}`,
    ...more,
  });
async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The official server runs Readability where it finds Node, and otherwise a quicker and cruder extractor in Python. */
async function timeBesideOfficial() {
  const starts = {
    ours: start,
    withNode: () => startServer(official('fetch'), ['--allow-private-ips']),
    withoutNode: () => startServer(official('fetch'), ['--allow-private-ips'], { PATH: '/nowhere' }),
  };
  const servers = {};
  const rows = [];
  const compare = async (Call, work, timing) => {
    const ms = await interleave(
      Object.fromEntries(Object.keys(starts).map((side) => [side, () => work(side)])),
      timing,
    );
    rows.push({
      Call,
      'Ours, ms': ms.ours,
      'Official, ms': ms.withNode,
      'Official without Node, ms': ms.withoutNode,
      'Times faster than the quicker': Math.min(ms.withNode, ms.withoutNode) / ms.ours,
    });
  };
  const read = (name, expected, more) => async (side) => {
    const { content } = await fetchPage(servers[side], name, more);
    assert.ok(content[0].text.includes(expected), `${side}: ${name}`);
  };
  const first = (work, countsStart) => async (side) => {
    await servers[side]?.stop();
    const startUp = await timed(async () => {
      servers[side] = await starts[side]();
    });
    return (countsStart ? startUp : 0) + (await timed(() => work(side)));
  };
  const few = { rounds: 3, warmUps: 0 };
  await compare('the first, of a small page', first(read('small', 'Small')), few);
  await compare('from the spawn to its answer', first(read('small', 'Small'), true), few);
  const timing = { rounds: 5 };
  await compare('10 KB of JSON', read('json', SENTENCE), timing);
  await compare('a small page', read('small', 'Small'), timing);
  await compare('a 30 KB article', read('medium', SENTENCE), timing);
  await compare('its second slice', read('medium', SENTENCE, { start_index: 5000 }), few);
  await Promise.all(Object.values(servers).map((each) => each.stop()));
  printTable('Fetch: a call beside the official server, download included', rows);
}
await timeBesideOfficial();

const server = await start();
const times = {};
for (const scale of SCALES) {
  const contenders = articlesOf(200 * scale).map(([name]) => [name, () => fetchPage(server, name)]);
  const timing = scale === 1 ? { rounds: 21, warmUps: 5 } : { rounds: 5 };
  Object.assign(times, await interleave(Object.fromEntries(contenders), timing));
}
const laterSlice = () => fetchPage(server, Object.keys(ARTICLES)[0], { start_index: 100_000 });
Object.assign(times, await interleave({ 'a later slice': laterSlice }));
printTable(
  'Fetch: large pages, download included',
  Object.entries(times).map(([call, ms]) => ({ call, ms })),
);

let isConverting = true;
const large = timed(() => fetchPage(server, 'large')).finally(() => {
  isConverting = false;
});
const waits = [];
while (isConverting) waits.push(await timed(() => fetchPage(server, 'small')));
printTable('Fetch: small pages while a 5 MB page converts', [
  {
    '5 MB page, ms': await large,
    answered: waits.length,
    'median ms': median(waits),
    'slowest ms': Math.max(...waits),
  },
]);
await server.stop();

const floods = [];
for (const body of Object.keys(FLOODS)) {
  const fresh = await start();
  const ms = await timed(() => fetchPage(fresh, body));
  floods.push({ body, ms, 'peak MB': fresh.peakMegabytes() });
  await fresh.stop();
}
printTable('Fetch: bodies without end', floods);
site.close().closeAllConnections();

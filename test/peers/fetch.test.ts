import { expect, test } from 'vitest';
import { html, redirect, reply, serve, text } from '../../servers/fetch/test/site.ts';
import { outcomeOf, startBoth } from './side-by-side.ts';

const PROSE =
  'The tide comes in twice a day, and the harbour master, who has seen it all, writes down its height.';

const ROUTES = {
  '/robots.txt': text('User-agent: *\nDisallow: /private\nDisallow: /other'),
  '/article': html(`<html><nav>Menu</nav><article><h1>Tides</h1>${`<p>${PROSE}</p>`.repeat(4)}
    <p>See <a href="/tables">the tables</a>.</p><pre><code class="language-js">tide()</code></pre></article>`),
  '/text': text('0123456789😀abc'),
  '/private': text('Private'),
  '/json': reply('application/json', '{"a": 1}'),
  '/empty': html(''),
  '/moved': redirect('/text'),
  '/moved-in': redirect('/private'),
  '/gone': text('Gone away', { status: 410 }),
  '/latin': html(Buffer.from('<html><meta charset="latin1"><p>café</p>', 'latin1')),
  '/binary': reply('application/zip', Buffer.alloc(100)),
  '/source': text('<html><p>Source</p>'),
};

async function start(...flags) {
  const [site, servers] = await Promise.all([serve({ ...ROUTES }), startBoth('fetch', () => flags)]);
  const fetch = (path, more, origin = site.origin) =>
    Promise.all(
      servers.map((server) => server.call('fetch', { url: origin + path, ...more }).then(outcomeOf)),
    );
  return { site, servers, fetch };
}

const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test('the same calls give the same results, and the site sees the same agent', async () => {
  const { site, servers, fetch } = await start('--allow-private-ips');
  for (const [path, more] of [
    ['/text'],
    ['/text', { max_length: 11 }],
    ['/text', { start_index: 11 }],
    ['/text', { start_index: 99 }],
    ['/json'],
    ['/empty'],
    ['/moved'],
    ['/article', { raw: true, max_length: 50 }],
  ]) {
    const [theirs, ours] = await fetch(path, more);
    expect([ours, theirs]).toEqual([theirs, expect.stringContaining(`Contents of ${site.origin}${path}`)]);
  }
  for (const path of ['/private', '/moved-in'])
    expect(await fetch(path)).toEqual(matching(/^Error.*robots.txt/, /^Error.*robots.txt/));
  for (const page of await fetch('/article'))
    expect([page.split(PROSE).length, page.includes('Menu')]).toEqual([5, false]);
  expect(new Set(site.requests.map(({ headers }) => headers['user-agent'])).size).toBe(1);

  const prompt = { name: 'fetch', arguments: { url: `${site.origin}/private` } };
  const [theirs, ours] = await Promise.all(servers.map(({ client }) => client.getPrompt(prompt)));
  expect(ours.messages).toEqual(theirs.messages);
});

test('both refuse loopback by default', async () => {
  const { site, fetch } = await start();
  expect([await fetch('/text'), site.requests]).toEqual([matching(/^Error/, /^Error/), []]);
});

test('the differences are those in docs/migrating.md', async () => {
  const { fetch } = await start('--allow-private-ips');
  expect(await fetch('/article')).toEqual(matching(/\]\(\/tables\).*```\ntide/s, /\]\(http:.*```js\ntide/s));
  expect(await fetch('/gone')).toEqual(
    matching(/tool fetch: Failed to fetch .* 410$/, /^Error: Failed to fetch .* 410\n.*Gone away/s),
  );
  expect(await fetch('/private')).toEqual(matching(/Disallow: \/other/, /<robots>\nDisallow: \/private\n</));
  expect(await fetch('/latin')).toEqual(matching(/caf\ufffd/, /café/));
  expect(await fetch('/binary')).toEqual(matching(/^Content type/, /^Error.*binary/));
  expect(await fetch('/source')).toEqual(matching(/:\nSource$/, /<p>Source/));
  for (const [status, ...expected] of [
    [403, /^Error/, /0123/],
    [503, /0123/, /^Error/],
  ]) {
    const { origin } = await serve({ ...ROUTES, '/robots.txt': text('', { status }) });
    expect(await fetch('/text', {}, origin)).toEqual(matching(...expected));
  }
});

import { expect, test } from 'vitest';
import { forbiddingRule } from '../src/domain/reading/robots-rules.ts';
import { redirect, text, visit } from './site.ts';

const agent = (kind) =>
  `ModelContextProtocol/1.0 (${kind}; +https://github.com/modelcontextprotocol/servers)`;
const ALL = 'User-agent: *\n';

test.each([
  [`${ALL}Disallow: /a\nAllow: /a/b`, '/a/b/c', true],
  [`${ALL}Allow: /a\nDisallow: /a/b`, '/a/b/c', false],
  [`${ALL}Disallow: /a\nAllow: /a`, '/a', true],
  [`${ALL}Disallow:`, '/a', true],
  [`${ALL}Disallow: /A`, '/a', true],
  [`${ALL}Disallow: /*.pdf$`, '/a/b.pdf', false],
  [`${ALL}Disallow: /*.pdf$`, '/a/b.pdf?x', true],
  [`${ALL}Disallow: /*?q=`, '/a?q=1', false],
  [`${ALL}Disallow: /private`, '/%70rivate', false],
  [`${ALL}Disallow: /%7eann`, '/~ann', false],
  [`${ALL}Disallow: /é`, '/%c3%a9', false],
  [`${ALL}Disallow: /a[1]`, '/a%5B1%5D', false],
  [`${ALL}Disallow: /a%2Fb`, '/a/b', true],
  ['\ufeffUSER-AGENT : * # all\rdisallow:/a # why', '/a', false],
  [`${ALL}Disallow: /\n\nUser-agent: modelcontextprotocol/2\nDisallow: /b`, '/a', true],
  [`${ALL}Disallow: /\n\nUser-agent: ModelContextProtocol`, '/a', true],
  [`${ALL}Sitemap: /map.xml\n\nUser-agent: other\nDisallow: /`, '/a', false],
  [`${ALL}Disallow: /b\nUser-agent: other\nAllow: /\n${ALL}Disallow: /a`, '/a', false],
  ['User-agent: Model\nDisallow: /', '/a', true],
  [`${ALL}Disallow: /a%2Ab`, '/a*b', false],
  [`${ALL}Disallow: /a%2Ab`, '/axb', true],
  [`${ALL}Disallow: /a%24`, '/a$b', false],
  [`${ALL}Disallow: /a%24`, '/a', true],
  [`${ALL}Disallow: /go?to=https%3A%2F%2Fb.test`, '/go?to=https://b.test', false],
  [`${ALL}Disallow: /go?to=https://b.test`, '/go?to=https%3A%2F%2Fb.test', false],
  [`${ALL}Crawl-delay: 5\nDisallow: /a`, '/a', false],
  [`${ALL}Crawl-delay: 5\nUser-agent: other\nDisallow: /`, '/a', false],
  ['Disallow: /', '/a', true],
  ['<html><p>Not found</p></html>', '/a', true],
])('%j and %s', (text, path, isAllowed) => {
  expect(forbiddingRule({ text, path, userAgent: agent('Autonomous') }) === undefined).toBe(isAllowed);
});

const closed = () => ({
  '/robots.txt': redirect('/rules'),
  '/rules': text(`${ALL}Disallow: /private\nUser-agent: shopbot\nDisallow: /`),
  '/private': text('kept in'),
  '/door': redirect('/private'),
  '/': text('open'),
});

test('the tool obeys it at every hop, and the prompt does not read it', async () => {
  const { site, fetch, prompt } = await visit(closed());
  expect((await prompt('/private')).text).toContain('kept in');
  expect(site.requests.map(({ headers }) => headers['user-agent'])).toEqual([agent('User-Specified')]);
  for (const refused of [await fetch('/door'), await fetch('/private', { start_index: 1 })]) {
    expect(refused.isError).toBe(true);
    expect(refused.text).toContain(
      `<useragent>${agent('Autonomous')}</useragent>\n<url>${site.origin}/private</url>\n<robots>\nDisallow: /private\n</robots>`,
    );
  }
  expect((await fetch('/')).slice).toBe('open');
  expect(site.paths()).toEqual(['/private', '/robots.txt', '/rules', '/door', '/']);
});

test('--user-agent picks its own group, and --ignore-robots-txt skips the file', async () => {
  const args = ['--user-agent=ShopBot 2.0'];
  expect((await (await visit(closed(), { args })).fetch('/')).text).toContain('<useragent>ShopBot 2.0<');
  const { site, fetch } = await visit(closed(), { args: [...args, '--ignore-robots-txt'] });
  expect((await fetch('/private')).slice).toBe('kept in');
  expect(site.requests.map(({ headers }) => headers['user-agent'])).toEqual(['ShopBot 2.0']);
});

test('a server error or a broken connection forbids, and a client error or a redirect loop allows', async () => {
  const { site, fetch } = await visit({ '/': text('open') });
  const withRobots = (route) => {
    site.routes['/robots.txt'] = route;
    return fetch('/');
  };
  expect((await withRobots(text('', { status: 503 }))).text).toMatch(/robots.txt is unavailable.*503/);
  expect((await withRobots((request) => request.destroy())).text).toContain('robots.txt is unreachable');
  const long = `${ALL}${'# padding\n'.repeat(50_000)}Disallow: /\n${'# more\n'.repeat(50_000)}`;
  expect((await withRobots(text(long, { 'cache-control': 'no-store' }))).text).toContain('does not allow');
  expect(site.hits('/')).toBe(0);
  for (const status of [401, 403, 404]) {
    const route = text(`${ALL}Disallow: /`, { status, 'cache-control': 'no-store' });
    expect((await withRobots(route)).slice).toBe('open');
  }
  expect((await withRobots(redirect('/robots.txt'))).slice).toBe('open');
});

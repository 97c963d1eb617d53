import { orUndefined } from '@plumbline-mcp/kit';
import type { Document, Element } from 'domhandler';
import { textContent } from 'domutils';
import { absolute } from './clean.ts';
import { attribute, classOf, closest, find, named, squeeze, walk, wordsIn } from './dom.ts';

export type Metadata = ReturnType<typeof metadataOf>;
type Thing = Record<string, unknown>;

/** What a page may say that it is. The first match counts, since some sites call all their pages articles. */
const KINDS = [
  ['thread', /^type:.*(QAPage|DiscussionForumPosting)/],
  ['article', /^type:.*(Article|BlogPosting|Report)/],
  ['listing', /^type:.*(CollectionPage|SearchResultsPage|Product)/],
  ['thread', /^url:.*[/.](forums?|(show)?threads?|viewtopic|discuss(ions?)?|questions)[/.]/],
  ['article', /^og:article|^type:.*Review/],
  ['blog', /^(hentry:true|generator:(WordPress|blogger))/],
] as const;
const AUTHOR = 'author article:author citation_author dc.creator parsely-author byl .byline .author';
const DATE =
  'article:published_time datepublished citation_publication_date citation_date dc.date date <time>';

/** From schema.org's JSON-LD and microdata, and the usual `<meta>` tags. Read it before scripts are removed. */
export function metadataOf(document: Document, url: string) {
  const tags = new Map<string, Element>();
  const things: Thing[] = [];
  walk(document, (element) => {
    if (attribute(element, 'type') === 'application/ld+json') things.push(...thingsIn(textContent(element)));
    if ('itemtype' in element.attribs) things.push({ '@type': attribute(element, 'itemtype') });
    for (const name of namesOf(element)) if (name && !tags.has(name)) tags.set(name, element);
    return element.name !== 'svg';
  });
  /** The first value that fits: that of the JSON-LD, or of a tag with one of these names. */
  const first = (names: string, stated?: unknown, pattern = /./) =>
    [stated, ...names.split(' ').map((name) => contentOf(tags.get(name)))]
      .map((text) => (typeof text === 'string' ? squeeze(text) : ''))
      .find((text) => pattern.test(text)) ?? '';
  const work = things.find((thing) => thing.headline) ?? things.find((thing) => thing.datePublished);
  const nameAt = (id: unknown) => things.find((thing) => id && thing['@id'] === id && thing.name)?.name;
  const nameOf = (one: Thing) => (typeof one === 'string' ? one : (one?.name ?? nameAt(one?.['@id'])));
  const authors = ([work?.author].flat() as Thing[]).map(nameOf).filter(Boolean);
  const author = first(AUTHOR, authors.join(', '), /^(?!https?:|.*\{\{).{2,200}$/).replace(/^by /i, '');
  const published = first(DATE, work?.datePublished, /^(?=.*\d{4}).{4,40}$/);
  const base = absolute(tags.get('<base>')?.attribs.href, url) ?? url;
  const target = absolute(/url\s*=\s*["']?([^"']+)/i.exec(first('refresh'))?.[1], base);
  const claims = [
    `url:${url}`,
    `hentry:${tags.has('.hentry')}`,
    ...things.map((one) => `type:${one['@type']}`),
  ];
  claims.push(`og:${first('og:type')}`, `generator:${first('generator')}`);
  return {
    title: first('<title>'),
    headline: first('og:title') || first('<title>', work?.headline),
    description: first('og:description description', work?.articleBody).slice(0, 200),
    kind: KINDS.find(([, pattern]) => claims.some((claim) => pattern.test(claim)))?.[0],
    base,
    author,
    published,
    notes: [
      target && `The page asks a browser to go on to ${target.slice(0, 2000)}`,
      author && `Author: ${author}`,
      published && `Published: ${published}`,
    ].flatMap((note) => note || []),
  };
}

/** The names under which an element may tell something about the page. */
function namesOf(element: Element): (string | undefined)[] {
  const { name, attribs } = element;
  const keys = name === 'meta' ? ['property', 'name', 'http-equiv', 'itemprop'] : ['itemprop', 'rel'];
  const names = keys.map((key) => attribs[key]?.toLowerCase());
  if (
    name === 'title' ||
    name === 'base' ||
    (name === 'time' && closest(element, named(/^(article|header)$/)))
  )
    names.push(`<${name}>`);
  return [...names, /(?<=^|\s)(byline|author|hentry)(?=\s|$)/.exec(classOf(element))?.[0].replace(/^/, '.')];
}

const contentOf = (tag?: Element) =>
  tag &&
  (tag.attribs.content ||
    tag.attribs.datetime ||
    wordsIn(find(tag, (one) => one.attribs.itemprop === 'name') ?? tag));

function thingsIn(json: string): Thing[] {
  const things = [orUndefined(() => JSON.parse(json.replace(/^\s*<!\[CDATA\[|\]\]>\s*$/g, '')))].flat();
  return things.flatMap((thing) => thing?.['@graph'] ?? thing).filter(Boolean);
}

import { attribute, find, named, outermost, squeeze } from './dom.ts';

export interface Metadata {
  title: string;
  description: string;
  author: string | undefined;
  published: string | undefined;
  /** What the page says that it is. A thread is a question or a discussion, whose replies are its content. */
  kind: 'article' | 'thread' | undefined;
}

type Thing = Record<string, unknown>;

const THREAD = /QAPage|DiscussionForumPosting/;
const ARTICLE = /Article|BlogPosting|Report|Review/;

/** From schema.org's JSON-LD and microdata, and the usual `<meta>` tags. Read it before scripts are removed. */
export function metadataOf(document: Document): Metadata {
  const tags = new Map<string, string>();
  const things: Thing[] = [];
  const types: string[] = [];
  let byline: Element | undefined;
  let time: Element | undefined;
  const isTelling = (element: Element): boolean => {
    if (named(/^(meta|script)$/)(element)) return true;
    if (!element.hasAttributes()) return false;
    if (element.hasAttribute('itemtype')) types.push(attribute(element, 'itemtype'));
    if (/(^|\s)(byline|author)(\s|$)/.test(attribute(element, 'class'))) byline ??= element;
    if (
      element.localName === 'time' &&
      (element.hasAttribute('pubdate') || element.closest('article, header'))
    )
      time ??= element;
    return /^(author|datePublished)$/.test(attribute(element, 'itemprop') || attribute(element, 'rel'));
  };
  for (const element of outermost(document, isTelling)) {
    if (attribute(element, 'type') === 'application/ld+json')
      things.push(...thingsIn(element.textContent ?? ''));
    const name = ['property', 'name', 'itemprop', 'rel']
      .map((key) => attribute(element, key))
      .find(Boolean)
      ?.toLowerCase();
    const value =
      name &&
      (attribute(element, 'content') ||
        attribute(element, 'datetime') ||
        (element.querySelector('[itemprop=name]') ?? element).textContent);
    if (name && value && !tags.has(name)) tags.set(name, value);
  }
  types.push(...things.map((thing) => String(thing['@type'])));
  const work =
    things.find((thing) => ARTICLE.test(String(thing['@type']))) ??
    things.find((thing) => thing.datePublished);
  const nameOf = (author: unknown): unknown => {
    const { name, '@id': id } = Object(author) as Thing;
    return typeof author === 'string'
      ? author
      : (name ?? things.find((thing) => id && thing['@id'] === id && thing.name)?.name);
  };
  const first = (pattern: RegExp, ...candidates: unknown[]) =>
    candidates
      .map((text) => (typeof text === 'string' ? squeeze(text) : ''))
      .find((text) => pattern.test(text));
  const tagged = (...names: string[]) => names.map((name) => tags.get(name));
  // Some sites call every page an article in Open Graph, their listings too.
  const isArticle =
    (tags.get('og:type') === 'article' && !types.some((type) => type.includes('CollectionPage'))) ||
    types.some((type) => ARTICLE.test(type));
  return {
    title:
      first(/./, tags.get('og:title'), work?.headline, find(document, named(/^title$/))?.textContent) ?? '',
    description:
      first(/./, work?.articleBody, ...tagged('og:description', 'description'))?.slice(0, 200) ?? '',
    author: first(
      /^(?!https?:|.*\{\{).{2,200}$/,
      [work?.author].flat().map(nameOf).filter(Boolean).join(', '),
      ...tagged('author', 'article:author', 'citation_author', 'dc.creator', 'parsely-author', 'byl'),
      byline?.textContent?.trim().slice(0, 201),
    )?.replace(/^by /i, ''),
    published: first(
      /^(?=.*\d{4}).{4,40}$/,
      work?.datePublished,
      ...tagged(
        'article:published_time',
        'datepublished',
        'citation_publication_date',
        'citation_date',
        'dc.date',
        'date',
      ),
      time?.getAttribute('datetime'),
    ),
    kind: types.some((type) => THREAD.test(type)) ? 'thread' : isArticle ? 'article' : undefined,
  };
}

function thingsIn(json: string): Thing[] {
  try {
    return [JSON.parse(json)]
      .flat()
      .flatMap((thing) => thing['@graph'] ?? thing)
      .filter(Boolean);
  } catch {
    return [];
  }
}

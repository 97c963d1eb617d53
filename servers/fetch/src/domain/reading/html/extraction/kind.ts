import type { Metadata } from '../metadata.ts';
import type { Outline } from './outline.ts';
import { type Part, sum } from './part.ts';
import { FOREIGN, isComments, isLandmark, isMain } from './signs.ts';

type Claim = Metadata['kind'];
export type Kind = Exclude<Claim, 'blog'>;

/** A listing has no more text of its own than this. */
const INTRODUCTION = 700;
/** Less text than this is only a count of comments, or a call for them. */
const REPLY = 30;
/** So long a text is an article in its own right, whatever follows it. */
const ESSAY = 2000;

/** What the page is. Its teasers or comments are its content, unless it has a post of its own apart from them. */
export function kindOf(body: Part, { headline, lead, post, text, teasers }: Outline, claim: Claim): Kind {
  const stated = claim === 'blog' ? undefined : claim;
  if (stated === 'thread' || stated === 'listing' || !lead) return stated;
  const around = lead.ancestors.slice(0, -1);
  const isAside = (one: Part) => !one.contains(lead) && (isLandmark(one) || FOREIGN.test(one.name));
  const partsIn = (root: Part, test: (part: Part) => boolean) =>
    root.outermost((one) => isAside(one) || test(one)).filter((one) => !isAside(one));
  // A post's own headline may be a link too.
  const isEntry = (one: Part) =>
    teasers.entries.has(one) && (!one.contains(headline) || teasers.lists.has(one.parent));
  const isReply = (one: Part) => isComments(one) && !one.contains(headline);
  const isOwn = (line: Part) =>
    !line.ancestors.some(
      (one) => isReply(one) || (isEntry(one) && !(one.contains(text[0]) && one.contains(text.at(-1)))),
    );
  const own = sum(text.filter(isOwn), 'line');

  const entries = partsIn((!around.some(isEntry) && post) || around.find(isMain) || body, isEntry);
  if (own < Math.min(INTRODUCTION, sum(entries, 'length') / 3)) return 'listing';
  if (around.some(isReply) && !(stated && own > INTRODUCTION)) return 'thread';
  if (stated) return stated;

  const parts = partsIn(body, (one) => one.isBlock && isComments(one) && !one.contains(lead));
  if (sum(parts, 'plain') < REPLY) return undefined;
  if (claim === 'blog') return 'article';
  // Comments on a post have a section of their own, whereas a thread's replies stand side by side with its first post.
  const isApart = (one: Part) => /comments|list/i.test(one.className + one.id) || !one.parent?.contains(lead);
  const isPost =
    headline && (post?.ancestors.some(({ tag }) => tag === 'article') || own > ESSAY) && parts.every(isApart);
  return isPost ? 'article' : 'thread';
}

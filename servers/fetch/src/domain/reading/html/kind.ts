import { ancestorsOf, find, outermost, type Test, textLength } from './dom.ts';
import type { Metadata } from './metadata.ts';
import type { Opening } from './opening.ts';
import { isBlock, isMain, isProse, ownProse } from './page-parts.ts';
import { FOREIGN, isComments, isLandmark, nameOf, type Teasers } from './signs.ts';

type Claim = Metadata['kind'];
export type Kind = Exclude<Claim, 'blog'>;

/** A listing has no more text of its own than this. */
const INTRODUCTION = 400;
/** Less text than this is only a count of comments, or a call for them. */
const REPLY = 30;
/** So long a text is an article in its own right, whatever follows it. */
const ESSAY = 2000;

/** What the page is. Its teasers or comments are its content, unless it has a post of its own apart from them. */
export function kindOf(body: Element, { headline, lead }: Opening, teasers: Teasers, claim: Claim): Kind {
  const stated = claim === 'blog' ? undefined : claim;
  if (stated === 'thread' || stated === 'listing' || !lead) return stated;
  const around = ancestorsOf(lead).slice(0, -2);
  const holdsHeadline = (one: Element) => one.contains(headline ?? null);
  const post = around.find(
    (one) => holdsHeadline(one) && /article|post|entry|story/i.test(one.localName + one.className),
  );
  const isAside = (one: Element) =>
    !around.includes(one) && (isLandmark(one) || FOREIGN.test(nameOf(one.className)));
  /** The parts that pass `test`, and the length of the prose beside them. */
  function weigh(root: Element, test: Test) {
    const parts = outermost(root, (one) => isAside(one) || test(one) || isProse(one)).filter(
      (one) => !isAside(one),
    );
    return { parts: parts.filter(test), rest: ownProse(parts.filter((one) => !test(one))) };
  }

  // A post's own headline may be a link too.
  const isEntry = (one: Element) =>
    teasers.entries.has(one) && (!holdsHeadline(one) || teasers.lists.has(one.parentElement));
  const scope = (!around.some(isEntry) && post) || around.find(isMain) || body;
  const entries = teasers.entries.size > 0 && weigh(scope, isEntry);
  if (entries && entries.rest < Math.min(INTRODUCTION, textLength(entries.parts) / 3)) return 'listing';
  if (around.some((one) => isComments(one) && !holdsHeadline(one))) return 'thread';
  if (stated || !find(body, isComments)) return stated;

  const { parts, rest } = weigh(body, (one) => isComments(one) && isBlock(one) && !around.includes(one));
  if (ownProse(parts) < REPLY) return undefined;
  if (claim === 'blog') return 'article';
  // Comments on a post have a section of their own, whereas a thread's replies stand side by side with its first post.
  const isApart = (one: Element) =>
    /comments|list/i.test(one.className + one.id) || !one.parentElement?.contains(lead);
  const isPost = headline && (post?.closest('article') || rest > ESSAY) && parts.every(isApart);
  return isPost ? 'article' : 'thread';
}

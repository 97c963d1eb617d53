import type { Metadata } from '../metadata.ts';
import { openingOf } from './opening.ts';
import type { Part } from './part.ts';
import { teasersIn } from './signs.ts';
import { textOf } from './text.ts';

export type Outline = ReturnType<typeof outlineOf>;

/** What all the rules go by: the headline, the first paragraph, the post that holds both, the lines of the main text, and the teasers. */
export function outlineOf(body: Part, metadata: Metadata) {
  const [opening, teasers] = [openingOf(body, metadata), teasersIn(body)];
  const post = opening.lead?.ancestors
    .slice(0, -1)
    .find(
      (one) => one.contains(opening.headline) && /article|post|entry|story/i.test(one.tag + one.className),
    );
  return { post, ...opening, teasers, text: textOf(body, opening, teasers) };
}

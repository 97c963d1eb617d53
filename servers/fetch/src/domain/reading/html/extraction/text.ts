import { attribute } from '../dom.ts';
import type { Part } from './part.ts';
import * as signs from './signs.ts';

/** After so much other text below the headline, a group counts half. */
const DISTANCE = 2000;
/** What a line counts for if it is short, above the headline, or in a teaser. */
const DOUBT = 0.3;

/** The lines of the page's main text, in order. */
export function textOf(
  body: Part,
  headline: Part | undefined,
  lead: Part | undefined,
  teasers: signs.Teasers,
): Part[] {
  const groups = new Map<string, { lines: Part[]; weight: number; distance: number }>();
  let distance = 0;
  function visit(part: Part, outerPath: string, outerWeight: number): void {
    if (part.plain === 0 || part.isData || part.isHeading || (!part.isBlock && part.line === part.length))
      return;
    const [name = ''] = part.className.trim().split(/\s/, 1);
    // A list with a class may be the template's own.
    const isWritten = part.tag === 'p' || !part.isBlock || (signs.isWritten(part) && !name);
    const path = isWritten ? outerPath : `${outerPath} ${part.tag}.${name.replace(/[-_]?\d+$/, '')}`;
    const likelihood = part.contains(headline) ? 1 : likelihoodOf(part, teasers);
    const weight = outerWeight * (part.contains(lead) ? Math.max(DOUBT, likelihood) : likelihood);
    if (weight === 0) return;
    if (part.isLine) {
      const isBelow = part.start > (headline?.start ?? 0);
      const group = groups.get(path) ?? { lines: [], weight: 0, distance };
      groups.set(path, group);
      group.lines.push(part);
      const worth = (part.isParagraph ? 1 : DOUBT) * (isBelow ? 1 : DOUBT);
      group.weight += (part.line - part.lineLinks) * weight * worth;
      if (isBelow) distance += part.line * Math.min(1, weight);
    }
    for (const child of part.children) visit(child, path, weight);
  }
  visit(body, '', 1);
  const ranked = [...groups.values()].map(({ lines, weight, distance }) => ({
    lines,
    score: (weight / (1 + distance / DISTANCE)) * (lead && lines.includes(lead) ? 1.5 : 1),
  }));
  return ranked.sort((a, b) => b.score - a.score)[0]?.lines ?? [];
}

/** How much more or less likely a part makes it that the lines in it are the text. */
function likelihoodOf(part: Part, teasers: signs.Teasers): number {
  if (attribute(part.element, 'itemprop') === 'articleBody') return 3;
  const name = `${part.name} ${part.id}`;
  if ([signs.COMMENTS, signs.FOREIGN, signs.CAPTION].some((words) => words.test(name))) return 0;
  if (signs.isLandmark(part) || /^(figure|nav)$/.test(part.tag)) return 0;
  if (signs.saysComments(part) || teasers.lists.has(part)) return 0;
  return teasers.entries.has(part) ? DOUBT : signs.LAYOUT.test(name) ? 0.5 : 1;
}

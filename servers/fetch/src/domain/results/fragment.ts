import { countCodePoints } from '@plumbline-mcp/documents';
import { excerpt } from '@plumbline-mcp/kit';
import { fragmentOf } from '../network/urls.ts';
import type { TextPage } from '../pages.ts';

/** Where reading starts, which is at the URL's fragment unless the caller gave an index, with a note that says so. */
export function startAtFragment(page: TextPage, index: number): { page: TextPage; start: number } {
  const fragment = fragmentOf(new URL(page.finalUrl)) ?? fragmentOf(new URL(page.requestedUrl));
  if (index > 0 || !fragment || page.start === 0 || page.syntax !== 'converted')
    return { page, start: index };
  const start = page.start ? countCodePoints(page.text, 0, page.start) : 0;
  const name = `#${excerpt(fragment, 80)}`;
  const note =
    start > 0
      ? `This starts at ${name}, which is start_index ${start}. Leave out the fragment to read from the top.`
      : `${name} was not found, so this starts at the top. Try outline, or whole_page.`;
  return { page: { ...page, notes: [note, ...page.notes] }, start };
}

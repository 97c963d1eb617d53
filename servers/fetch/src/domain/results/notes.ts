import { type Budget, excerpt, remainingBudget, textBlock } from '@plumbline-mcp/kit';
import type { Page } from '../pages.ts';

/** What to know about the page beside its content. It takes at most a third of a small budget. */
export function notesOf({ requestedUrl, finalUrl, notes }: Page, budget?: Budget): string {
  const wasRedirected = finalUrl.split('#')[0] !== requestedUrl.split('#')[0];
  const lines = wasRedirected ? [...notes, `Final URL: ${excerpt(finalUrl, 2000)}`] : notes;
  return excerpt(lines.join('\n'), budget ? Math.floor(budget.limit / 3) : Number.POSITIVE_INFINITY);
}

/** Notes get a block of their own, so that the slices of a page join up to exactly the page. */
export async function withNotes(page: Page, budget: Budget, render: (left: Budget) => Promise<string>) {
  const notes = notesOf(page, budget);
  return [await render(remainingBudget(budget, notes && `\n${notes}`)), notes].filter(Boolean).map(textBlock);
}

export function imageBlocks(page: Extract<Page, { kind: 'image' }>) {
  const caption = [`Contents of ${excerpt(page.requestedUrl, 2000)}: ${page.mimeType}`, notesOf(page)];
  const image = { type: 'image', data: page.base64, mimeType: page.mimeType } as const;
  return [image, textBlock(caption.filter(Boolean).join('\n'))];
}

import { type Content, Refusal, type Source } from './content.ts';

/** The text of each page under a heading of its own, so that the outline lists the pages. */
export async function readPdf({ body, stopAt }: Source): Promise<Content> {
  const { getDocumentProxy } = await import('./unpdf.lazy.ts');
  const pdf = await getDocumentProxy(new Uint8Array(body), { verbosity: 0, isEvalSupported: false }).catch(
    (error: Error) => {
      if (!error.name.endsWith('Exception')) throw error;
      const cause = error.name === 'PasswordException' ? 'is protected by a password' : 'is damaged';
      throw new Refusal(`the PDF ${cause}. Look for another copy.`);
    },
  );

  const textOf = async (number: number): Promise<string> => {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    page.cleanup();
    return items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
  };
  try {
    const pages: string[] = [];
    do pages.push((await textOf(pages.length + 1).catch(() => '')).trim());
    while (pages.length < pdf.numPages && Date.now() < stopAt);

    const metadata = await pdf.getMetadata().catch(() => undefined);
    const title = (metadata?.info as { Title?: string } | undefined)?.Title?.replaceAll(/\s+/g, ' ').trim();
    const sections = pages.map((text, index) => `## Page ${index + 1}\n\n${text}`.trimEnd());
    const text = (title ? [`# ${title}`, ...sections] : sections).join('\n\n');
    return { kind: 'text', syntax: 'converted', text, notes: notesOn(pages, pdf.numPages) };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

function notesOn(pages: string[], total: number): string[] {
  const notes: string[] = [];
  if (pages.length < total) {
    notes.push(`Partial conversion: ${pages.length} of ${total} pages were read in time (--parse-timeout).`);
  }
  const blank = pages.filter((text) => text === '').length;
  if (blank > 0) notes.push(`No text could be read on ${blank} of ${total} pages, which may be scans.`);
  return notes;
}

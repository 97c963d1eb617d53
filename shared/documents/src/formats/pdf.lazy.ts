import { oneLine } from '../pdf/annotations.ts';
import { readPage } from '../pdf/page.ts';
import { type Pdf, Pdfium } from '../pdf/pdfium.ts';
import { DocumentError, type OpenDocument, type ReadOptions, type Section } from '../section.ts';

export { drawPage } from '../pdf/draw.ts';

const DYNAMIC_XFA = 2;
/** What programs put there by themselves: a placeholder, or the name of the file that was printed. */
const JUNK_TITLE =
  /^\W*((untitled( \w+)?|unknown|unnamed|anonymous|none|null|no title|title|(new |blank )?document|(powerpoint )?presentation|slide|book|sheet|layout|print|scan(ned document)?|sans titre|unbenannt|sin título)[\W\d]*)?$|^microsoft \w+ - |\.[a-z][a-z\d]{1,3}$|^\w:\\|^\/|^[\w.-]*[\d_][\w.-]*$|^[\d .-]+$/i;

/** Each page under a heading of its own. */
export async function open(bytes: Buffer, { viewer, wants }: ReadOptions = {}): Promise<OpenDocument> {
  const pdf = (await Pdfium.load()).open(bytes);
  const { pageCount } = pdf;
  const notes: string[] = [];

  function pageAt(number: number) {
    try {
      const howToSee = viewer ? ` To see it, call ${viewer} with page: ${number}.` : '';
      return pdf.withPage(number, (page) => readPage(pdf, page, howToSee));
    } catch {
      return undefined;
    }
  }

  async function* sections(): AsyncGenerator<Section> {
    try {
      notes.push(...notesOn(pdf));
      const title = oneLine(pdf.pdfium.text('FPDF_GetMetaText', [pdf.handle, pdf.pdfium.key('Title')]));
      // Pages are held back until one has text, so that a scan is an error and not a list of empty pages.
      const held: Section[] = JUNK_TITLE.test(title) ? [] : [{ label: undefined, text: `# ${title}\n\n` }];
      const counts = { read: 0, withText: 0, pictures: 0, unread: 0, damaged: 0 };
      for (let number = 1; number <= pageCount; number++) {
        const label = `page ${number}`;
        if (wants && !wants(label)) continue;
        const page = pageAt(number);
        counts.read++;
        if (!page) counts.damaged++;
        if (page?.hasText) counts.withText++;
        if (page?.isPicture) counts.pictures++;
        if (page && (page.isPicture || !page.hasText)) counts.unread++;
        held.push({ label, text: `## Page ${number}\n\n${page?.text ?? '[This page is damaged.]'}\n\n` });
        if (counts.withText > 0) yield* held.splice(0);
      }
      if (counts.damaged === pageCount) throw new Error('none of its pages can be read');
      if (counts.read === pageCount && counts.withText === 0 && counts.pictures > 0) {
        const range = pageCount > 1 ? `, and so on up to ${pageCount}` : '';
        const advice = viewer
          ? `To see it, call ${viewer} with page: 1${range}.`
          : 'Run it through text recognition (OCR).';
        throw new DocumentError('scanned', `has no text, so it is probably scanned. ${advice}`);
      }
      yield* held;
      if (counts.unread > 0)
        notes.push(`${counts.unread} of ${pageCount} pages are blank, or pictures whose text is not read.`);
      if (counts.damaged > 0) notes.push(`${counts.damaged} of ${pageCount} pages are damaged.`);
    } finally {
      pdf.close();
    }
  }
  return { format: 'PDF', sections: sections(), notes };
}

/** What the file holds besides its pages. */
function* notesOn({ pdfium, handle }: Pdf): Generator<string> {
  if (pdfium.call('FPDF_GetFormType', handle) === DYNAMIC_XFA)
    yield 'This is an XFA form, whose content only Adobe Reader shows. Print it to a new PDF there.';
  const names = Array.from({ length: pdfium.call('FPDFDoc_GetAttachmentCount', handle) }, (_, index) =>
    oneLine(pdfium.text('FPDFAttachment_GetName', [pdfium.call('FPDFDoc_GetAttachment', handle, index)])),
  );
  const more = names.length > 20 ? ` and ${names.length - 20} more` : '';
  if (names.length > 0)
    yield `Files are attached, which are not read: ${names.slice(0, 20).join(', ')}${more}.`;
}

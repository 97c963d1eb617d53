import { attachmentAt, attachmentNames } from '../pdf/attachments.ts';
import { readPage } from '../pdf/page.ts';
import { type Pdf, Pdfium } from '../pdf/pdfium.ts';
import { DocumentError, type OpenDocument, type ReadOptions, type Section } from '../section.ts';
import { oneLine, sectionOf } from './marks.ts';

export { drawPage } from '../pdf/draw.ts';

const DYNAMIC_XFA = 2;
/** What programs put there by themselves: a placeholder, or the name of the file that was printed. */
const JUNK_TITLE =
  /^\W*((untitled( \w+)?|unknown|unnamed|anonymous|none|null|no title|title|(new |blank )?document|(powerpoint )?presentation|slide|book|sheet|layout|print|scan(ned document)?|sans titre|unbenannt|sin título)[\W\d]*)?$|^microsoft \w+ - |\.[a-z][a-z\d]{1,3}$|^\w:\\|^\/|^[\w.-]*[\d_][\w.-]*$|^[\d .-]+$/i;

/** Each page under a heading of its own. */
export async function open(bytes: Buffer, { viewer, wants }: ReadOptions = {}): Promise<OpenDocument> {
  const notes: string[] = [];
  const members = (await withPdf(bytes, attachmentNames)).map((name, index) => ({
    name,
    isAttached: true,
    read: () => withPdf(bytes, (pdf) => attachmentAt(pdf, index)),
  }));

  function pageAt(pdf: Pdf, number: number) {
    try {
      const howToSee = viewer ? ` To see it, call ${viewer} with page: ${number}.` : '';
      return pdf.withPage(number, (page) => readPage(pdf, page, howToSee));
    } catch {
      return undefined;
    }
  }

  async function* sections(): AsyncGenerator<Section> {
    const pdf = (await Pdfium.load()).open(bytes);
    const { pageCount } = pdf;
    try {
      if (pdf.pdfium.call('FPDF_GetFormType', pdf.handle) === DYNAMIC_XFA)
        notes.push(
          'This is an XFA form, whose content only Adobe Reader shows. Print it to a new PDF there.',
        );
      const title = oneLine(pdf.pdfium.text('FPDF_GetMetaText', [pdf.handle, pdf.pdfium.key('Title')]));
      // Pages are held back until one has text, so that a scan is an error and not a list of empty pages.
      const held: Section[] = JUNK_TITLE.test(title) ? [] : [{ label: undefined, text: `# ${title}\n\n` }];
      const counts = { read: 0, withText: 0, pictures: 0, unread: 0, damaged: 0 };
      for (let number = 1; number <= pageCount; number++) {
        const label = `page ${number}`;
        if (wants && !wants(label)) continue;
        const page = pageAt(pdf, number);
        counts.read++;
        if (!page) counts.damaged++;
        if (page?.hasText) counts.withText++;
        if (page?.isPicture) counts.pictures++;
        if (page && (page.isPicture || !page.hasText)) counts.unread++;
        held.push({ label, text: `## Page ${number}\n\n${page?.text ?? '[This page is damaged.]'}\n\n` });
        if (counts.withText > 0) yield* held.splice(0);
      }
      if (counts.damaged === pageCount) throw new Error('none of its pages can be read');
      if (counts.read === pageCount && counts.withText === 0 && counts.pictures > 0 && members.length === 0) {
        const range = pageCount > 1 ? `, and so on up to ${pageCount}` : '';
        const advice = viewer
          ? `To see it, call ${viewer} with page: 1${range}.`
          : 'Run it through text recognition (OCR).';
        throw new DocumentError('scanned', `has no text, so it is probably scanned. ${advice}`);
      }
      yield* held;
      yield* sectionOf(
        'attachments',
        members.map(({ name }) => `[Attachment](${name})`),
      );
      if (counts.unread > 0)
        notes.push(`${counts.unread} of ${pageCount} pages are blank, or pictures whose text is not read.`);
      if (counts.damaged > 0) notes.push(`${counts.damaged} of ${pageCount} pages are damaged.`);
    } finally {
      pdf.close();
    }
  }
  return { format: 'PDF', sections: sections(), notes, members };
}

async function withPdf<Result>(bytes: Buffer, use: (pdf: Pdf) => Result): Promise<Result> {
  const pdf = (await Pdfium.load()).open(bytes);
  try {
    return use(pdf);
  } finally {
    pdf.close();
  }
}

import { getDocumentProxy } from 'unpdf';
import { DocumentError, encrypted, type OpenDocument, type Section } from '../section.ts';
import { layOut } from './pdf-layout.ts';

/** How PDF.js asks for files of its own. Text needs only the character maps. */
class BinaryDataFactory {
  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    const base64 = kind === 'cMapUrl' && (await import('./cmaps.lazy.ts')).cmaps[filename];
    if (!base64) throw new Error(`${filename} is not bundled`);
    return new Uint8Array(Buffer.from(base64, 'base64'));
  }
}

/** Each page under a heading of its own. */
export async function open(bytes: Buffer): Promise<OpenDocument> {
  const options = { verbosity: 0, BinaryDataFactory, cMapUrl: 'bundled/', useWorkerFetch: false };
  const pdf = await getDocumentProxy(new Uint8Array(bytes), options).catch((error: Error) => {
    throw error.name === 'PasswordException' ? encrypted() : error;
  });
  const notes: string[] = [];

  async function textOf(number: number): Promise<string> {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    page.cleanup();
    return layOut(items.filter((item) => 'str' in item));
  }

  async function* sections(): AsyncGenerator<Section> {
    try {
      const metadata = await pdf.getMetadata().catch(() => undefined);
      const title = (metadata?.info as { Title?: string } | undefined)?.Title?.replaceAll(/\s+/g, ' ').trim();
      // Pages are held back until one has text, so that a scan is an error and not a list of empty pages.
      const held: Section[] = title ? [{ label: undefined, text: `# ${title}\n\n` }] : [];
      const missing = { blank: 0, damaged: 0 };
      for (let number = 1; number <= pdf.numPages; number++) {
        const text = await textOf(number).catch(() => undefined);
        if (!text) missing[text === undefined ? 'damaged' : 'blank']++;
        const body = text ?? '[This page is damaged.]';
        held.push({
          label: `page ${number}`,
          text: `## Page ${number}\n\n${body || '[No text: blank, or a scan.]'}\n\n`,
        });
        if (missing.blank + missing.damaged < number) yield* held.splice(0);
      }
      if (missing.damaged === pdf.numPages) throw new Error('none of its pages can be read');
      if (held.length > 0) {
        const advice = 'Run it through text recognition (OCR), or view its pages as images.';
        throw new DocumentError('scanned', `has no text, so it is probably scanned. ${advice}`);
      }
      if (missing.blank > 0)
        notes.push(`No text could be read on ${missing.blank} of ${pdf.numPages} pages, which may be scans.`);
      if (missing.damaged > 0) notes.push(`${missing.damaged} of ${pdf.numPages} pages are damaged.`);
    } finally {
      await pdf.loadingTask.destroy();
    }
  }
  return { format: 'PDF', sections: sections(), notes };
}
export { drawPage } from '../pdf/draw.ts';

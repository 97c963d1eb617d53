import { existsSync, statSync } from 'node:fs';
import {
  DocumentError,
  type DocumentOptions,
  type OpenDocument,
  readDocument,
  type Section,
  selector,
} from '@plumbline-mcp/documents';
import type { SafePath } from '@plumbline-mcp/kit';
import { hashOf } from '../../domain/hash.ts';
import { holderOf } from '../../domain/open-file.ts';

import { load, MAX_ENTRY_CHARS, store } from './cache-files.ts';

type Entry =
  { format: string; notes: string[]; sections: Section[] } | Pick<DocumentError, 'reason' | 'message'>;

/** As `readDocument`. What is read to its end is kept, and so is the finding that it is a scan. A cache that cannot be used is only slower. */
export async function readKept(
  cache: string,
  path: string,
  bytes: Buffer,
  options: DocumentOptions,
): Promise<OpenDocument> {
  // An entry is served only for the very bytes that it was made from, and by the same build.
  const build = statSync(new URL('./bundle.cjs', import.meta.url)).ctimeMs;
  const key = `${hashOf(bytes)} ${build} ${options.viewer}\n`;
  // A torn entry does not parse.
  const known: Entry | undefined = await load(cache, path)
    .then((text) => (text.startsWith(key) ? JSON.parse(text.slice(key.length)) : undefined))
    .catch(() => undefined);
  if (known && 'reason' in known) throw new DocumentError(known.reason, known.message);
  if (known) return { ...known, sections: selector(options).filter(known.sections) };

  const document = await readDocument(bytes, { ...options, name: path });
  // A kept entry has no members, and a listing depends on the server's --deny.
  const hasFiles =
    document.format === 'zip archive' || document.members?.some(({ isAttached }) => isAttached);
  if (options.sheet || options.pages || hasFiles) return document;

  async function keep(entry: Entry): Promise<void> {
    // The file may have been deleted meanwhile.
    if (existsSync(path) || holderOf(path as SafePath))
      await store(cache, path, key + JSON.stringify(entry)).catch(() => {});
  }

  async function* keeping(): AsyncGenerator<Section> {
    const sections: Section[] = [];
    let chars = 0;
    try {
      for await (const section of document.sections) {
        chars += section.text.length;
        if (chars <= MAX_ENTRY_CHARS) sections.push(section);
        yield section;
      }
    } catch (error) {
      if (error instanceof DocumentError && error.reason === 'scanned')
        await keep({ reason: error.reason, message: error.message });
      throw error;
    }
    if (chars <= MAX_ENTRY_CHARS) await keep({ format: document.format, notes: document.notes, sections });
  }
  return { ...document, sections: keeping() };
}

import { fileURLToPath } from 'node:url';
import { defineFeature } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Dependencies, Setup } from '../../dependencies.ts';
import { readingTool } from '../../tools/define.ts';
import { READ_TEXT, readText } from '../../tools/read-text-file.ts';
import { forget, prune } from './cache-files.ts';
import { DocumentConverter } from './converter.ts';

const PRUNE_AFTER_MS = 2000;

const readDocumentOrText = readingTool(
  'read_text_file',
  {
    ...READ_TEXT,
    description: `${READ_TEXT.description} Gives PDF, Office, OpenDocument, RTF, EPUB and e-mail as Markdown, and lists a zip. A path can lead into one: a.zip/b.docx.`,
    inputSchema: READ_TEXT.inputSchema.extend({
      sheet: z.string().optional(),
      pages: z.string().optional().describe('Of a PDF or slides: 3 or 1,4-6.'),
      page: z.int().optional(),
    }),
  },
  // Models send the name that read_media_file has.
  ({ page, pages = page ? String(page) : undefined, ...args }, dependencies: Dependencies, ctx) =>
    readText({ ...args, pages }, dependencies, ctx),
);

export const documents = defineFeature({
  tools: [readDocumentOrText],
  open({ server }, { policy }: Setup) {
    const showsPages = server.tools.some(
      ({ name, inputSchema }) => name === 'read_media_file' && 'page' in inputSchema.shape,
    );
    const settings = { cache: policy.cache, viewer: showsPages ? 'read_media_file' : undefined };
    setTimeout(() => prune(policy.cache).catch(() => {}), PRUNE_AFTER_MS).unref();
    return {
      converter: new DocumentConverter({ ...settings, policy }),
      forgetCopies: (path: string) => forget(policy.cache, path),
      documentSearch: {
        module: fileURLToPath(new URL('./search-documents.lazy.cjs', import.meta.url)),
        names: /\.(eml|mht|mhtml|ipynb|rtf|doc|pdf)$/i,
        policy,
        settings,
      },
    };
  },
});

import { fileURLToPath } from 'node:url';
import { defineFeature } from '@plumbline-mcp/kit';
import { readTextFile } from '../../tools/read-text-file.ts';
import { DocumentConverter } from './converter.ts';

export const documents = defineFeature({
  tools: [
    {
      ...readTextFile,
      description: `${readTextFile.description} Gives PDF, Word, Excel, PowerPoint, OpenDocument and EPUB as Markdown, and lists a zip.`,
    },
  ],
  open: () => ({
    converter: new DocumentConverter(),
    documentSearch: fileURLToPath(new URL('./search-documents.lazy.cjs', import.meta.url)),
  }),
});

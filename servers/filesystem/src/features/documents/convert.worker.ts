import { DocumentError, readDocument } from '@plumbline-mcp/documents';
import { type SafePath, UserError } from '@plumbline-mcp/kit';
import { serveJobs } from '@plumbline-mcp/kit/worker';
import { withAdvice } from '../../domain/errors.ts';
import { readSource } from '../../domain/open-file.ts';

serveJobs(async (path: SafePath, emit) => {
  try {
    const { format, sections, notes } = await readDocument(await readSource(path));
    for await (const section of sections) emit({ format, ...section });
    return { format, notes };
  } catch (error) {
    throw error instanceof DocumentError ? new UserError(`${path} ${error.message}`) : withAdvice(error);
  }
});

import { DocumentError, fitImage, renderPage } from '@plumbline-mcp/documents';
import { UserError } from '@plumbline-mcp/kit';
import { serveJobs } from '@plumbline-mcp/kit/worker';
import { withAdvice } from '../../domain/errors.ts';
import { readSource } from '../../domain/open-file.ts';
import type { FitJob } from './read-image.ts';

serveJobs(async ({ path, bytes: member, page, maxBytes }: FitJob) => {
  try {
    const bytes = member ?? (await readSource(path));
    return await (page ? renderPage(bytes, page, maxBytes) : fitImage(bytes, maxBytes));
  } catch (error) {
    throw error instanceof DocumentError ? new UserError(`${path} ${error.message}`) : withAdvice(error);
  }
});

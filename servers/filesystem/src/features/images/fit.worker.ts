import { DocumentError, fitImage } from '@plumbline-mcp/documents';
import { type SafePath, UserError } from '@plumbline-mcp/kit';
import { serveJobs } from '@plumbline-mcp/kit/worker';
import { withAdvice } from '../../domain/errors.ts';
import { readSource } from '../../domain/open-file.ts';

serveJobs(async ({ path, maxBytes }: { path: SafePath; maxBytes: number | undefined }) => {
  try {
    return await fitImage(await readSource(path), maxBytes);
  } catch (error) {
    throw error instanceof DocumentError ? new UserError(`${path} ${error.message}`) : withAdvice(error);
  }
});

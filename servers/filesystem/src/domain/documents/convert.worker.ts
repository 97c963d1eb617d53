// The thread that converts documents and images: see converter.ts.
import { DocumentError, fitImage, readDocument } from '@plumbline-mcp/documents';
import { UserError } from '@plumbline-mcp/kit';
import { worker, workerEmit } from 'workerpool';
import { withAdvice } from '../errors.ts';
import type { ConvertJob, ConvertReply } from './converter.ts';
import { readSource } from './source.ts';

async function run(job: ConvertJob): Promise<ConvertReply> {
  try {
    const bytes = await readSource(job.path);
    if (job.kind === 'image') return { image: await fitImage(bytes, job.maxBytes) };
    const { format, sections, notes } = await readDocument(bytes);
    for await (const section of sections) workerEmit({ format, ...section });
    return { format, notes };
  } catch (cause) {
    if (cause instanceof DocumentError) return { refusal: `${job.path} ${cause.message}` };
    const error = withAdvice(cause);
    if (error instanceof UserError) return { refusal: error.message };
    throw error;
  }
}

worker({ run });

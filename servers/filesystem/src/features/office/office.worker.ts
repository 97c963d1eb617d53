import { UserError } from '@plumbline-mcp/kit';
import { serveJobs } from '@plumbline-mcp/kit/worker';
import type { Edit } from '../../domain/edit/types.ts';
import { editDocx } from './edit-docx.ts';
import { writeDocx } from './write-docx.ts';
import { writeXlsx } from './write-xlsx.ts';

export type Job = { path: string } & ({ markdown: string } | { before: Uint8Array; edits: Edit[] });

const MAX_MARKDOWN_CHARS = 10_000_000;

function requireXmlText(text: string): void {
  const control = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u.exec(text)?.[0];
  if (control)
    throw new UserError(`An Office file cannot hold the character ${JSON.stringify(control)}. Leave it out.`);
}

serveJobs((job: Job) => {
  if ('edits' in job) {
    for (const { newText } of job.edits) requireXmlText(newText);
    return editDocx(job.path, job.before, job.edits);
  }
  if (job.markdown.length > MAX_MARKDOWN_CHARS)
    throw new UserError(
      `The content is over ${MAX_MARKDOWN_CHARS / 1e6} million characters. Split it, or write a .csv or .md file.`,
    );
  requireXmlText(job.markdown);
  return /\.docx$/i.test(job.path) ? writeDocx(job.markdown) : writeXlsx(job.markdown);
});

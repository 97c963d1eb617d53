import { defineFeature, WorkerPool } from '@plumbline-mcp/kit';
import type { BinaryFormats } from '../../domain/change/workspace.ts';
import { asBuffer } from '../../domain/open-file.ts';
import { editFile } from '../../tools/edit-file.ts';
import { writeFile } from '../../tools/write-file.ts';
import type { Job } from './office.worker.ts';

export const office = defineFeature({
  tools: [
    {
      ...writeFile,
      description: `${writeFile.description} A new .docx is made from Markdown, a new .xlsx from Markdown tables.`,
    },
    { ...editFile, description: `${editFile.description} Also edits a .docx.` },
  ],
  open() {
    const pool = new WorkerPool<Job, { bytes: Uint8Array }>(new URL('./office.worker.cjs', import.meta.url), {
      maxWorkers: 2,
    });
    async function run<Result>(job: Job, signal: AbortSignal) {
      const result = await pool.run(job, { signal });
      return { ...result, bytes: asBuffer(result.bytes) } as Result;
    }
    const formats: BinaryFormats = {
      create: (path, markdown, signal) =>
        /\.(docx|xlsx)$/i.test(path) ? run({ path, markdown }, signal) : undefined,
      edit: (path, before, edits, signal) =>
        /\.do[ct][xm]$/i.test(path) && before.toString('latin1', 0, 2) === 'PK'
          ? run({ path, before, edits }, signal)
          : undefined,
    };
    return { formats };
  },
});

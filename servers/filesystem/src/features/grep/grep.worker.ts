import { serveJobs } from '@plumbline-mcp/kit/worker';
import type { Job } from './job.ts';
import { BUFFER_BYTES, searchFiles } from './search-files.ts';

const buffer = Buffer.allocUnsafe(BUFFER_BYTES);

serveJobs((job: Job) => searchFiles(job, buffer));

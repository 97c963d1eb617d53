import { UserError, uptimeMs } from '@plumbline-mcp/kit';

/** The file changed under us, so the step has to start again. */
export class FileChangedError extends Error {}

/** Another program has not finished writing the file. */
export class UnfinishedFileError extends UserError {
  readonly retryAt: number;

  constructor(path: string, waitMs: number) {
    super(`${path} looks half-written, so it is not read until it is whole and still.`);
    this.retryAt = uptimeMs() + waitMs;
  }
}

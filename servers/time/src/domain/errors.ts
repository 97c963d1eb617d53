import { UserError } from '@plumbline-mcp/kit';

/** Starts with the official server's words, which scripts match. */
export const queryError = (message: string, options?: { notFound: boolean }): UserError =>
  new UserError(`Error processing mcp-server-time query: ${message}`, options);

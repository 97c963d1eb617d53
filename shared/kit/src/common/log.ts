import type { LoggingLevel } from '@modelcontextprotocol/server';
import { withSourcePositions } from './stack.ts';

/** The protocol's log levels, least severe first. */
export const LOG_LEVELS = [
  'debug',
  'info',
  'notice',
  'warning',
  'error',
  'critical',
  'alert',
  'emergency',
] as const;

/** Writes one JSON line. Fields must never hold file contents, memories or tokens. */
export type Log = (level: LoggingLevel, message: string, fields?: Record<string, unknown>) => void;

export const reaches = (level: LoggingLevel, threshold: LoggingLevel): boolean =>
  LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(threshold);

const writeToStderr = (line: string): unknown => process.stderr.write(line);

export function createLog(server: string, threshold: LoggingLevel, write = writeToStderr): Log {
  return (level, message, fields) => {
    if (!reaches(level, threshold)) return;
    write(`${JSON.stringify({ time: new Date().toISOString(), level, server, message, ...fields })}\n`);
  };
}

/** Logs a fault with its stack, and returns the id under which the operator will find it. */
export function logFault(log: Log, error: unknown, fields?: Record<string, unknown>): string {
  const errorId = crypto.randomUUID().slice(0, 8);
  const stack = withSourcePositions((error instanceof Error && error.stack) || String(error));
  log('error', 'unexpected error', { ...fields, errorId, stack });
  return errorId;
}

/** The SDK quotes whole messages in its errors, and those may hold a user's data. */
export function logProtocolError(log: Log, error: Error): void {
  log('warning', 'protocol error', { reason: error.message.split(/[{[\n]/, 1)[0]?.slice(0, 200) });
}

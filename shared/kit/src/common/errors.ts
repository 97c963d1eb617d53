/**
 * The one error whose message reaches the model or the person at the terminal.
 * Say what went wrong, then what to try next. Any other error is logged under an id and kept private.
 * @example
 * throw new UserError(`There is no issue ${id}. list_issues shows them.`, { notFound: true });
 */
export class UserError extends Error {
  override readonly name = 'UserError';
  /** Makes a resource read fail with the protocol's "not found" code. */
  readonly notFound: boolean;
  /** The fault is another service's, not the request's, so a resource or prompt fails with "internal error". */
  readonly upstream: boolean;

  constructor(message: string, options: { notFound?: boolean; upstream?: boolean; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.notFound = options.notFound ?? false;
    this.upstream = options.upstream ?? false;
  }
}

/** A mistake on the command line: one sentence on stderr, and exit status 2. */
export class UsageError extends UserError {}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** The message of anything that was thrown. */
export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

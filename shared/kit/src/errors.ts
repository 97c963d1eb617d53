/**
 * The one error whose message reaches the model or the person at the terminal.
 * Say what went wrong, then what to try next. Any other error is logged under an id and kept private.
 */
export class UserError extends Error {
  override readonly name = 'UserError';
  /** Makes a resource read fail with the protocol's "not found" code. */
  readonly notFound: boolean;

  constructor(message: string, options: { notFound?: boolean; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.notFound = options.notFound ?? false;
  }
}

/** A mistake on the command line: one sentence on stderr, and exit status 2. */
export class UsageError extends UserError {}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Shortens a caller's own text before a message quotes it. */
export function excerpt(text: string, maxLength = 200): string {
  return text.length <= maxLength ? text : `${sliceWhole(text, maxLength)}…`;
}

/** The first `length` UTF-16 units of `text`, one fewer where that would split a character. */
export function sliceWhole(text: string, length: number): string {
  const last = text.charCodeAt(length - 1);
  return text.slice(0, Math.max(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length));
}

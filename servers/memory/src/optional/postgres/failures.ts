import { errorCode, UserError } from '@plumbline-mcp/kit';

/** What the driver threw, as opposed to what the work above it did. */
export class DriverFailure extends Error {
  readonly state: string | undefined;

  constructor(cause: unknown) {
    // Only the message is passed on: the other fields may quote rows.
    super((cause instanceof Error && cause.message) || (errorCode(cause) ?? 'no answer'));
    this.state = cause instanceof Error && 'severity' in cause ? errorCode(cause) : undefined;
  }

  /** The server said nothing, or that it is ending the connection or will not take one now. */
  get isOutage(): boolean {
    return this.state === undefined || /^(08|57P|25P0[34]|53300)/.test(this.state);
  }
}

/** Words a failure that the user or the operator can mend. `name` holds no credentials. */
export function explainFailure(error: unknown, name: string, wasCommitting = false): unknown {
  if (!(error instanceof DriverFailure)) return error;
  if (error.isOutage && wasCommitting) {
    return new UserError(
      `The connection to ${name} broke while the change was being saved, so it was saved either whole or not at all. When the database is back, look with list_changes, or repeat the call.`,
    );
  }
  const advice = error.isOutage ? 'Try again shortly.' : adviceFor(error.state ?? '');
  if (!advice) return error;
  const fault = error.isOutage ? 'is unavailable' : 'refused';
  return new UserError(`The database ${name} ${fault} (${error.message}). Nothing was changed. ${advice}`);
}

function adviceFor(state: string): string | undefined {
  if (state.startsWith('28')) return 'Check the user and the password in its URL.';
  if (state === '3D000') return 'Create the database, or correct its name in the URL.';
  if (state === '42501') return 'Make the user the owner of the database.';
  if (state === '25006') return 'Connect to the primary, not to a standby.';
  if (state === '0A000' || state === '58P01') return "Install PostgreSQL's pg_trgm extension (contrib).";
  if (state.startsWith('53')) return 'Give it more disk or memory, and try again.';
  return /^(40|55P03|57014)/.test(state) ? 'It is busy. Try again shortly.' : undefined;
}

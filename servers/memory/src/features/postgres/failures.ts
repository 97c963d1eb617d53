import { errorCode, UserError } from '@plumbline-mcp/kit';

/** Failures that come with no SQLSTATE, or from PgBouncer with 08P01, and that trying again will not cure. */
const STATES: [RegExp, string][] = [
  [/does not support SSL/, 'no TLS'],
  [/CERT|_SIGNATURE|_ISSUER|^ERR_(SSL|TLS|OSSL)|CRL|SSL required/, 'TLS'],
  [/authentication failed|no such user|password must be/, '28000'],
  [/no such database/, '3D000'],
  [/unsupported startup parameter/, 'startup parameter'],
  [/statement pooling/, 'pool mode'],
];

/** By SQLSTATE, or by one of the names above. */
const ADVICE: [RegExp, string][] = [
  [/^28/, 'Check the user and the password in its URL.'],
  [/^3D000/, 'Create the database, or correct its name in the URL.'],
  [
    /^42501/,
    'Make the user the owner of the database, or have its owner run: CREATE EXTENSION pg_trgm; CREATE SCHEMA plumbline_memory AUTHORIZATION the_user.',
  ],
  [/^42704/, 'Grant the user USAGE on the schema that holds the pg_trgm extension.'],
  [/^25006/, 'Connect to the primary. With several hosts, add target_session_attrs=read-write.'],
  [/^(0A000|58P01)/, "Install PostgreSQL's pg_trgm extension (contrib)."],
  [/^53/, 'Give it more disk or memory, and try again.'],
  [/^(40|55P03|57014)/, 'It is busy. Try again shortly.'],
  [/^no TLS/, 'Turn TLS on there, or set sslmode=prefer in its URL.'],
  [/^TLS/, "Check sslmode and the host's name in its URL, and name its authority with sslrootcert=FILE."],
  [/^startup parameter/, 'Its pooler does not pass that on. Take it out of the URL.'],
  [/^pool mode/, 'Set its pooler to transaction or session mode.'],
];

/** What the driver threw, as opposed to what the work above it did. */
export class DriverFailure extends Error {
  state: string | undefined;

  /** Sums up several tries. That a server has no TLS is beside the point if the try without it failed too. */
  static of(tries: DriverFailure[]): DriverFailure {
    const failures = tries.length > 1 ? tries.filter(({ state }) => state !== 'no TLS') : tries;
    const messages = new Set(failures.map(({ message }) => message));
    return Object.assign(new DriverFailure(new Error([...messages].join('; '))), {
      state: failures[0]?.state,
    });
  }

  constructor(cause: unknown) {
    const code = errorCode(cause);
    // Only the message is passed on: the other fields may quote rows.
    super((cause instanceof Error && cause.message) || (code ?? 'no answer'));
    const state = cause instanceof Error && 'severity' in cause ? code : undefined;
    const isVague = state === undefined || state === '08P01';
    const known = isVague ? STATES.find(([signs]) => signs.test(`${code} ${this.message}`)) : undefined;
    this.state = known?.[1] ?? state;
  }

  /** The server said nothing, or that it is ending the connection or will not take one now. */
  get isOutage(): boolean {
    return this.state === undefined || /^(08|57P|25P0[34]|53300)/.test(this.state);
  }
}

/** Words a failure that the user or the operator can mend. `name` holds no credentials. */
export function explainFailure(error: unknown, name: string, wasCommitting = false): unknown {
  if (!(error instanceof DriverFailure)) return error;
  if (wasCommitting && (error.isOutage || error.state === 'TLS')) {
    return new UserError(
      `The connection to ${name} broke while the change was being saved, so it was saved either whole or not at all. When the database is back, look with list_changes, or repeat the call.`,
    );
  }
  const advice = error.isOutage
    ? 'Try again shortly.'
    : ADVICE.find(([states]) => states.test(error.state ?? ''))?.[1];
  if (!advice) return error;
  const fault = error.isOutage ? 'is unavailable' : 'refused';
  return new UserError(`The database ${name} ${fault} (${error.message}). Nothing was changed. ${advice}`);
}

import 'pg';

declare module 'pg' {
  /** The key that the server gives at login, with which a statement can be cancelled. */
  interface Client {
    processID: number;
    secretKey: number;
  }

  interface QueryConfig {
    query_timeout?: number;
  }
}

/** Of a name or a type that a tool stores. What a file brings is taken at any length. */
export const MAX_NAME_LENGTH = 4096;
export const MAX_OBSERVATION_LENGTH = 1_000_000;
export const MAX_QUERY_LENGTH = 100_000;

/** A query's words beyond this many are ignored. */
export const MAX_QUERY_WORDS = 48;

/** For a word in more rows than this, only the newest count. */
export const MAX_WORD_MATCHES = 100_000;

/** SQLite answers synchronously, so long work yields this often to let other calls be served. */
export const SLICE_MS = 1;

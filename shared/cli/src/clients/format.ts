export type Table = Record<string, unknown>;

/** A config language. Edits touch only the text that they must, so comments and layout stay. */
export interface Format {
  /** Throws a ParseFault. */
  parse(text: string): unknown;
  /** Puts a value at a path, creating the tables that lead to it. */
  set(text: string, path: string[], value: unknown): string;
  /** Takes out what is at a path, which exists. */
  remove(text: string, path: string[]): string;
}

export class ParseFault extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (value: unknown, path: string[]): unknown =>
  path.reduce((table, key) => (isTable(table) && Object.hasOwn(table, key) ? table[key] : undefined), value);

export const nest = (path: string[], value: unknown): unknown =>
  path.reduceRight((inner, key) => ({ [key]: inner }), value);

export const lineAt = (text: string, offset: number): number =>
  text.slice(0, offset).split(/\r\n?|\n/).length;

export const lineEnding = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

export const splice = (text: string, start: number, end: number, insert: string): string =>
  text.slice(0, start) + insert + text.slice(end);

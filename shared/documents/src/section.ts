/** A piece of a document's Markdown. It ends in a line break, and the pieces in order are the whole. */
export interface Section {
  /** Where it is, such as `page 3`, `slide 2` or `sheet "Costs"`. A long sheet is many sections with one label. */
  label: string | undefined;
  text: string;
}

export interface OpenDocument {
  /** Such as `PDF` or `Word document`. */
  format: string;
  /** Converts as it is read, so a reader that stops early saves the rest. */
  sections: AsyncIterable<Section>;
  /** What a reader should know, such as pages without text. It is complete once `sections` has ended. */
  notes: string[];
  members?: Member[];
  /** Of a workbook: the values of the sheet with this name, or of the first that is not hidden. */
  valuesOf?(sheet: string | undefined): Promise<SheetValues>;
}

export interface ValueRow {
  /** From 1. */
  number: number;
  isHidden: boolean;
  /** With holes. A date is ISO text. */
  cells: (string | number | undefined)[];
}

export interface SheetValues {
  name: string;
  /** Of all the sheets. */
  names: string[];
  batches: AsyncIterable<ValueRow[]>;
}

/** A file inside a document. */
export interface Member {
  /** With slashes between its folders. */
  name: string;
  /** A file in its own right, such as an attachment, and not a picture or another part of the document. */
  isAttached: boolean;
  read(): Promise<Buffer>;
}

export interface ReadOptions {
  /** The tool that shows a page or a picture, for notices to name. */
  viewer?: string | undefined;
  /** Whether the sections with this label will be read. Converting the others can be skipped. */
  wants?: ((label: string) => boolean) | undefined;
  /** Whether an archive's listing may name this file or folder. */
  lists?: ((member: string) => boolean) | undefined;
}

/** What the reader of one format gets. */
export interface OpenOptions extends ReadOptions {
  /** The Markdown of a file that is shown as a part of this one, such as a message's HTML body. */
  inline?: (bytes: Buffer, name: string) => Promise<string>;
}

type Reason = 'encrypted' | 'scanned' | 'damaged' | 'too large' | 'unsupported';

/** Why a file cannot be read. The message follows the file's name, as in "a.pdf is damaged…", and says what to try. */
export class DocumentError extends Error {
  override readonly name = 'DocumentError';
  readonly reason: Reason;

  constructor(reason: Reason, message: string) {
    super(message);
    this.reason = reason;
  }
}

export const encrypted = (): DocumentError =>
  new DocumentError('encrypted', 'is encrypted, or protected by a password. Ask for a copy without one.');

/** Passes our own errors on. Any other comes from a library that could not make sense of the file. */
export function asDocumentError(error: unknown): DocumentError {
  // By name, because each lazy file is bundled with its own copy of the class.
  if (error instanceof Error && error.name === 'DocumentError')
    return new DocumentError((error as DocumentError).reason, error.message);
  const detail = String(error instanceof Error ? error.message : error)
    .split('\n', 1)[0]
    ?.slice(0, 120);
  return new DocumentError(
    'damaged',
    `is damaged or incomplete (${detail}). Look for another copy, or save it anew.`,
  );
}

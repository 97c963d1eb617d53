// What a feature supplies so that documents, and the files inside them, are read like text files.
import { errorCode, type SafePath } from '@plumbline-mcp/kit';
import { holderOf, type OpenFile, withFile } from '../open-file.ts';

/** What a reader is told about the Markdown that it got. */
export interface Converted {
  /** A sentence that says what the text was made from. */
  origin: string;
  /** False while the rest is still being converted. */
  isComplete: boolean;
  notes: string[];
  /** The page, slide or sheet that a line is in. */
  labelAt(line: number): string | undefined;
}

/** Where a read starts. It needs the whole if it counts from the end. */
export type Start = { line: number } | { byte: number } | undefined;

/** A part of a document. */
export interface Selection {
  sheet?: string | undefined;
  pages?: string | undefined;
}

export interface Converter {
  /** The text so far, once it has more than `length` characters after `start`. Undefined if the file is to be read as it is. */
  read(
    file: OpenFile,
    sample: Buffer,
    wanted: { start: Start; length: number; selection: Selection },
    signal: AbortSignal,
  ): Promise<({ bytes: Buffer } & Converted) | undefined> | undefined;
  /** The bytes at a path that leads through an archive, a message or a document. */
  extract(path: SafePath, signal: AbortSignal): Promise<Buffer>;
}

/** As `withFile`, but with a converter `path` may also lead through a file. */
export function withFileOrMember<Result>(
  path: SafePath,
  {
    converter,
    signal,
    isLocal,
  }: { converter: Converter | undefined; signal: AbortSignal; isLocal?: boolean | undefined },
  use: (file: OpenFile) => Result | Promise<Result>,
): Promise<Result> {
  return withFile(path, use, isLocal).catch((error) => {
    const inside = /^ENO(ENT|TDIR)$/.test(errorCode(error) ?? '') && holderOf(path);
    if (!inside || !converter) throw error;
    return withFile(inside.holder, async (holder) => {
      const bytes = await converter.extract(path, signal);
      const read = async (position: number, length: number) => bytes.subarray(position, position + length);
      return use({ ...holder, path, size: bytes.length, read });
    });
  });
}

import { type Budget, decodeCursor, encodeCursor, type Pace, type SafePath } from '@plumbline-mcp/kit';
import * as z from 'zod';
import type { Converter } from './converter.ts';
import { continueNotice, nextArguments, withNotices } from './notices.ts';
import { type Position, readWindow } from './read-window.ts';

export const cursorAt = (path: SafePath, next: Position | undefined): string | undefined =>
  next && encodeCursor(path, [next.byte, next.line]);

export function positionAt(path: SafePath, cursor: string | undefined): Position | undefined {
  const key = cursor
    ? decodeCursor(path, cursor, z.tuple([z.int().min(0), z.int().min(1).nullable()]))
    : undefined;
  return key && { byte: key[0], line: key[1] };
}

/** The start of a file, for anything but read_text_file, which a notice then names as the way on. */
export function readExcerpt(
  converter: Converter | undefined,
  path: SafePath,
  budget: Budget,
  pace: Pace,
): Promise<string> {
  return readWindow(path, { from: { line: 1 }, budget, converter }, pace, (window) => {
    const next = nextArguments(window, cursorAt(path, window.next));
    return withNotices(
      window.text,
      window,
      window.isWhole ? undefined : continueNotice(window, next, { path }),
    );
  });
}

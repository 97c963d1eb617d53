import type { Budget } from '@plumbline-mcp/kit';
import type { Entry } from '../walk/folder.ts';
import { quoteIfMultiline } from '../walk/listing.ts';
import type { FileMatches, JobResult, Query } from './job.ts';

/** Where a search goes on: after this line of this file, or after the whole file if the line is 0. */
export interface GrepPosition {
  relative: string;
  line: number;
}

/** The matches that one page could hold, written as grep writes them. */
export class GrepPage {
  readonly rows: { text: string; bookmark: GrepPosition }[] = [];
  /** Set once the page is full. */
  next: GrepPosition | undefined;
  searched = 0;
  unreadable = 0;
  /** The relative paths of the files that were skipped as binary. */
  readonly binary: string[] = [];
  readonly #query: Query;
  readonly #budget: Budget;
  #used = 0;
  #shownUpTo: GrepPosition | undefined;

  constructor(query: Query, budget: Budget, from: GrepPosition | undefined) {
    this.#query = query;
    this.#budget = budget;
    this.#shownUpTo = from;
  }

  add(files: Entry[], result: JobResult): void {
    this.searched += files.length;
    this.unreadable += result.unreadable;
    for (const index of result.binary) this.binary.push((files[index] as Entry).relative);
    for (const matches of result.files) {
      if (!this.#addFile(files[matches.index] as Entry, matches)) break;
    }
    if (result.isFull) this.next ??= this.#shownUpTo;
  }

  #addFile({ path, relative }: Entry, { count, lines }: FileMatches): boolean {
    const name = quoteIfMultiline(path);
    const { mode, context } = this.#query;
    if (mode !== 'lines')
      return this.#addRow(mode === 'count' ? `${name}:${count}` : name, { relative, line: 0 });
    return lines.every(({ number, text, isMatch }) => {
      const previous = this.#shownUpTo;
      const isApart = previous && (previous.relative !== relative || previous.line !== number - 1);
      const mark = isMatch ? ':' : '-';
      const row = `${context > 0 && isApart ? '--\n' : ''}${name}${mark}${number}${mark}${text}`;
      return this.#addRow(row, { relative, line: number });
    });
  }

  #addRow(row: string, place: GrepPosition): boolean {
    this.#used += this.#budget.sizeOf(`${row}\n`);
    if (this.#used > this.#budget.limit && this.rows.length > 0) {
      this.next = this.#shownUpTo;
      return false;
    }
    this.rows.push({ text: row, bookmark: place });
    this.#shownUpTo = place;
    return true;
  }
}

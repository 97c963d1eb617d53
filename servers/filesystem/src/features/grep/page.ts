import type { Budget, SafePath } from '@plumbline-mcp/kit';
import type { Entry } from '../../domain/walk/folder.ts';
import { quoteIfMultiline } from '../../domain/walk/listing.ts';
import type { FileMatches, JobResult, Query } from './job.ts';

/** Where a search goes on: after this line of this file or of this member of it, or after all of that if the line is 0. */
export interface GrepPosition {
  relative: string;
  member?: string | undefined;
  line: number;
}

const withMember = (path: string, member: string | undefined): string =>
  member ? `${path}/${member}` : path;

/** The matches that one page could hold, written as grep writes them. */
export class GrepPage {
  readonly rows: { text: string; path: SafePath; bookmark: GrepPosition }[] = [];
  /** Set once the page is full. */
  next: GrepPosition | undefined;
  searched = 0;
  /** The relative paths of the files that cannot be opened, and of those that were skipped as binary. */
  readonly unreadable: string[] = [];
  readonly binary: string[] = [];
  readonly keys: string[] = [];
  /** The relative paths of the documents that were not searched whole, by reason. */
  readonly unsearched = new Map<string, string[]>();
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
    for (const kind of ['unreadable', 'binary', 'keys'] as const)
      for (const index of result[kind]) this[kind].push((files[index] as Entry).relative);
    for (const { index, member, reason } of result.unsearched) {
      const names = this.unsearched.get(reason) ?? [];
      this.unsearched.set(reason, names);
      names.push(withMember((files[index] as Entry).relative, member));
    }
    for (const matches of result.files) {
      if (!this.#addFile(files[matches.index] as Entry, matches)) break;
    }
    if (result.isFull) this.next ??= this.#shownUpTo;
    const last = files[result.stoppedAfter?.index ?? -1];
    if (last) this.next ??= { relative: last.relative, member: result.stoppedAfter?.member, line: 0 };
  }

  #addFile({ path: file, relative }: Entry, { member, count, lines }: FileMatches): boolean {
    const path = withMember(file, member) as SafePath;
    const { mode, context, compact } = this.#query;
    const name = quoteIfMultiline(compact ? withMember(relative, member) : path);
    if (mode !== 'lines')
      return this.#addRow(mode === 'count' ? `${name}:${count}` : name, path, { relative, member, line: 0 });
    return lines.every(({ number, text, isMatch, label }) => {
      const previous = this.#shownUpTo;
      const isApart =
        previous &&
        (previous.relative !== relative || previous.member !== member || previous.line !== number - 1);
      const mark = isMatch ? ':' : '-';
      const gap = context > 0 && isApart ? '--\n' : '';
      const isNamed = this.rows.at(-1)?.path === path;
      const heading = `${this.rows.length > 0 ? '\n' : ''}${name}\n`;
      const start = compact ? (isNamed ? gap : heading) : `${gap}${name}${mark}`;
      return this.#addRow(`${start}${number}${mark}${label ? `[${label}] ` : ''}${text}`, path, {
        relative,
        member,
        line: number,
      });
    });
  }

  #addRow(row: string, path: SafePath, place: GrepPosition): boolean {
    this.#used += this.#budget.sizeOf(`${row}\n`);
    if (this.rows.length === this.#query.limit || (this.#used > this.#budget.limit && this.rows.length > 0)) {
      this.next = this.#shownUpTo;
      return false;
    }
    this.rows.push({ text: row, path, bookmark: place });
    this.#shownUpTo = place;
    return true;
  }
}

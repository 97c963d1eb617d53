import { sliceWhole } from '@plumbline-mcp/kit';
import { countOf } from '../../domain/text/line-breaks.ts';
import { compilePattern, type Job, type Line, type Query } from './job.ts';

const MAX_LINE_CHARS = 300;

/** What could match across lines or look past a line's end, and so means something else in a whole text. */
const NOT_LINE_BOUND = /\[\^|\\[sWDnrxuPpc0-9]|\(\?<?[=!]/;

export class Pattern {
  readonly inLine: RegExp;
  /** Rules out a whole text at once, where that is sound. */
  readonly inText: RegExp | undefined;

  constructor(query: Query) {
    this.inLine = compilePattern(query);
    this.inText = query.regex && NOT_LINE_BOUND.test(query.pattern) ? undefined : compilePattern(query, 'm');
  }
}

/** Collects the matching lines of one file, with their context, from the pieces of text that it is fed. */
export class LineScanner {
  readonly lines: Line[] = [];
  count = 0;
  chars = 0;
  readonly #pattern: Pattern;
  readonly #job: Job;
  #number = 1;
  #lastMatch = Number.NEGATIVE_INFINITY;
  #before: Line[] = [];
  /** Where in each line a match is, if they were found in the text as a whole. */
  #found: Map<number, number> | undefined;

  constructor(pattern: Pattern, job: Job) {
    this.#pattern = pattern;
    this.#job = job;
  }

  get isDone(): boolean {
    return this.chars > this.#job.maxChars || (this.#job.query.mode === 'files' && this.count > 0);
  }

  /** `text` ends after a line break, at the end of the file, or inside a line that is too long to hold. */
  feed(text: string, lineBreak: string): void {
    const isWithout = this.#found ? this.#found.size === 0 : this.#pattern.inText?.test(text) === false;
    if (this.#job.query.context === 0 && isWithout) {
      this.#number += countOf(lineBreak, text);
      return;
    }
    for (let start = 0; start < text.length && !this.isDone; ) {
      const found = text.indexOf(lineBreak, start);
      const end = found < 0 ? text.length : found;
      this.#take(text.slice(start, text[end - 1] === '\r' ? end - 1 : end), found >= 0);
      if (found >= 0) this.#number++;
      start = end + 1;
    }
  }

  /** For a whole document. Each line that has a part of the phrase is a match. */
  feedPhrase(text: string, phrase: RegExp): void {
    this.#found = new Map();
    let [number, start, end] = [1, 0, text.indexOf('\n')];
    for (const { index, 0: match } of text.matchAll(phrase)) {
      for (; end >= 0 && end < index; number++) [start, end] = [end + 1, text.indexOf('\n', end + 1)];
      for (const [step, line] of match.split('\n').entries()) {
        if (line && !this.#found.has(number + step))
          this.#found.set(number + step, step === 0 ? index - start : 0);
      }
    }
    this.feed(text, '\n');
  }

  #take(text: string, isLineEnd: boolean): void {
    const number = this.#number;
    if (number === this.#lastMatch) return;
    const { context, mode } = this.#job.query;
    const at = this.#found ? (this.#found.get(number) ?? -1) : text.search(this.#pattern.inLine);
    if (at >= 0) {
      this.count++;
      this.#lastMatch = number;
      if (mode !== 'lines') return;
      for (const line of this.#before.splice(0)) this.#show(line, 0);
      this.#show({ number, text, isMatch: true }, at);
    } else if (number - this.#lastMatch <= context) {
      this.#show({ number, text, isMatch: false }, 0);
    } else if (context > 0 && isLineEnd && this.#before.push({ number, text, isMatch: false }) > context) {
      this.#before.shift();
    }
  }

  #show(line: Line, matchAt: number): void {
    if (line.number <= this.#job.afterLine) return;
    // A later piece of a very long line may hold the match that its first piece lacked.
    if (this.lines.at(-1)?.number === line.number) this.lines.pop();
    const text = clip(line.text, matchAt);
    this.lines.push({ ...line, text });
    this.chars += text.length + 8;
  }
}

/** A minified file is one line of megabytes. Only the part around the match is worth showing. */
function clip(line: string, matchAt: number): string {
  if (line.length <= MAX_LINE_CHARS) return line;
  const start = sliceWhole(line, Math.max(0, matchAt - MAX_LINE_CHARS / 3)).length;
  const part = sliceWhole(line.slice(start), MAX_LINE_CHARS);
  return `${start > 0 ? '…' : ''}${part}${start + part.length < line.length ? '…' : ''}`;
}

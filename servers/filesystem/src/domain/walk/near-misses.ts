import { createMatcher, globFrom, type Matcher } from './globs.ts';
import { someOf } from './skipped.ts';

/** Matches a glob, and notes what a slightly different one would have matched. */
export class GlobSearch {
  readonly #exact: Matcher;
  readonly #anyCase: Matcher;
  readonly #wide: Matcher;
  readonly #widePattern: string;
  readonly #otherCase: string[] = [];
  readonly #nearby: string[] = [];
  readonly #isNegated: boolean;
  #hasMatched = false;

  constructor(pattern: string, root: string, ignoreCase: boolean) {
    const bare = globFrom(root, pattern).replace(/^\.?\//, '');
    // A path may start deeper down, and a name may be only part of one.
    this.#widePattern = bare.includes('/')
      ? `**/${bare.replace(/^\*\*\//, '')}`
      : `*${bare.replace(/^\*+|\*+$/g, '')}*`;
    this.#isNegated = /[!^]/.test(pattern);
    this.#exact = createMatcher([pattern], root, ignoreCase);
    this.#anyCase = createMatcher([pattern], root, true);
    this.#wide = createMatcher([this.#widePattern], root, true);
  }

  get hasMatched(): boolean {
    return this.#hasMatched;
  }

  readonly matches: Matcher = (entry) => {
    // Most entries match in no letter case, and then need no further test.
    const isCandidate = this.#isNegated || this.#anyCase(entry);
    if (isCandidate && this.#exact(entry)) {
      this.#hasMatched = true;
      return true;
    }
    if (this.#isNegated) return false;
    if (isCandidate) this.#otherCase.push(entry.relative);
    else if (!this.#hasMatched && this.#wide(entry)) this.#nearby.push(entry.relative);
    return false;
  };

  /** `caseAdvice` says how this tool matches the other letter case. */
  hints(caseAdvice: string): string[] {
    const hints: string[] = [];
    if (this.#otherCase.length > 0) {
      hints.push(`The glob misses ${someOf(this.#otherCase, 'name')} only by letter case: ${caseAdvice}.`);
    }
    if (!this.#hasMatched && this.#nearby.length > 0) {
      hints.push(
        `The glob ${this.#widePattern} would match ${someOf(this.#nearby, 'name')}, in any letter case.`,
      );
    }
    return hints;
  }
}

import { someOf } from '../../domain/walk/skipped.ts';
import type { Query } from './job.ts';
import type { GrepPage } from './page.ts';

/** Syntax that works in grep or ripgrep, and silently means something else here. */
const REGEX_TRAPS: [RegExp, string][] = [
  [
    /(?<!\\)(\\\\)*\\[nr]/,
    'The pattern is matched within single lines, so \\n never matches: search for one line, with context.',
  ],
  [/\[:\^?[a-z]+:\]/, 'JavaScript has no POSIX classes such as [[:alpha:]]: use \\p{L}, \\d or \\s.'],
  [
    /(?<!\\)\\[bBwW]/,
    '\\b and \\w know only ASCII letters: for other scripts use \\p{L}, and (?<!\\p{L})word(?!\\p{L}) for a whole word.',
  ],
  [/(?<!\\)\\[AzZhQ<>]/, 'JavaScript has no \\A, \\z, \\h, \\Q, \\< or \\>: use ^, $, [ \\t] and \\b.'],
  [/(?<!\\)\\\|/, '\\| matches a bar itself: write a|b for either one.'],
];

/** Why a pattern may have found nothing. */
export function patternHints({ pattern, regex }: Query): string[] {
  if (regex) return REGEX_TRAPS.filter(([trap]) => trap.test(pattern)).map(([, hint]) => hint);
  const looksLikeRegex = /\.[*+]|\\[bdnsw.(]|\w\|\w|^\^|\$$|\[\S+-\S+\]/.test(pattern);
  return looksLikeRegex
    ? ['The pattern was taken literally: pass regex: true if it is a regular expression.']
    : [];
}

/** Documents are named even beside matches, since they may hold more. */
export function skippedHints({ binary, unsearched }: GrepPage, isEmpty: boolean): string[] {
  const hints = [...unsearched].map(
    ([reason, paths]) =>
      `Could not search all of ${someOf(paths, 'document')}: ${reason}. read_text_file says more.`,
  );
  if (isEmpty && binary.length > 0)
    hints.push(`Skipped ${someOf(binary, 'binary file')}: pass encoding: "utf-8" to search them as text.`);
  return hints;
}

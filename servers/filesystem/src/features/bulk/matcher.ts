import { UserError } from '@plumbline-mcp/kit';
import { MAX_EDITED_BYTES } from '../../domain/edit/match.ts';
import type { Replacement } from '../../domain/edit/types.ts';
import { compilePattern } from '../grep/job.ts';

export interface Substitution {
  pattern: string;
  replacement: string;
  regex: boolean;
  wholeWord: boolean;
  ignoreCase: boolean;
}

const WORD = '[\\p{L}\\p{M}\\p{N}_]';

/** A literal pattern may have several lines. A regular expression is matched within each line, as grep_files does. */
export const linesOf = ({ pattern, regex }: Substitution): string[] =>
  regex ? [pattern] : pattern.split(/\r?\n/);

/** Gives a function that finds the replacements in a text with LF line ends. */
export function compileSubstitution(substitution: Substitution): (text: string) => Replacement[] {
  const { regex, wholeWord, ignoreCase } = substitution;
  const replacement = substitution.replacement.replaceAll('\r\n', '\n');
  const source = linesOf(substitution)
    .map((pattern) => `(?:${compilePattern({ pattern, regex, ignoreCase }).source})`)
    .join('\\n');
  const query = { pattern: wholeWord ? `(?<!${WORD})${source}(?!${WORD})` : source, regex: true, ignoreCase };
  const [everywhere, here] = [compilePattern(query, 'g'), compilePattern(query, 'y')];

  /** Leaves $1 and its like to the language, which expands them only as part of replacing. */
  function expand(line: string, start: number, end: number): string {
    here.lastIndex = start;
    const replaced = line.replace(here, replacement);
    return replaced.slice(start, replaced.length - (line.length - end));
  }
  const isExpanded = regex && replacement.includes('$');

  return (whole) => {
    const found: Replacement[] = [];
    let offset = 0;
    let size = whole.length;
    for (const part of regex ? whole.replace(/\n$/, '').split('\n') : [whole]) {
      for (const { 0: match, index } of part.matchAll(everywhere)) {
        const end = index + match.length;
        const text = isExpanded ? expand(part, index, end) : replacement;
        size += text.length - match.length;
        if (size > MAX_EDITED_BYTES) throw new UserError('It would grow past the limit of 64 MB.');
        found.push({ start: offset + index, end: offset + end, text });
      }
      offset += part.length + 1;
    }
    return found;
  };
}

import { normalizeLine } from '../text/unicode.ts';
import type { Edit, Match } from './types.ts';

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
const trailingOf = (line: string): string => line.slice(line.trimEnd().length);
const isBlank = (line: string): boolean => line.trim() === '';

/** Whole lines that look like `oldText` but for the white space at their ends. `newText` takes on their indentation. */
export function* looseMatches(text: string, { oldText, newText, replaceAll }: Edit): Generator<Match> {
  // A final line break in oldText stands for the end of its last line, not for an empty line after it.
  const takesLineBreak = oldText.endsWith('\n');
  const oldLines = (takesLineBreak ? oldText.slice(0, -1) : oldText).split('\n');
  if (oldLines.every(isBlank)) return;

  const lines = text.split('\n');
  const trimmed = `\n${lines.map(normalizeLine).join('\n')}\n`;
  const needle = `\n${oldLines.map(normalizeLine).join('\n')}\n`;
  const cursor = { line: 0, inText: 0, inTrimmed: 0 };
  for (let at = trimmed.indexOf(needle), count = 1; at >= 0; count++) {
    for (; cursor.inTrimmed < at; cursor.line++) {
      cursor.inText += (lines[cursor.line]?.length ?? 0) + 1;
      cursor.inTrimmed = trimmed.indexOf('\n', cursor.inTrimmed + 1);
    }
    const matched = lines.slice(cursor.line, cursor.line + oldLines.length);
    const end = cursor.inText + matched.join('\n').length;
    const hasLineBreak = takesLineBreak && end < text.length;
    const replacement = takesLineBreak && !hasLineBreak ? newText.replace(/\n$/, '') : newText;
    yield {
      start: cursor.inText,
      end: end + Number(hasLineBreak),
      newText: () => reindent(replacement, oldLines, matched),
    };
    at = trimmed.indexOf(needle, at + (replaceAll || count > 1 ? needle.length - 1 : 1));
  }
}

/** How one line was indented in the edit, and how it is in the file. */
interface Pair {
  given: string;
  actual: string;
}

function reindent(newText: string, oldLines: string[], matched: string[]): string {
  const pairs = oldLines.flatMap((line, index) =>
    isBlank(line) ? [] : [{ given: indentOf(line), actual: indentOf(matched[index] ?? '') }],
  );
  const newLines = newText.split('\n');
  const newIndents = newLines.filter((line) => !isBlank(line)).map(indentOf);
  const translate = indentTranslator(pairs, newIndents);
  const unchanged = new Map(oldLines.map((line, index) => [line, index]));
  const translated = newLines.map((line, index) => {
    // A line that the edit merely repeats stays exactly as the file has it.
    const same = oldLines[index] === line ? index : unchanged.get(line);
    if (isBlank(line)) return oldLines[index] === line && index < newLines.length - 1 ? matched[index] : line;
    if (same !== undefined) return matched[same];
    const given = indentOf(line);
    const counterpart = oldLines[index];
    const hasCounterpart =
      counterpart !== undefined && !isBlank(counterpart) && indentOf(counterpart) === given;
    if (!hasCounterpart) return translate(given) + line.slice(given.length);
    // Trailing space that the edit knew nothing of, such as a Markdown line break, stays too.
    const actual = matched[index] ?? '';
    const trailing = trailingOf(counterpart) + trailingOf(line) === '' ? trailingOf(actual) : '';
    return indentOf(actual) + line.slice(given.length) + trailing;
  });
  return translated.join('\n');
}

/** Maps an indentation in the edit to the file's, by whole levels from the nearest one that both have. */
function indentTranslator(pairs: Pair[], newIndents: string[]): (given: string) => string {
  const known = new Map(pairs.map(({ given, actual }) => [given, actual]));
  const givenStep = stepOf([...known.keys(), ...newIndents]);
  const actuals = pairs.map(({ actual }) => actual);
  const usesTabs = actuals.some((actual) => actual.includes('\t'));
  const sameStyle = (step: string) => (step === '\t' && actuals.some(Boolean) ? '    ' : step);
  const actualStep = usesTabs ? '\t' : (stepOf(actuals) ?? sameStyle(givenStep ?? '    '));
  const byWidth = [...known].sort(([a], [b]) => a.length - b.length);

  return (given) => {
    const [from, to] = byWidth.findLast(([indent]) => indent.length <= given.length) ??
      byWidth[0] ?? ['', ''];
    const difference = given.length - from.length;
    const stepWidth = givenStep?.length ?? 4;
    const levels = Math.trunc(difference / stepWidth);
    if (difference < 0) return to.slice(0, Math.max(0, to.length + levels * actualStep.length));
    return to + actualStep.repeat(levels) + ' '.repeat(difference % stepWidth);
  };
}

/** One level of indentation: the least that two of these differ by. A single space is alignment, not a level. */
function stepOf(indents: string[]): string | undefined {
  if (indents.some((indent) => indent.includes('\t'))) return '\t';
  const widths = [...new Set(indents.map((indent) => indent.length))].sort((a, b) => a - b);
  const gaps = widths.slice(1).map((width, index) => width - (widths[index] ?? 0));
  const levels = gaps.filter((gap) => gap > 1);
  return levels.length > 0 ? ' '.repeat(Math.min(...levels)) : undefined;
}

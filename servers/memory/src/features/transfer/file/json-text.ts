import { orUndefined } from '@plumbline-mcp/kit';

const STRING_OR_PUNCTUATION = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],]/g;

export interface Parsed {
  value: unknown;
  source: string;
}

/**
 * The JSON values in a text, or undefined if any part of it is not one. There may be several: the official
 * file has no final newline, so appending to it puts two records on a line.
 */
export function valuesIn(text: string): Parsed[] | undefined {
  const whole = parse(text);
  if (whole) return [whole];
  const values = splitAtTopLevel(text).map(parse);
  return values.length > 0 && values.every((value) => value !== undefined) ? values : undefined;
}

const parse = (source: string): Parsed | undefined =>
  orUndefined(() => ({ value: JSON.parse(source), source }));

/** The line of the first fault in a JSON document, which JSON.parse does not always tell. */
export async function faultyLine(text: string): Promise<number | undefined> {
  const { printParseErrorCode, visit } = await import('jsonc-parser');
  const lines: (number | undefined)[] = [];
  visit(
    text,
    {
      // More after a whole value is no fault here, but the parser reads no further.
      onError: (code, _offset, _length, line) =>
        lines.push(printParseErrorCode(code) === 'EndOfFileExpected' ? undefined : line + 1),
    },
    { disallowComments: true },
  );
  return lines[0];
}

/** An object's members other than `known`, as they were written, so that a long number keeps its digits. */
export function otherMembers(source: string, known: string[]): string {
  const members = splitAtTopLevel(source.trim().slice(1, -1)).filter(
    (member) => !known.includes(Object.keys(JSON.parse(`{${member}}`))[0] ?? ''),
  );
  return `{${members.join(',').replaceAll(/[\r\n]\s*/g, '')}}`;
}

/** Cuts at each outermost comma, and after each outermost object or array. */
function splitAtTopLevel(text: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(STRING_OR_PUNCTUATION)) {
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    if (depth !== 0 || token.startsWith('"')) continue;
    parts.push(text.slice(start, token === ',' ? index : index + 1));
    start = index + 1;
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter(Boolean);
}

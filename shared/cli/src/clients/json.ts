import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';
import { type Format, lineAt, lineEnding, nest, ParseFault, splice } from './format.ts';

const HINTS: Record<string, string> = {
  InvalidEscapeCharacter: 'a backslash must be doubled, as in "C:\\\\Users"',
  InvalidUnicode: 'a backslash must be doubled, as in "C:\\\\users"',
  InvalidSymbol: 'names and text need straight double quotes',
  CommaExpected: 'a comma is missing before this',
};

export const json = (dialect: { allowTrailingComma: boolean }): Format => ({
  parse(text) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, { ...dialect, allowEmptyContent: true });
    if (errors[0]) throw new ParseFault(...explain(text, errors[0]));
    return value === undefined ? {} : value;
  },
  set,
  remove,
});

export const hasComments = (text: string): boolean => stripComments(text, ' ') !== text;

function explain(text: string, { error, offset }: ParseError): [line: number, message: string] {
  const before = stripComments(text, ' ').slice(0, offset).trimEnd();
  if (before.endsWith(',') && /[}\]]/.test(text[offset] ?? '')) {
    return [lineAt(text, before.length), 'a comma follows the last item'];
  }
  const code = printParseErrorCode(error);
  return [lineAt(text, offset), HINTS[code] ?? code.replaceAll(/\B[A-Z]/g, ' $&').toLowerCase()];
}

function set(text: string, path: string[], value: unknown): string {
  const newline = lineEnding(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const render = (inner: unknown, indent: string): string =>
    JSON.stringify(inner, null, step).replaceAll('\n', newline + indent);
  const root = parseTree(text);
  if (!root) return `${text.trim() && text.trimEnd() + newline}${render(nest(path, value), '')}${newline}`;

  const { node, missing } = descend(root, path);
  const indent =
    /^[ \t]*/.exec(
      text
        .slice(0, node.offset)
        .split(/[\r\n]/)
        .at(-1) ?? '',
    )?.[0] ?? '';
  const end = node.offset + node.length;
  const [key, ...deeper] = missing;
  if (key === undefined || node.type !== 'object') {
    return splice(text, node.offset, end, render(nest(missing, value), indent));
  }

  // The new member goes after any comment on the last one, and the comma before it.
  const member = `${JSON.stringify(key)}: ${render(nest(deeper, value), indent + step)}`;
  const contentEnd = text.slice(0, end - 1).trimEnd().length;
  const added = splice(text, contentEnd, end - 1, `${newline}${indent}${step}${member}${newline}${indent}`);
  const last = node.children?.at(-1);
  if (!last) return added;
  const lastEnd = last.offset + last.length;
  return stripComments(text.slice(lastEnd, end)).includes(',') ? added : splice(added, lastEnd, lastEnd, ',');
}

/** The deepest node on the path that exists. */
function descend(node: Node, path: string[]): { node: Node; missing: string[] } {
  const child = path.length > 0 ? findNodeAtLocation(node, path.slice(0, 1)) : undefined;
  return child ? descend(child, path.slice(1)) : { node, missing: path };
}

function remove(text: string, path: string[]): string {
  const member = findNodeAtLocation(parseTree(text) as Node, path)?.parent as Node;
  const [start, end] = [member.offset, member.offset + member.length];
  const previous = member.parent?.children?.findLast(({ offset }) => offset < start);
  const after = commaAt(text, end);
  const before =
    after === undefined && previous ? commaAt(text, previous.offset + previous.length) : undefined;
  const rest = after === undefined ? text : splice(text, after, after + 1, '');
  // A line that the member had to itself goes too.
  const lineStart = /^[ \t]*[\r\n]/.test(rest.slice(end)) ? text.slice(0, start).search(/\r?\n[ \t]*$/) : -1;
  const without = splice(rest, lineStart < 0 ? start : lineStart, end, '');
  return before === undefined ? without : splice(without, before, before + 1, '');
}

/** Where the next token is, if it is a comma. */
function commaAt(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { type Format, isTable, lineAt, lineEnding, ParseFault, splice } from './format.ts';

/** A `key = value`, with its full path and that of the table in which it is written. */
interface Pair {
  node: AST.TOMLKeyValue;
  path: string[];
  table: string[];
}

export const toml: Format = {
  parse(text) {
    try {
      return getStaticTOMLValue(parseTOML(text));
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      // The parser notices what a line lacks only on a later one.
      const isLack = /^(Unspecified|Unterminated)/.test(error.message);
      const line = isLack ? lineAt(text, text.slice(0, error.index).trimEnd().length) : error.lineNumber;
      throw new ParseFault(line, error.message);
    }
  },

  set(text, path, value) {
    const newline = lineEnding(text);
    const { body } = parseTOML(text).body[0];
    const pairs = pairsOf(body);
    const assignment = (table: string[]): string => `${dotted(path.slice(table.length))} = ${inline(value)}`;

    const holder = pairs.findLast((pair) => startsWith(path, pair.path));
    if (holder?.path.length === path.length) return splice(text, ...holder.node.value.range, inline(value));
    if (holder?.node.value.type === 'TOMLInlineTable') {
      const { range, body: members } = holder.node.value;
      return splice(text, range[0] + 1, range[0] + 1, ` ${assignment(holder.path)}${members[0] ? ',' : ' '}`);
    }

    // A table cannot be opened twice, so a further key of one that exists goes beside its others.
    const parent = path.slice(0, -1);
    const sibling = pairs.findLast((pair) => startsWith(pair.path, parent) && startsWith(parent, pair.table));
    const header = body.find(
      (node) => node.type === 'TOMLTable' && dotted(node.resolvedKey.map(String)) === dotted(parent),
    );
    const anchor = sibling?.node ?? header;
    if (anchor && !isTable(value)) {
      const lineEnd = anchor.range[1] + text.slice(anchor.range[1]).search(/[\r\n]|$/);
      return splice(text, lineEnd, lineEnd, newline + assignment(sibling?.table ?? parent));
    }
    const lines = isTable(value)
      ? [`[${dotted(path)}]`, ...assignments(value)]
      : [`[${dotted(parent)}]`, assignment(parent)];
    return `${text.trim() && text.trimEnd() + newline + newline}${lines.join(newline)}${newline}`;
  },

  remove(text, path) {
    const { body } = parseTOML(text).body[0];
    const node =
      body.find((each) => each.type === 'TOMLTable' && startsWith(each.resolvedKey.map(String), path)) ??
      pairsOf(body).find((pair) => startsWith(pair.path, path))?.node;
    if (!node) return text;
    const [start, end] = node.range;
    const after = /^[ \t]*(,|(\r?\n){1,2})?/.exec(text.slice(end))?.[0].length ?? 0;
    // The last member of an inline table takes the comma before it.
    const comma = text[end + after] === '}' ? text.slice(0, start).search(/,\s*$/) : -1;
    return this.remove(splice(text, comma < 0 ? start : comma, end + after, ''), path);
  },
};

const pairsOf = (body: (AST.TOMLTable | AST.TOMLKeyValue)[]): Pair[] =>
  body.flatMap((node) =>
    node.type === 'TOMLTable' ? pairsIn(node.body, node.resolvedKey.map(String)) : pairsIn([node], []),
  );

function pairsIn(nodes: AST.TOMLKeyValue[], table: string[]): Pair[] {
  return nodes.flatMap((node) => {
    const path = [...table, ...getStaticTOMLValue(node.key)];
    const inner = node.value.type === 'TOMLInlineTable' ? pairsIn(node.value.body, path) : [];
    return [{ node, path, table }, ...inner];
  });
}

const startsWith = (path: string[], start: string[]): boolean => start.every((key, at) => path[at] === key);

const dotted = (path: string[]): string =>
  path.map((key) => (/^[\w-]+$/.test(key) ? key : inline(key))).join('.');

const assignments = (table: object): string[] =>
  Object.entries(table).map(([key, value]) => `${dotted([key])} = ${inline(value)}`);

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isTable(value)) return `{ ${assignments(value).join(', ')} }`;
  // TOML's strings are JSON's, except that DEL must be escaped too.
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f');
}

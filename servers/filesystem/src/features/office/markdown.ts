import { excerpt, UserError } from '@plumbline-mcp/kit';
import { Marked, type MarkedToken, type Tokens } from 'marked';

/** A line break stays one, as in a letter's address. */
export function parseMarkdown(markdown: string): MarkedToken[] {
  const marked = new Marked({ breaks: true });
  const tokens = marked.lexer(markdown.replace(/^\ufeff/, ''));
  void marked.walkTokens(tokens, (token) =>
    token.type === 'table' ? requireWholeRows(token as Tokens.Table) : undefined,
  );
  return tokens as MarkedToken[];
}

/** Markdown drops the cells that a row has more than the header. */
function requireWholeRows({ raw, header }: Tokens.Table): void {
  for (const row of raw.split('\n')) {
    const cells = row.replaceAll(/\\./g, 'x').trim().replace(/^\|/, '').split('|');
    if (!cells.slice(header.length).join('').trim()) continue;
    throw new UserError(
      `The row ${JSON.stringify(excerpt(row))} has more cells than its table's header, so nothing was written. Add a column, or write a bar in a cell as \\|.`,
    );
  }
}

import {
  Document,
  ExternalHyperlink,
  type ILevelsOptions,
  type IParagraphOptions,
  type IRunOptions,
  Packer,
  Paragraph,
  type ParagraphChild,
  Table,
  TableCell,
  TableRow,
  TextRun,
} from 'docx';
import { decodeHTMLStrict } from 'entities';
import type { MarkedToken, Token, Tokens } from 'marked';
import { parseMarkdown } from './markdown.ts';

/** In twentieths of a point. The text is as wide as an A4 page leaves it. */
const [INDENT, TEXT_WIDTH] = [420, 9026];
const LEVELS = 9;
const CODE = { font: 'Consolas' };
const HEADINGS = ['Heading1', 'Heading2', 'Heading3', 'Heading4', 'Heading5', 'Heading6'] as const;

const headingStyle = (size: number) => ({
  run: { size, bold: true },
  paragraph: { spacing: { before: 280, after: 120 }, keepNext: true },
});

const STYLES = {
  default: {
    document: { run: { font: 'Calibri', size: 22 }, paragraph: { spacing: { after: 140 } } },
    ...Object.fromEntries(
      [36, 30, 26, 24, 22, 22].map((size, index) => [`heading${index + 1}`, headingStyle(size)]),
    ),
  },
};

export async function writeDocx(markdown: string) {
  /** Each list has numbers of its own. */
  const lists: { reference: string; levels: ILevelsOptions[] }[] = [];
  let hasImages = false;

  const linesOf = (text: string, style: IRunOptions) =>
    text.split('\n').map((line, index) => new TextRun({ ...style, text: line, break: Math.min(index, 1) }));

  function runsOf(tokens: Token[], style: IRunOptions = {}): ParagraphChild[] {
    return (tokens as MarkedToken[]).flatMap((token): ParagraphChild[] => {
      switch (token.type) {
        case 'strong':
          return runsOf(token.tokens, { ...style, bold: true });
        case 'em':
          return runsOf(token.tokens, { ...style, italics: true });
        case 'del':
          // One tilde is more often "about", as in "~5 to ~10".
          return token.raw.startsWith('~~')
            ? runsOf(token.tokens, { ...style, strike: true })
            : linesOf(token.raw, style);
        case 'codespan':
          return linesOf(token.text, { ...style, ...CODE });
        case 'br':
          return linesOf('\n', style);
        case 'checkbox':
          return linesOf(token.checked ? '☒ ' : '☐ ', style);
        case 'image':
          hasImages = true;
          return linesOf(`[${token.text || 'Image'}: ${token.href}]`, style);
        case 'link':
          if (!/^(https?|mailto|tel):/i.test(token.href))
            return [...runsOf(token.tokens, style), ...linesOf(` (${token.href})`, style)];
          return [
            new ExternalHyperlink({
              link: token.href,
              children: runsOf(token.tokens, { ...style, style: 'Hyperlink' }),
            }),
          ];
        case 'text':
          return token.tokens ? runsOf(token.tokens, style) : linesOf(decodeHTMLStrict(token.raw), style);
        default:
          return linesOf(
            token.type === 'escape'
              ? token.text
              : token.raw.replaceAll(/<br\s*\/?>/gi, '\n').replace(/(?<=.)\n+$/, ''),
            style,
          );
      }
    });
  }

  function listOf({ ordered, start, items }: Tokens.List, depth: number): (Paragraph | Table)[] {
    const [reference, level] = [`list${lists.length}`, Math.min(depth, LEVELS - 1)];
    const levels = Array.from(
      { length: LEVELS },
      (_, at): ILevelsOptions => ({
        level: at,
        start: at === level && start !== '' ? start : 1,
        format: ordered ? 'decimal' : 'bullet',
        text: ordered ? `%${at + 1}.` : '•',
        style: { paragraph: { indent: { left: INDENT * (at + 1), hanging: INDENT } } },
      }),
    );
    lists.push({ reference, levels });
    return items.flatMap(({ tokens }) => {
      const found = tokens.findIndex(({ type }) => type !== 'checkbox');
      const end = /^(text|paragraph)$/.test(tokens[found]?.type ?? '') ? found + 1 : Math.max(found, 0);
      const children = runsOf(
        tokens.slice(0, end).flatMap((token) => (token.type === 'paragraph' ? (token.tokens ?? []) : token)),
      );
      const first = new Paragraph({ children, numbering: { reference, level }, contextualSpacing: true });
      return [first, ...blocksOf(tokens.slice(end), depth + 1)];
    });
  }

  function tableOf({ header, rows }: Tokens.Table): Table {
    const rowOf = (cells: Tokens.TableCell[], isHeader: boolean) =>
      new TableRow({
        ...(isHeader && { tableHeader: true }),
        children: cells.map(({ tokens, align }) => {
          const children = runsOf(tokens, isHeader ? { bold: true } : {});
          return new TableCell({
            children: [new Paragraph({ children, alignment: align ?? 'left', spacing: { after: 0 } })],
          });
        }),
      });
    return new Table({
      width: { size: TEXT_WIDTH, type: 'dxa' },
      columnWidths: header.map(() => Math.floor(TEXT_WIDTH / header.length)),
      margins: { top: 40, bottom: 40, left: 100, right: 100 },
      rows: [rowOf(header, true), ...rows.map((cells) => rowOf(cells, false))],
    });
  }

  function blocksOf(tokens: Token[], depth = 0): (Paragraph | Table)[] {
    const paragraph = (options: IParagraphOptions) =>
      new Paragraph({ ...(depth > 0 && { indent: { left: INDENT * depth } }), ...options });
    return (tokens as MarkedToken[]).flatMap((token) => {
      switch (token.type) {
        case 'space':
        case 'def':
          return token.type === 'def' && token.tag.startsWith('^')
            ? paragraph({ text: token.raw.trim() })
            : [];
        case 'heading':
          return paragraph({
            heading: HEADINGS[token.depth - 1] ?? 'Heading6',
            children: runsOf(token.tokens),
          });
        case 'list':
          return listOf(token, depth);
        case 'table':
          // Word joins tables that have no paragraph between them.
          return [tableOf(token), paragraph({ spacing: { after: 0 } })];
        case 'blockquote':
          return blocksOf(token.tokens, depth + 1);
        case 'code':
          return paragraph({ children: linesOf(token.text, CODE) });
        case 'hr':
          return paragraph({ thematicBreak: true });
        default:
          return paragraph({ children: runsOf(token.type === 'paragraph' ? token.tokens : [token]) });
      }
    });
  }

  const children = blocksOf(parseMarkdown(markdown));
  const document = new Document({
    creator: ' ',
    lastModifiedBy: ' ',
    styles: STYLES,
    numbering: { config: lists },
    sections: [{ children }],
  });
  const images = hasImages ? ' Images are not embedded: each is named in its place.' : '';
  return {
    bytes: await Packer.toBuffer(document),
    notice: `The Markdown was saved as a Word document.${images}`,
  };
}

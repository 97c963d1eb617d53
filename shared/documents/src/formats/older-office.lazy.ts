// .doc, .xls, .ppt and .rtf, which a library reads into a tree of blocks.
import { readFileSync } from 'node:fs';
import {
  type Block,
  formatFromBytes,
  type Inline,
  initSync,
  type List,
  toDocument,
} from '@firecrawl/anydoc-wasm';
import wasmPath from '@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm';
import { DocumentError, encrypted, type OpenDocument, type Section } from '../section.ts';
import {
  BOLD,
  heading,
  ITALIC,
  joinBlocks,
  joinSpans,
  linkTo,
  listItem,
  marksOf,
  picture,
  quoted,
  type Span,
  STRUCK,
  sectionOf,
} from './marks.ts';
import { numeral } from './numerals.ts';
import { type Completion, completeDoc, completePpt, completeRtf, completeXls } from './older-office-rest.ts';
import { sheetWriter } from './sheet.ts';
import { table } from './table.ts';

initSync({ module: readFileSync(new URL(wasmPath, import.meta.url)) });

const FORMATS: Record<string, [name: string, complete: (bytes: Buffer) => Promise<Completion> | Completion]> =
  {
    doc: ['Word 97 document', completeDoc],
    xlsx: ['Excel workbook', completeXls],
    ppt: ['PowerPoint 97 presentation', completePpt],
    rtf: ['RTF document', (bytes) => completeRtf(bytes, (group) => plainText(parse(group).blocks))],
  };

export async function open(original: Buffer): Promise<OpenDocument> {
  const kind = formatFromBytes(original);
  const [format, complete] = FORMATS[kind ?? ''] ?? [];
  if (!format || !complete)
    throw new DocumentError(
      'unsupported',
      'is not a document of a known format. Save it as .docx, .xlsx, .pptx or PDF.',
    );
  const { bytes = original, sheetNames, rest, notes } = await complete(original);
  const document = parse(bytes);
  const nameOf = (id: number) =>
    `image-${id + 1}.${document.assets[id]?.mediaType.replace(/^.*\/(x-)?/, '')}`;
  const noteOf = (id: string | undefined) => `[^${document.notes.findIndex((note) => note.id === id) + 1}]`;

  function spansOf({
    kind,
    text = '',
    style,
    content = [],
    target,
    alt,
    source,
    noteId,
    checked,
  }: Inline): Span[] {
    if (kind === 'link')
      return content
        .flatMap(spansOf)
        .map((span) =>
          target?.kind === 'external' ? { ...span, marks: [linkTo(target.value), ...span.marks] } : span,
        );
    const shown = {
      text,
      anchor: '',
      lineBreak: '\n',
      math: `$${text}$`,
      checkbox: checked ? '☒' : '☐',
      noteRef: kind === 'noteRef' ? noteOf(noteId) : '',
      image:
        kind === 'image'
          ? picture(alt, source?.assetId === undefined ? undefined : nameOf(source.assetId))
          : '',
    };
    return [
      {
        text: shown[kind],
        marks: marksOf(style?.strike && STRUCK, style?.bold && BOLD, style?.italic && ITALIC),
      },
    ];
  }

  const listOf = ({ marker, start, items }: List, level: number): string[] =>
    items.flatMap(({ blocks, markerLabel }, index) => {
      const label =
        markerLabel ??
        (marker === 'bullet' ? '-' : `${numeral(start + index, marker.replace('Alpha', 'Letter'))}.`);
      const [first = '', ...more] = blocks.flatMap((block) => blocksOf(block, level + 1));
      return [listItem(level, label, first), ...more];
    });
  const textOf = (blocks: Block[]): string => joinBlocks(blocks.flatMap((block) => blocksOf(block)));
  const rowsOf = (block: Block) =>
    block.table?.grid.map((row) => row.map(({ cell }) => textOf(cell?.blocks ?? []))) ?? [];

  function blocksOf(block: Block, level = 0): string[] {
    const text = joinSpans(block.content?.flatMap(spansOf) ?? []).trim();
    if (block.list) return listOf(block.list, level);
    if (block.table) return [table(rowsOf(block))];
    if (block.blocks) return [quoted(textOf(block.blocks))];
    if (block.kind === 'heading') return [heading(block.level ?? 1, text)];
    return [block.kind === 'math' ? `$${block.text}$` : (block.text ?? text)];
  }

  /** The library heads each sheet with its name, unless there is only one. */
  function* sheets(names: string[]): Generator<Section> {
    let name = names[0] ?? '';
    for (const block of document.blocks) {
      if (!block.table) name = block.content?.map(({ text }) => text).join('') ?? name;
      const sheet = block.table && sheetWriter(name);
      if (sheet) yield* [...rowsOf(block).flatMap((row) => sheet.add(row)), sheet.end()];
    }
  }

  async function* sections(): AsyncGenerator<Section> {
    const body = sheetNames ? [...sheets(sheetNames)] : sectionOf(undefined, [textOf(document.blocks)]);
    const footnotes = sectionOf(
      'notes',
      document.notes.map(({ id, blocks }) => `${noteOf(id)}: ${textOf(blocks)}`),
    );
    const lettersOf = (text: string) => text.replaceAll(/\]\(\S*\)|[^\p{L}\p{N}]/gu, '');
    const shown = lettersOf([...body, ...footnotes].map(({ text }) => text).join(''));
    const lacking = rest
      .filter(({ text }) => !shown.includes(lettersOf(text)))
      .map(({ place, text }) => `[${place}: ${text}]`);
    yield* [...body, ...footnotes, ...sectionOf('comments, margins and boxes', [...new Set(lacking)])];
  }

  const members = document.assets.map(({ id, data }) => ({
    name: nameOf(id),
    isAttached: false,
    read: async () => Buffer.from(data),
  }));
  return { format, sections: sections(), notes, members };
}

const plainText = (nodes: (Block | Inline)[]): string =>
  nodes
    .map((node) => {
      const cells = 'table' in node ? node.table?.grid.flat().flatMap(({ cell }) => cell?.blocks ?? []) : [];
      return (node.text ?? plainText(node.content ?? cells ?? [])) + (node.kind === 'paragraph' ? '\n' : '');
    })
    .join('');

function parse(bytes: Uint8Array) {
  try {
    return toDocument(bytes);
  } catch (error) {
    const { code, message } = error as Error & { code?: string };
    if (code === 'resourceLimit')
      throw new DocumentError(
        'too large',
        `is too large to read (${message}). Save it as .docx, .xlsx or .pptx.`,
      );
    if (message.includes('FIB magic'))
      throw new DocumentError('unsupported', 'is from Word 95 or earlier. Save it as .docx.');
    throw code === 'encrypted' ? encrypted() : error;
  }
}

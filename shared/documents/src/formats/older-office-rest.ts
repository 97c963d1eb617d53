// What the reader of the older Office formats passes over. Text that can be found is added, and the rest is named.
import { find, read } from 'cfb';
import WordExtractor from 'word-extractor';
import { oneLine } from './marks.ts';
import { marginText } from './sheet.ts';

export interface Completion {
  /** A changed copy to read in place of the file. */
  bytes?: Uint8Array;
  sheetNames?: string[];
  /** Each is added at the end, unless the reader has given it. */
  rest: { place: string; text: string }[];
  notes: string[];
}

const linesIn = (place: string, text: string) =>
  text.split(/[\r\n\t]/).map((line) => ({ place, text: oneLine(line.replaceAll(/\p{Cc}/gu, ' ')) }));

const unmarked = (saveAs: string) =>
  `In this format tracked changes and hidden text are not marked, and charts, equations and ruby may be missing. Save it as ${saveAs} for those.`;

export async function completeDoc(bytes: Buffer): Promise<Completion> {
  const file = await new WordExtractor().extract(bytes).catch(() => undefined);
  const places = {
    Comment: file?.getAnnotations(),
    'Page header or footer': file?.getHeaders(),
    'Text box': file?.getTextboxes(),
  };
  return {
    rest: Object.entries(places).flatMap(([place, text]) => linesIn(place, text ?? '')),
    notes: [unmarked('.docx')],
  };
}

const RTF_PLACES = {
  annotation: 'Comment',
  header: 'Page header',
  footer: 'Page footer',
  shptxt: 'Text box',
};

/** Each such group is made the body of a file of its own, after the start that has the fonts and the code page. */
export function completeRtf(bytes: Buffer, textOf: (rtf: Buffer) => string): Completion {
  const source = bytes.toString('latin1');
  const groupAt = (start: number): string => {
    let depth = 0;
    for (const { 0: token, index } of source.slice(start).matchAll(/\\.|[{}]/gs)) {
      depth += Number(token === '{') - Number(token === '}');
      if (depth === 0) return source.slice(start, start + index + 1);
    }
    return '';
  };
  const fonts = source.indexOf('{\\fonttbl');
  const start = (/^\{[^{]*/.exec(source)?.[0] ?? '') + (fonts < 0 ? '' : groupAt(fonts));
  const rest = [...source.matchAll(/\{(?:\\\*)?\\(annotation|header|footer|shptxt)[lrf]?\b/g)].flatMap(
    ({ 0: opening, 1: name, index }) =>
      linesIn(
        RTF_PLACES[name as keyof typeof RTF_PLACES],
        textOf(Buffer.from(`${start}{${groupAt(index).slice(opening.length)}}`, 'latin1')),
      ),
  );
  return {
    rest,
    notes: /\\(deleted|revised|v|object|fldinst\W+EQ)[\s\\]/.test(source) ? [unmarked('.docx')] : [],
  };
}

const streamOf = (bytes: Buffer, name: string): Buffer =>
  Buffer.from(find(read(bytes, { type: 'buffer' }), name)?.content ?? []);

/** A stream lies scattered over its file, in pieces of a multiple of this. */
const PIECE = 64;

/** A copy of `file` in which the stream `before` has become `after`, of the same length. */
function withStream(file: Buffer, before: Buffer, after: Buffer): Buffer {
  const pieceAt = (bytes: Buffer, at: number) => bytes.toString('latin1', at, at + PIECE);
  const changed = new Map<string, number>();
  for (let at = 0; at < before.length; at += PIECE)
    if (pieceAt(before, at) !== pieceAt(after, at)) changed.set(pieceAt(before, at), at);
  const copy = Buffer.from(file);
  for (let at = 0; at < file.length; at += PIECE) {
    const from = changed.get(pieceAt(file, at));
    if (from !== undefined) after.copy(copy, at, from, from + PIECE);
  }
  return copy;
}

/** Record types of [MS-XLS]. */
const XLS = {
  header: 0x14,
  footer: 0x15,
  link: 0x1b8,
  sheet: 0x85,
  row: 0x208,
  columns: 0x7d,
  text: 0x1b6,
  more: 0x3c,
  chart: 0x1002,
  password: 0x2f,
};

/** The reader leaves out what is hidden, so it gets a copy in which nothing is. */
export function completeXls(bytes: Buffer): Completion {
  const original = streamOf(bytes, 'Workbook');
  const stream = Buffer.from(original);
  const found: Completion & { sheetNames: string[] } = { sheetNames: [], rest: [], notes: [] };
  const hidden = new Set<string>();
  const decode = (text: Buffer) => text.toString(text[0] ? 'utf16le' : 'latin1', 1);
  const starts: number[] = [];
  let [previous, hasCharts] = [0, false];
  for (let at = 0; at + 4 <= stream.length; at += 4 + stream.readUInt16LE(at + 2)) {
    const [type, data] = [
      stream.readUInt16LE(at),
      stream.subarray(at + 4, at + 4 + stream.readUInt16LE(at + 2)),
    ];
    const reveal = (index: number, bits: number, what: string): void => {
      if ((data[index] ?? 0) & bits) hidden.add(what);
      data[index] = (data[index] ?? 0) & ~bits;
    };
    if (type === XLS.password) return { rest: [], notes: [] };
    if (type === XLS.sheet) {
      found.sheetNames.push(decode(data.subarray(7)));
      starts.push(data.readUInt32LE(0));
      reveal(4, 3, `the sheet ${found.sheetNames.at(-1)}`);
    }
    const name = found.sheetNames[starts.findLastIndex((start) => start <= at)];
    if (type === XLS.row) reveal(12, 0x20, `row ${data.readUInt16LE(0) + 1} of ${name}`);
    if (type === XLS.columns) reveal(8, 1, `column ${data.readUInt16LE(0) + 1} of ${name}`);
    if (type === XLS.more && previous === XLS.text)
      found.rest.push(...linesIn(`Comment or text box on ${name}`, decode(data)));
    if (type === XLS.header || type === XLS.footer)
      found.rest.push(...linesIn(`Page header or footer of ${name}`, marginText(decode(data.subarray(2)))));
    const url = type === XLS.link && /(?:https?|mailto):[^\0]+/.exec(data.toString('utf16le'))?.[0];
    if (url) found.rest.push({ place: `Link in row ${data.readUInt16LE(0) + 1} of ${name}`, text: url });
    hasCharts ||= type === XLS.chart;
    previous = type;
  }
  if (hidden.size > 0)
    found.notes.push(
      `It includes what Excel hides: ${[...hidden].slice(0, 20).join(', ')}${hidden.size > 20 ? ', and more' : ''}.`,
    );
  if (hasCharts) found.notes.push('Its charts are left out. Save it as .xlsx for those.');
  return hidden.size > 0 ? { ...found, bytes: withStream(bytes, original, stream) } : found;
}

/** Record types of [MS-PPT]. */
const PPT = { margins: 0xfd9, comment: 0x2ee0, string: 0xfba, tags: 0x138b };

export function completePpt(bytes: Buffer): Completion {
  const rest: Completion['rest'] = [];
  /** Gives the strings that are directly in `records`. Those of a comment are its author and its text. */
  function visit(records: Buffer): string[] {
    const strings: string[] = [];
    for (let at = 0; at + 8 <= records.length; at += 8 + records.readUInt32LE(at + 4)) {
      const [type, data] = [
        records.readUInt16LE(at + 2),
        records.subarray(at + 8, at + 8 + records.readUInt32LE(at + 4)),
      ];
      const isContainer = (records.readUInt8(at) & 0xf) === 0xf || type === PPT.tags;
      const inner = isContainer ? visit(data) : [];
      const [author, text] = inner;
      if (type === PPT.margins) rest.push(...linesIn('Footer', inner.join('\n')));
      if (type === PPT.string) strings.push(data.toString('utf16le'));
      if (type === PPT.comment && text) rest.push(...linesIn(`Comment by ${author}`, text));
    }
    return strings;
  }
  visit(streamOf(bytes, 'PowerPoint Document'));
  const lost =
    'In this format slides are not numbered, a table comes cell by cell, and pictures and charts are left out.';
  return { rest, notes: [`${lost} Save it as .pptx for those.`] };
}

import { asDocumentError, documentContainerOf, readDocument, type ValueRow } from '@plumbline-mcp/documents';
import { UserError } from '@plumbline-mcp/kit';
import Papa from 'papaparse';
import { asBuffer } from '../../domain/open-file.ts';
import { isGuessed, requireText } from '../../domain/text/format.ts';

export interface Source {
  path: string;
  bytes: Uint8Array;
  sheet?: string | undefined;
  headerRow?: number | undefined;
  encoding?: string | undefined;
}

export interface Rows {
  batches: AsyncIterable<ValueRow[]> | Iterable<ValueRow[]>;
  delimiter?: string;
  notes: string[];
}

/** Where they score the same, the earlier wins: a file with semicolons has commas in its numbers. */
const DELIMITERS = ['\t', ';', '|', ','];
/** The start of a quoted cell, or its end, beside another delimiter. */
const STRAY_QUOTE = /^[^"]*[\t;|,]"|^[^"]*"[\t;|,][^"]*$/;
const SAMPLE_ROWS = 200;
const CHUNK_CHARS = 1_000_000;

export async function rowsOf(source: Source): Promise<Rows> {
  const { path, bytes, sheet } = source;
  if (!documentContainerOf(bytes)) return csvRows(source);
  const refusal = (error: unknown) =>
    error instanceof UserError ? error : new UserError(`${path} ${asDocumentError(error).message}`);
  try {
    const { format, valuesOf } = await readDocument(bytes);
    if (!valuesOf)
      throw new UserError(
        `${path} is a ${format} whose values cannot be queried. Save the table as .xlsx, .ods or .csv, or use read_text_file.`,
      );
    const { name, names, batches } = await valuesOf(sheet);
    async function* explained() {
      try {
        yield* batches;
      } catch (error) {
        throw refusal(error);
      }
    }
    const others = names.filter((other) => other !== name).map((other) => JSON.stringify(other));
    return {
      batches: explained(),
      notes:
        others.length > 0
          ? [`This is the sheet ${JSON.stringify(name)}. The others are ${others.join(', ')}.`]
          : [],
    };
  } catch (error) {
    throw refusal(error);
  }
}

async function csvRows({ path, bytes: given, sheet, encoding }: Source): Promise<Rows> {
  if (sheet) throw new UserError(`${path} is a text file, which has no sheets. Leave out sheet.`);
  const bytes = asBuffer(given);
  const format = await requireText(path, bytes, encoding);
  const whole = format.encoding.decode(bytes.subarray(format.bomLength));
  if (/^\s*(<[a-z?!]|[[{]\s*["{[])/i.test(whole.slice(0, 200)))
    throw new UserError(
      `${path} holds HTML, XML or JSON, and not a table of delimited rows. Use read_text_file, or save it as .csv.`,
    );
  // Excel's way to name the delimiter.
  const [line = '', declared] = /^"?sep=(.)"?\r?\n/i.exec(whole) ?? [];
  // Ctrl-Z ends a file from DOS.
  const text = whole.slice(line.length, whole.endsWith('\x1a') ? -1 : undefined).replaceAll(/\r\n?/g, '\n');
  const delimiter = declared ?? delimiterOf(text);

  function* batches(): Generator<ValueRow[]> {
    let number = line ? 1 : 0;
    for (let start = 0, size = CHUNK_CHARS; start < text.length; ) {
      const end = text.indexOf('\n', start + size) + 1 || text.length;
      const { data, errors } = Papa.parse<string[]>(text.slice(start, end).replace(/\n$/, ''), {
        delimiter,
        newline: '\n',
      });
      // A chunk may end inside a quoted cell.
      if (errors.some(({ code }) => code === 'MissingQuotes') && end < text.length) {
        size *= 2;
        continue;
      }
      if (errors[0])
        throw new UserError(
          `${path} has a quotation mark out of place in row ${number + (errors[0].row ?? 0) + 1}, so rows would run together. Correct that row.`,
        );
      yield data.map((cells) => ({ number: ++number, isHidden: false, cells }));
      [start, size] = [end, CHUNK_CHARS];
    }
  }
  const notes = isGuessed(format, bytes)
    ? ['The file is not UTF-8, and was read as windows-1252. If that looks wrong, pass encoding.']
    : [];
  return { batches: batches(), delimiter, notes };
}

/** The one that splits the longest run of rows, header included, and leaves no half of a quoted cell. */
function delimiterOf(text: string): string {
  const sample = text.slice(0, 100_000);
  // One column of decimal commas.
  if (/^[^,;\t|\n]+(\n+-?[\d.]+(,\d+)?)+\n*[-\d.,]*$/.test(sample.slice(0, 2000))) return ';';
  const scores = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(sample, {
      delimiter,
      newline: '\n',
      preview: SAMPLE_ROWS,
      skipEmptyLines: true,
    });
    const isSplit = (cells: string[]) => cells.length > 1 && !cells.some((cell) => STRAY_QUOTE.test(cell));
    const runs = data
      .map((cells) => (isSplit(cells) ? 'x' : ' '))
      .join('')
      .split(' ');
    return Math.max(...runs.map(({ length }) => length));
  });
  return Math.max(...scores) > 0 ? (DELIMITERS[scores.indexOf(Math.max(...scores))] as string) : ',';
}

import { LIMITS } from '../limits.ts';
import {
  encrypted,
  type OpenDocument,
  type OpenOptions,
  type ReadOptions,
  type Section,
} from '../section.ts';
import { type Archive, openArchive } from './archive.ts';
import { readEpub } from './epub.ts';
import { readDocx } from './office/docx.ts';
import { readPptx } from './office/pptx.ts';
import { readXlsx } from './office/xlsx.ts';
import { readOdp, readOds, readOdt } from './opendocument/read.ts';
import { table } from './table.ts';
import { odsValues, xlsxValues } from './values.ts';

type Reader = (archive: Archive, mainPart: string, options: ReadOptions) => AsyncIterable<Section>;

/** By the `mimetype` entry, or the folder of an Office file's main part. */
const FORMATS: [mark: RegExp, name: string, read: Reader][] = [
  [/^word\//, 'Word document', readDocx],
  [/^xl\/.*\.xml$/, 'Excel workbook', readXlsx],
  [/^ppt\//, 'PowerPoint presentation', readPptx],
  [/opendocument\.text/, 'OpenDocument text', readOdt],
  [/opendocument\.spreadsheet/, 'OpenDocument spreadsheet', readOds],
  [/opendocument\.(presentation|graphics)/, 'OpenDocument presentation', readOdp],
  [/epub/, 'EPUB book', readEpub],
];

const ODF_MANIFEST = 'META-INF/manifest.xml';

export async function open(bytes: Buffer, options: OpenOptions): Promise<OpenDocument> {
  const archive = await openArchive(bytes, options);
  const { entries } = archive;
  if (entries.has(ODF_MANIFEST) && (await archive.text(ODF_MANIFEST)).includes('encryption-data'))
    throw encrypted();
  const mainPart = (await archive.relationsOf('')).find(({ type }) => type === 'officeDocument')?.target;
  const usualPart = ['word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml'].find((name) =>
    entries.has(name),
  );
  const mark = mainPart ?? usualPart ?? (entries.has('mimetype') ? await archive.text('mimetype') : '');
  const [, format = 'zip archive', read = listEntries] =
    FORMATS.find(([pattern]) => pattern.test(mark)) ?? [];
  const members = [...entries.keys()]
    .filter((name) => !name.endsWith('/'))
    .map((name) => ({
      name,
      isAttached: read === listEntries,
      read: () => archive.read(name, LIMITS.memberBytes),
    }));
  const values = read === readXlsx ? xlsxValues : read === readOds && odsValues;
  const document = { format, sections: read(archive, mark, options), notes: [], members };
  return values ? { ...document, valuesOf: (sheet) => values(archive, mark, sheet) } : document;
}

async function* listEntries(
  { entries }: Archive,
  _mainPart: string,
  { lists }: ReadOptions,
): AsyncGenerator<Section> {
  const listed = [...entries].filter(([name]) => lists?.(name) ?? true);
  const rows = listed.map(([name, entry]) => [
    entry.isEncrypted() ? `${name} (encrypted)` : name,
    String(entry.uncompressedSize),
    entry.getLastModDate({ timezone: 'UTC' }).toISOString().slice(0, 16).replace('T', ' '),
  ]);
  yield { label: undefined, text: table([['Name', 'Bytes', 'Modified'], ...rows]) };
}

// Holds our text of an Office file against the words in its XML, and against what LibreOffice shows of it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { fromBufferPromise } from 'yauzl';

/** The parts whose text a reader can see. Styles, layouts and building blocks are not among them. */
const SHOWN_PART =
  /^(word\/(document|header|footer|footnotes|endnotes|comments)\d*|ppt\/(slides|notesSlides|comments)\/\w+|xl\/(sharedStrings|comments\d*|(worksheets|drawings|comments|threadedComments)\/\w+)|\w+\/(charts\/chart(Ex)?\d*|diagrams\/data\d*)|content)\.xml$/;

/** Second copies, font tables, bookkeeping and pictures of symbols. */
const NOT_SHOWN = [
  /<mc:Fallback\b.*?<\/mc:Fallback>/gs,
  /<rPh\b.*?<\/rPh>/gs,
  /<(c:extLst|c:numCache|c:numLit)\b.*?<\/\1>/gs,
  /<a:fld\b[^>]*type="slidenum".*?<\/a:fld>/gs,
  /<w:(footnote|endnote) [^>]*w:type="(separator|continuation\w+)".*?<\/w:\1>/gs,
  /<w:r\b(?:(?!<\/w:r>).){0,300}?w:ascii="(Symbol|Wingdings|Webdings).*?<\/w:r>/gs,
  /<t\b[^>]*>\[Threaded comment\].*?<\/t>/gs,
  /<office:(automatic-styles|forms|binary-data)\b.*?<\/office:\1>/gs,
  /<(dc:date|meta:\w[\w-]*|svg:desc|svg:title|loext:sender-initials|text:page-number|text:[\w-]+-source)\b[^>/]*>.*?<\/\1>/gs,
];

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const unescaped = (xml) =>
  xml.replaceAll(/&#x?\w+;|&\w+;|_x[\dA-F]{4}_/g, (entity) =>
    entity[1] === '#'
      ? String.fromCodePoint(Number(`0${entity.slice(2, -1)}`))
      : (ENTITIES[entity.slice(1, -1)] ?? ' '),
  );

const wordsOf = (text) => text.normalize().match(/[\p{L}\p{N}]+/gu) ?? [];
const squashed = (text) => wordsOf(text).join('').toLowerCase();

/** Without what we add around the file's own text. */
export const withoutMarks = (text) =>
  text
    .replaceAll(
      /\[Image[^\]]*\](\(\S*\))?|\[\^\w+\]|\[(Inserted|Deleted|Hidden)( by [^:]*)?: |\]\(\S*?\)/g,
      '',
    )
    .replaceAll(/[*~^{}[\]]|_(?=\{)/g, '')
    .replaceAll('<br>', ' ');

/** The words of the file that `text` lacks. A word is taken whole, however many runs it is stored in. */
export async function wordsLacking(path, text) {
  const shown = `${withoutMarks(text)} ${text}`.normalize();
  const known = new Set(wordsOf(shown));
  const zip = await fromBufferPromise(readFileSync(path));
  const lacking = new Set();
  for await (const entry of zip.eachEntry()) {
    if (!SHOWN_PART.test(entry.fileName)) continue;
    const source = String(await buffer(await zip.openReadStreamPromise(entry)));
    const xml = NOT_SHOWN.reduce((rest, pattern) => rest.replaceAll(pattern, '<w:tab/>'), source);
    const pieces =
      entry.fileName === 'content.xml'
        ? [xml.replaceAll(/<\/?text:(span|a)\b[^>]*>/g, '').replaceAll(/<[^>]*>/g, ' ')]
        : [
            ...xml.matchAll(
              /<((?:[wax]:)?t|w:delText|p:text|text)(?: [^>/]*)?>([^<]*)|<(?:m:t|c:v)\b[^>/]*>([^<]*)|<\/(?:\w:)?(?:p|si|is|text|rt|rubyBase)>|<[wa]:(?:p|tab|ptab|br|cr|sym|noBreakHyphen|drawing|pict|object|fldChar|\w+Reference)\b/g,
            ),
          ].map(([, , run, apart]) => run ?? ` ${apart ?? ''} `);
    for (const word of wordsOf(unescaped(pieces.join(''))))
      if (!known.has(word) && !shown.includes(word)) lacking.add(word);
  }
  return [...lacking];
}

/** Gives the new folder of the copies. */
export function saveAs(format, paths, scratch) {
  const folder = mkdtempSync(join(scratch, 'saved-'));
  const profile = `-env:UserInstallation=${pathToFileURL(join(scratch, 'profile'))}`;
  execFileSync('soffice', [profile, '--headless', '--convert-to', format, '--outdir', folder, ...paths], {
    stdio: 'ignore',
  });
  return folder;
}

export const AS_TEXT = 'txt:Text (encoded):UTF8';
export const AS_CSV = 'csv:Text - txt - csv (StarCalc):9,34,76,1,,1033,false,true,true,false,false,-1';

const savedCopies = (folder, path, ending) =>
  readdirSync(folder)
    .filter((name) => ending.test(name.replace(basename(path, extname(path)), '\0')))
    .map((name) => readFileSync(join(folder, name), 'utf8'));

/** For each list item of LibreOffice's text, whether ours has it under the same number. */
export function listItems(folder, path, text) {
  const lines = withoutMarks(text.replaceAll(/\[Deleted by [^\]]*\]/g, '')).replaceAll('|', '\n');
  const ours = `\n${lines.replaceAll(/[ \t#]/g, '')}`;
  const items = savedCopies(folder, path, /^\0\.txt$/).flatMap((copy) => [
    ...copy.matchAll(
      /^\ufeff? *(\(?(?:\d+|[a-z]{1,2}|[ivxlc]+)(?:\.\w+)*[.)]|\d+(?:\.\d+)+) (\p{L}[\p{L} ]{4,20})/gimu,
    ),
  ]);
  return items.map(([, label, start]) => ({
    item: `${label} ${start}`,
    isSame: ours.includes(`${label}${start.replaceAll(' ', '')}`),
  }));
}

/** For each cell that LibreOffice shows, whether ours has its value. We give a date as ISO, and a number with all its digits. */
export function cellValues(folder, path, text) {
  const cells = withoutMarks(text)
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replace(/Hidden (row|column)|Comment.*|<\w+:\S*>/g, '').trim());
  const [texts, numbers] = [
    new Set(cells.map(squashed)),
    cells.map((cell) => Number({ TRUE: 1, FALSE: 0 }[cell] ?? cell)),
  ];
  const asDate = (cell) =>
    cell.replace(/^(\d+)\/(\d+)\/(\d{4})/, (_, m, d, y) => `${y}-${m.padStart(2, 0)}-${d.padStart(2, 0)}`);
  const theirs = savedCopies(folder, path, /^\0-.*\.csv$/).flatMap(
    (copy) => copy.match(/"(?:[^"]|"")*"|[^\t\n]+/g) ?? [],
  );
  return [...new Set(theirs)].filter(squashed).map((cell) => ({
    item: cell,
    isSame:
      texts.has(squashed(cell)) ||
      texts.has(squashed(asDate(cell))) ||
      numbers.some((number) => Math.abs(number - Number(cell)) <= Math.abs(number) * 1e-5),
  }));
}

import { isUtf8 } from 'node:buffer';
import { messageOf, UserError } from '@plumbline-mcp/kit';
import { diffWordsWithSpace } from 'diff';
import { unzipSync, zipSync } from 'fflate';
import { EditBuffer } from '../../domain/edit/edit-buffer.ts';
import { findReplacements } from '../../domain/edit/match.ts';
import { straighten } from '../../domain/edit/quotes.ts';
import type { Edit, Replacement } from '../../domain/edit/types.ts';
import { formatSize, MEBIBYTE } from '../../domain/sizes.ts';
import { WordPart } from './word-part.ts';

const MAX_EXPANDED_BYTES = 256 * MEBIBYTE;
const TEXT_PART = /^word\/(document|footnotes|endnotes|header|footer)\d*\.xml$/;

const REFUSALS: [part: RegExp, mark: RegExp, reason: string][] = [
  [/^_xmlsignatures\/.*xml$/, /./, 'is signed, and an edit would void the signature'],
  [/^word\/settings/, /:documentProtection [^>]*enforcement="(1|true|on)"/, 'is protected against editing'],
  [
    /^word\/settings/,
    /:trackRevisions(?![^>]*"(0|false|off)")/,
    'has Track Changes on, and this edit would not be tracked',
  ],
];

/** What a read adds to a document's own text: the start of a heading or an item, emphasis, links and note marks. */
const MARKDOWN =
  /^ *(?:#+ |- |\(?\w{1,4}(?:\.\w+)*[.)] |\d+(?:\.\d+)+ )+|\*{1,3}|~~|[\^_]\{|\}|\[\^\w+\]|\]\(\S+?\)|\[|<br>|^\| | \|$/gm;

/** Replaces text across runs. Only the text elements that change are rewritten, and every other part keeps its bytes. */
export function editDocx(path: string, before: Uint8Array, edits: Edit[]) {
  const files = unzip(path, before);
  const textOf = (name: string) => new TextDecoder('utf-8', { ignoreBOM: true }).decode(files[name]);
  for (const [part, mark, reason] of REFUSALS) {
    if (Object.keys(files).some((name) => part.test(name) && mark.test(textOf(name))))
      throw new UserError(
        `${path} ${reason}, so it was not changed. Ask the user to make the change in Word, or to switch that off.`,
      );
  }
  const names = Object.keys(files)
    .filter((name) => TEXT_PART.test(name) && isUtf8(files[name] as Uint8Array))
    .sort();
  if (!names[0]?.startsWith('word/document'))
    throw new UserError(`${path} is not a Word file as Word saves it. Save it anew as .docx.`);
  const parts = names.map((name) => ({ name, part: new WordPart(textOf(name)) }));
  const original = parts.map(({ part }) => part.text).join('');

  // Word's no-break spaces look like any other.
  const draft = new EditBuffer(original.replaceAll('\u00a0', ' '));
  for (const [index, edit] of edits.entries()) {
    try {
      draft.apply(replacementsFor(draft.text, edit).flatMap((whole) => byWords(draft.text, whole)));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(
        `${error.message}\n${edits.length > 1 ? `That was edit ${index + 1}. ` : ''}The file was not changed. Comments, charts, equations and deleted text are out of an edit's reach.`,
      );
    }
  }

  const changes = draft.changes();
  let offset = 0;
  for (const { name, part } of parts) {
    const [from, to] = [offset, offset + part.text.length];
    const own = changes
      .filter(({ start }) => start >= from && start < to)
      .map(({ start, end, text }) => ({ start: start - from, end: end - from, text }));
    if (own.length > 0) files[name] = new TextEncoder().encode(part.changed(own));
    offset = to;
  }
  if (changes.at(-1)?.start === offset)
    throw new UserError('An edit of a Word file cannot add paragraphs. Change only the words.');
  return { bytes: changes.length > 0 ? zipSync(files) : before, original, changes };
}

function unzip(path: string, bytes: Uint8Array) {
  let total = 0;
  const filter = ({ originalSize }: { originalSize: number }): boolean => {
    total += originalSize;
    if (total > MAX_EXPANDED_BYTES)
      throw new Error(`it expands to more than ${formatSize(MAX_EXPANDED_BYTES)}`);
    return true;
  };
  try {
    return unzipSync(bytes, { filter });
  } catch (error) {
    throw new UserError(
      `${path} cannot be edited (${messageOf(error)}). Look for another copy, or use Word.`,
    );
  }
}

/** A model copies `oldText` from a read, with its Markdown. The marks must stay as they are, since only words can change. */
function replacementsFor(text: string, edit: Edit): Replacement[] {
  const [oldText, newText] = [edit.oldText, edit.newText].map((it) => it.replaceAll(/(\r?\n)+/g, '\n')) as [
    string,
    string,
  ];
  const plainOld = oldText.replaceAll('\u00a0', ' ');
  const marksIn = (it: string, pattern: RegExp) => String(it.match(pattern) ?? []);
  const unmarked = (it: string) =>
    it.replaceAll(MARKDOWN, (mark) => (mark === '<br>' ? '\n' : '')).replaceAll(' | ', '\n');
  const isMarkdown =
    !text.includes(plainOld) &&
    unmarked(plainOld) !== plainOld &&
    straighten(text).includes(straighten(unmarked(plainOld)));
  const marks = isMarkdown ? MARKDOWN : /\*\*|~~|\]\(\w+:/g;
  if (newText !== '' && marksIn(oldText, marks) !== marksIn(newText, marks))
    throw new UserError(
      'An edit of a Word file changes words, and not formatting, links or list numbers. Leave the Markdown marks as they are, or leave them out of both texts.',
    );
  return findReplacements(text, {
    ...edit,
    oldText: isMarkdown ? unmarked(plainOld) : plainOld,
    newText: isMarkdown ? unmarked(newText) : newText,
  });
}

/** The words between two corrections are left alone, and so keep their own formatting. */
function byWords(whole: string, { start, end, text }: Replacement): Replacement[] {
  const replacements: Replacement[] = [];
  let position = start;
  for (const { value, added, removed } of diffWordsWithSpace(whole.slice(start, end), text)) {
    const last = replacements.at(-1);
    const next = position + (added ? 0 : value.length);
    if ((added || removed) && last?.end === position)
      Object.assign(last, { end: next, text: last.text + (added ? value : '') });
    else if (added || removed) replacements.push({ start: position, end: next, text: added ? value : '' });
    position = next;
  }
  return replacements;
}

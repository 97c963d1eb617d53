// How every format says in Markdown what a page shows by other means. phrase.ts must know these too, to search past them.
import { codePoint } from 'dingbat-to-unicode';
import type { Section } from '../section.ts';

/** What stands before and after some text. */
export type Mark = readonly [open: string, close: string];

/** Some text with its marks, the outermost first. */
export interface Span {
  text: string;
  marks: Mark[];
}

export const BOLD: Mark = ['**', '**'];
export const ITALIC: Mark = ['*', '*'];
export const STRUCK: Mark = ['~~', '~~'];
export const RAISED: Mark = ['^{', '}'];
export const LOWERED: Mark = ['_{', '}'];
export const HIDDEN: Mark = ['[Hidden: ', ']'];

export const linkTo = (url: string): Mark => ['[', `](${url})`];

export const by = (what: 'Inserted' | 'Deleted' | 'Comment', author: string | undefined): Mark => [
  `[${what}${author ? ` by ${author.replaceAll(/[:\]]/g, '')}` : ''}: `,
  ']',
];

export const marksOf = (...marks: (Mark | false | '' | undefined)[]): Mark[] =>
  marks.filter(Boolean) as Mark[];

/** White space stays outside, where Markdown wants it. */
export function marked(text: string, [open, close]: Mark): string {
  const inner = text.trim();
  return inner ? text.replace(inner, () => open + inner + close) : text;
}

/** Programs split a word into spans at will, so neighbours share the marks that they have in common. */
export function joinSpans(spans: Span[], depth = 0): string {
  let text = '';
  for (let start = 0, end = 1; start < spans.length; start = end++) {
    const mark = spans[start]?.marks[depth];
    while (end < spans.length && String(spans[end]?.marks[depth]) === String(mark)) end++;
    const group = spans.slice(start, end);
    text += mark ? marked(joinSpans(group, depth + 1), mark) : group.map((span) => span.text).join('');
  }
  return text;
}

export const oneLine = (text: string): string => text.replaceAll(/\s+/g, ' ').trim();

export const comment = (author: string | undefined, text: string): string =>
  marked(` ${oneLine(text)}`, by('Comment', author)).trimEnd();

export const heading = (level: number, text: string): string =>
  `${'#'.repeat(Math.min(level, 6))} ${oneLine(text)}`;

export const listItem = (level: number, label: string, text: string): string =>
  `${'  '.repeat(level)}${label} ${text}`;

export const quoted = (text: string): string => text.replaceAll(/^/gm, '> ');

const LIST_ITEM = /^ *(-|\d+\.) /;

/** Paragraphs, headings and tables, with an empty line between them but not inside a list. */
export function joinBlocks(blocks: string[]): string {
  const kept = blocks.map((block) => block.trimEnd().replaceAll(/\n{3,}/g, '\n\n')).filter(Boolean);
  const gapBefore = (at: number) =>
    LIST_ITEM.test(kept[at - 1] ?? '') && LIST_ITEM.test(kept[at] ?? '') ? '\n' : '\n\n';
  return kept.map((block, at) => (at > 0 ? gapBefore(at) + block : block)).join('');
}

/** `member` is its name inside the file. Windows' drawing formats are ones that no model can view. */
export function picture(description: string | undefined, member?: string): string {
  const mark = `[Image${description?.trim() ? `: ${oneLine(description)}` : ''}`;
  if (member && /\.(emf|wmf|emz|wmz|svm|pict?)$/i.test(member))
    return `${mark}, a drawing that cannot be shown]`;
  return member ? `${mark}](${member})` : `${mark}]`;
}

/** In Wingdings "ü" is a tick, and in Symbol "m" is μ. Programs store such a letter as it is, or 0xF000 higher. */
export function inFont(font: string | undefined, text: string): string {
  if (!font || !/^(symbol|webdings|wingdings)/i.test(font)) return text;
  return text.replaceAll(
    /[!-\xff\uf020-\uf0ff]/g,
    (letter) => codePoint(font, letter.charCodeAt(0) & 0xff)?.string ?? letter,
  );
}

/** A bullet that is a box or a tick says something, and any other is only a bullet. */
export const bulletOf = (glyph: string): string => (/^[☐-☒✓-✘❏-❒⬜🗴-🗹]$/u.test(glyph) ? `- ${glyph}` : '-');

/** One section, or none if the blocks are empty. */
export function sectionOf(label: string | undefined, blocks: string[]): Section[] {
  const text = joinBlocks(blocks);
  return text ? [{ label, text: `${text}\n\n` }] : [];
}

/** Attachments' names as a path can end in them: each without a slash, and no two alike. */
export function fileNames(given: (string | undefined)[]): string[] {
  const names = given.map((name) => oneLine(name ?? '').replaceAll(/[\\/]|^\.+$/g, '_') || 'attachment');
  return names.map((name, index) => (names.indexOf(name) < index ? `${index + 1}-${name}` : name));
}

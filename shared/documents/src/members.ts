import { documentContainerOf } from './container.ts';
import { readDocument } from './document.ts';
import { LIMITS } from './limits.ts';
import { DocumentError } from './section.ts';

/** Whether a document's Markdown names files inside it, so that a reader needs to know how to reach them. */
export const namesMembers = (format: string, text: string): boolean =>
  format === 'zip archive' ||
  /\[(Image[^\]\n]*|Attachment|Embedded file|Base64 left out)\]\((?!\w+:)/.test(text);

/** A member's name as a path can spell it. Zips from Windows and macOS differ in their slashes and accents. */
export const memberPath = (name: string): string =>
  name
    .normalize()
    .split(/[\\/]/)
    .filter((part) => part && part !== '.')
    .map((part) => (part === '..' ? '__' : part))
    .join('/');

/** The file at `path` inside the document `name`. The path may lead on through that file, as in `mail.eml/lease.docx`. */
export async function readMember(bytes: Uint8Array, name: string, path: string, depth = 1): Promise<Buffer> {
  const wanted = memberPath(path);
  if (!documentContainerOf(bytes, name) || depth > LIMITS.nesting)
    throw new DocumentError(
      'unsupported',
      `has no ${wanted}, since ${name} is not an archive or a message that can be entered.`,
    );
  const { members = [] } = await readDocument(bytes, { name });
  const named = new Map(members.map((member) => [memberPath(member.name), member]));
  const found = named.get(wanted);
  if (found) return found.read();
  const [outer, holder] = [...named].find(([it]) => wanted.startsWith(`${it}/`)) ?? [];
  if (outer && holder) return readMember(await holder.read(), outer, wanted.slice(outer.length), depth + 1);
  const isFolder = [...named.keys()].some((it) => it.startsWith(`${wanted}/`));
  throw new DocumentError(
    'unsupported',
    `has ${isFolder ? 'a folder, not a file, named' : 'no file named'} ${wanted}. Read it as text for the names of its files.`,
  );
}

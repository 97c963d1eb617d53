import { posix } from 'node:path';
import { encrypted, type Section } from '../section.ts';
import type { Archive } from './archive.ts';
import { sectionOf } from './marks.ts';
import { findAll } from './xml.ts';

const ENCRYPTION = 'META-INF/encryption.xml';

/** The files of the spine, in reading order. */
export async function* readEpub(archive: Archive): AsyncGenerator<Section> {
  const { toMarkdown } = await import('./markdown.lazy.ts');
  const packagePath =
    findAll(await archive.xml('META-INF/container.xml'), 'rootfile')[0]?.attributes['full-path'] ?? '';
  const book = await archive.xml(packagePath);
  const files = new Map(findAll(book, 'item').map(({ attributes }) => [attributes.id, attributes.href]));
  // A book without DRM may still have its fonts listed here.
  const locked = archive.entries.has(ENCRYPTION)
    ? findAll(await archive.xml(ENCRYPTION), 'CipherReference')
    : [];
  for (const { attributes } of findAll(book, 'itemref')) {
    const path = posix.join(
      posix.dirname(packagePath),
      decodeURIComponent(files.get(attributes.idref) ?? ''),
    );
    if (locked.some((file) => decodeURIComponent(file.attributes.URI ?? '') === path)) throw encrypted();
    // Read as HTML, XHTML's `<title/>` or `<a/>` would stay open and take in all that follows.
    const html = (await archive.text(path)).replaceAll(/<(?!br\b)([\w:]+)([^<>]*)\/>/g, '<$1$2></$1>');
    const text = toMarkdown(html, (source) => posix.join(posix.dirname(path), source));
    const heading = /^#+ (.{1,80})/m.exec(text)?.[1];
    yield* sectionOf(`chapter ${JSON.stringify(heading ?? posix.basename(path))}`, [text]);
  }
}

import { LIMITS } from '../../limits.ts';
import type { Section } from '../../section.ts';
import type { Archive } from '../archive.ts';
import { comment, oneLine, sectionOf } from '../marks.ts';
import { numeral } from '../numerals.ts';
import { elementsIn, streamElements, type XmlElement } from '../xml.ts';
import { targetsOf } from './targets.ts';
import { readNumbering } from './word-numbering.ts';
import { readStyles } from './word-styles.ts';
import { type WordFile, WordText } from './word-text.ts';

const BLOCKS = ['p', 'tbl', 'altChunk', 'AlternateContent', 'oMath'];

/** The body is streamed, so a long one takes little memory. */
export async function* readDocx(archive: Archive, mainPart: string): AsyncGenerator<Section> {
  const xmlOf = async (type: string) => (await archive.related(mainPart, type))[0]?.xml;
  const styles = readStyles(await xmlOf('styles'));
  const file: WordFile = { styles, numbering: readNumbering(await xmlOf('numbering'), styles), refer };
  const writerOf = async (part: string) => new WordText(file, await targetsOf(archive, part));

  /** Footnotes, endnotes and comments, by such as `footnote 2`. */
  const notes = new Map<string, { note: XmlElement; writer: WordText }>();
  for (const { part, xml } of await archive.related(mainPart, 'footnotes', 'endnotes', 'comments')) {
    const writer = await writerOf(part);
    for (const note of elementsIn(xml).flatMap(elementsIn))
      notes.set(`${note.name} ${note.attributes[':id']}`, { note, writer });
  }
  const cited = { footnote: [] as string[], endnote: [] as string[] };

  function refer({ name, attributes }: XmlElement): string {
    const kind = name.replace('Reference', '');
    const { note, writer } = notes.get(`${kind} ${attributes[':id']}`) ?? {};
    if (!note || !writer) return '';
    notes.delete(`${kind} ${attributes[':id']}`);
    const text = writer.textOf(note);
    if (kind !== 'footnote' && kind !== 'endnote') return comment(note.attributes[':author'], text);
    const mark = `[^${numeral(cited[kind].length + 1, kind === 'endnote' ? 'lowerRoman' : 'decimal')}]`;
    cited[kind].push(`${mark}: ${text}`);
    return mark;
  }

  const body = await writerOf(mainPart);
  for await (const elements of streamElements(await archive.stream(mainPart, LIMITS.partBytes), BLOCKS))
    yield* sectionOf(
      undefined,
      elements.flatMap((element) => body.blocksOf(element)),
    );

  // What is printed in the margins may be all that says "Confidential", or names the sender.
  const margins = new Set<string>();
  for (const type of ['header', 'footer']) {
    for (const { part, xml } of await archive.related(mainPart, type)) {
      const text = oneLine((await writerOf(part)).textOf(xml).replaceAll(/^\|( --- \|)+$/gm, ''));
      if (text) margins.add(`Page ${type}: ${text}`);
    }
  }
  const unplaced = [...notes.values()]
    .filter(({ note }) => note.name === 'comment')
    .map(({ note }) => refer(note).trim());
  yield* sectionOf('notes', [...cited.footnote, ...cited.endnote, ...unplaced]);
  yield* sectionOf('page header or footer', [...margins]);
}

import type { ReadOptions, Section } from '../../section.ts';
import type { Archive } from '../archive.ts';
import { comment, joinBlocks, quoted } from '../marks.ts';
import { childOf, childrenOf, findAll, textIn, type XmlElement } from '../xml.ts';
import { paragraphsIn, shapesIn } from './drawing.ts';
import { targetsOf } from './targets.ts';

export async function* readPptx(
  archive: Archive,
  mainPart: string,
  { wants }: ReadOptions,
): AsyncGenerator<Section> {
  const parts = await archive.relationsOf(mainPart);
  // Later versions list the slides again, by section and without a part.
  const slides = findAll(await archive.xml(mainPart), 'sldId').flatMap(({ attributes }) =>
    parts.filter(({ id }) => id === attributes[':id']),
  );
  const people = (await archive.related(mainPart, 'commentAuthors', 'authors')).flatMap(({ xml }) => [
    ...findAll(xml, 'cmAuthor'),
    ...findAll(xml, 'author'),
  ]);
  const authors = new Map(people.map(({ attributes }) => [attributes.id, attributes.name]));

  async function blocksOf(part: string, xml: XmlElement, hasBullets: boolean): Promise<string[]> {
    const canvas = { targets: await targetsOf(archive, part), hasBullets };
    return findAll(xml, 'spTree').flatMap((tree) => shapesIn(tree, canvas));
  }

  function commentsIn(thread: XmlElement): string[] {
    const body = childOf(thread, 'txBody');
    const text = body ? paragraphsIn(body, { targets: new Map() }) : childrenOf(thread, 'text').map(textIn);
    const replies = childrenOf(thread, 'replyLst', 'reply').flatMap(commentsIn);
    return [comment(authors.get(thread.attributes.authorId), text.join(' ')).trim(), ...replies];
  }

  /** What a layout or master prints on each of its slides, such as "Confidential", is given with the first of them. */
  const seen = new Set<string>();
  async function backgroundOf(part: string, kind = 'slideLayout'): Promise<string[]> {
    const base = (await archive.relationsOf(part)).find(({ type }) => type === kind);
    if (!base || seen.has(base.target)) return [];
    seen.add(base.target);
    const shapes = findAll(await archive.xml(base.target), 'sp').filter(
      (shape) => findAll(shape, 'ph').length === 0,
    );
    const bodies = shapes.flatMap((shape) => childrenOf(shape, 'txBody'));
    const lines = bodies.flatMap((body) => paragraphsIn(body, { targets: new Map() }));
    return [
      ...lines.map((line) => `Background: ${line}`),
      ...(await backgroundOf(base.target, 'slideMaster')),
    ];
  }

  for (const [index, { target }] of slides.entries()) {
    const label = `slide ${index + 1}`;
    if (wants?.(label) === false) continue;
    const slide = await archive.xml(target);
    const isHidden = /^(0|false)$/.test(childOf(slide, 'sld')?.attributes.show ?? '');
    const blocks = [
      `## Slide ${index + 1}${isHidden ? ' (hidden)' : ''}`,
      ...(await blocksOf(target, slide, true)),
      ...(await backgroundOf(target)),
    ];
    for (const { part, xml } of await archive.related(target, 'notesSlide')) {
      const notes = joinBlocks(await blocksOf(part, xml, false));
      if (notes) blocks.push('Speaker notes:', quoted(notes));
    }
    for (const { xml } of await archive.related(target, 'comments'))
      blocks.push(...findAll(xml, 'cm').flatMap(commentsIn));
    yield { label, text: `${joinBlocks(blocks)}\n\n` };
  }
}

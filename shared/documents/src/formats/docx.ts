import type { Section } from '../section.ts';
import type { Archive } from './archive.ts';
import { escapeHtml, sectionOf } from './html.ts';
import { findAll, textIn } from './xml.ts';

const STYLE_MAP = ["p[style-name='Title'] => h1:fresh", 'comment-reference => sup'];

export async function* readDocx(archive: Archive, mainPart: string): AsyncGenerator<Section> {
  const relations = await archive.relationsOf(mainPart);
  // The converter unpacks the file by itself and without limits, so each part that it may read is tried here first.
  for (const name of archive.entries.keys())
    if (/\.(xml|rels)$/i.test(name) || name === mainPart) await archive.text(name);

  const { mammoth } = await import('./mammoth.lazy.ts');
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  const { value } = await mammoth.convertToHtml(
    { buffer: archive.bytes },
    { styleMap: STYLE_MAP, convertImage },
  );
  yield await sectionOf(value);
  const equations = (await archive.text(mainPart)).match(/<m:oMath[ >]/g)?.length;
  if (equations)
    yield {
      label: undefined,
      text: `[Equations are not converted: ${equations} left out of the text above.]\n\n`,
    };

  // It leaves out what is printed in the margins, which may be all that says "Confidential" or names the sender.
  const margins = new Set<string>();
  for (const { type, target } of relations.filter(({ type }) => type === 'header' || type === 'footer')) {
    const paragraphs = findAll(await archive.xml(target), 'p').map((p) =>
      findAll(p, 't').map(textIn).join(''),
    );
    const text = paragraphs.join(' ').trim();
    if (text) margins.add(`<p>Page ${type}: ${escapeHtml(text)}</p>`);
  }
  if (margins.size > 0) yield await sectionOf([...margins].join(''), 'page header or footer');
}

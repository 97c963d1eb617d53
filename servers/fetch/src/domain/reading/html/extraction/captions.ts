import { attribute, insertBefore, letters, wordsIn } from '../dom.ts';
import type { Part } from './part.ts';
import { CAPTION, isImage, PICTURE, SHORT } from './signs.ts';

/** Makes each caption its image's description. Among the paragraphs it would read as one of them, and often stand twice. */
export function attachCaptions(root: Part, text: Part[]): void {
  const spine = new Set(text.flatMap((line) => line.ancestors));
  function isCaption(part: Part): boolean {
    if (spine.has(part) || part.length === 0 || part.length > SHORT) return false;
    const name = `${part.tag} ${part.name}`;
    return CAPTION.test(name) || (PICTURE.test(name) && part.outermost(isImage).length === 1);
  }
  const attached = new Set<Part>();
  for (const caption of root.outermost((one) => one.isData || isCaption(one))) {
    const figure = caption.ancestors.find((one) => spine.has(one) || one.find(isImage));
    const images = figure && !spine.has(figure) ? figure.outermost(isImage) : [];
    const image = (images.findLast((one) => one.start < caption.end) ?? images[0])?.element;
    // A description is plain text.
    const isRich =
      caption.hasData ||
      caption.links > caption.length * 0.3 ||
      caption.find((one) => one.isHeading || one.tag === 'blockquote');
    if (!image || isRich) continue;
    const [alt, words] = [attribute(image, 'alt'), wordsOf(caption)];
    image.attribs.alt = letters(words).includes(letters(alt)) ? words : `${alt}: ${words}`;
    if (caption === figure) insertBefore(caption.element, ...images.map(({ element }) => element));
    attached.add(caption);
  }
  root.remove((part) => attached.has(part));
}

/** A caption and its credit are often two elements with no space between them. */
function wordsOf(caption: Part): string {
  for (const { element } of caption.outermost((one) => one.length > 0 && !one.find((inner) => inner.isBlock)))
    if (!/^(a|b|i|em|strong|su[bp])$/.test(element.name)) insertBefore(element, ' ');
  return wordsIn(caption.element);
}

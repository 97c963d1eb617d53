import { attribute, create, insertBefore, letters, walk, wordsIn } from '../dom.ts';
import { CAPTIONED } from '../markdown.ts';
import type { Part } from './part.ts';
import { CAPTION, isImage, PICTURE, SHORT } from './signs.ts';

/** The most elements in a figure. */
const FIGURE = 200;

const isPicture = ({ tag, name }: Part) => PICTURE.test(`${tag} ${name}`);
/** A description is plain text, and describes nothing but a picture. */
const isRich = (part: Part) =>
  part.hasData || part.has((one) => /^(h\d|blockquote|su[bp]|del|s)$/.test(one.tag));

/** Makes each caption its image's description. Among the paragraphs it would read as one of them, and often stand twice. */
export function attachCaptions(root: Part, spine: Set<Part>): void {
  const isCaption = (one: Part) =>
    !spine.has(one) &&
    one.length > 0 &&
    one.length < SHORT &&
    (CAPTION.test(`${one.tag} ${one.name}`) || (isPicture(one) && one.outermost(isImage).length === 1));
  const attached = new Set<Part>();
  for (const caption of root.outermost((one) => one.isData || isCaption(one))) {
    const around = caption.ancestors
      .slice(0, 4)
      .filter((one) => !spine.has(one) && one.end - one.start < FIGURE);
    const figure = around.find((one) => one.tag === 'figure' || one.find(isImage)) ?? around.find(isPicture);
    if (!figure || isRich(figure) || caption.links > caption.length / 3) continue;
    const images = figure.outermost(isImage);
    const own = images.findLast((one) => one.start < caption.end) ?? images[0];
    // A script would load the picture, which the caption still tells of.
    const image = own?.element ?? create('img', {}, '');
    const [alt, words] = [attribute(image, 'alt'), captionText(caption)];
    image.attribs.alt = letters(words).includes(letters(alt)) ? words : `${alt}: ${words}`;
    image.attribs[CAPTIONED] = '';
    // Its links stay, after the picture.
    const kept = caption.outermost((one) => isImage(one) || (one.tag === 'a' && one.element.attribs.href));
    insertBefore(caption.element, ...(own ? [] : [image]), ...kept.flatMap(({ element }) => [' ', element]));
    attached.add(caption);
  }
  root.remove((part) => attached.has(part));
}

/** A caption and its credit are often two elements with no space between them. */
function captionText(caption: Part): string {
  walk(caption.element, (one) => {
    if (!/^(a|b|i|em|strong)$/.test(one.name)) insertBefore(one, ' ');
    return true;
  });
  return wordsIn(caption.element);
}

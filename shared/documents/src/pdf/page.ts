import { oneLine } from '../formats/marks.ts';
import { placeFields, readAnnotations } from './annotations.ts';
import { inReadingOrder, isRightToLeft } from './direction.ts';
import { findTables } from './find-tables.ts';
import {
  areaOf,
  type Box,
  boxAt,
  clusters,
  commonest,
  heightOf,
  holds,
  middleY,
  overlapX,
  overlapY,
  touches,
  widthOf,
} from './geometry.ts';
import { readGlyphs } from './glyphs.ts';
import { findCheckBoxes, findDrawings, readDescriptions, readGraphics } from './graphics.ts';
import { layOut, type Notice } from './layout.ts';
import type { Pdf } from './pdfium.ts';
import { toPieces } from './pieces.ts';

/** In points. Anything smaller is a bullet or an icon. */
const MIN_PICTURE_SIDE = 16;
/** A page with fewer characters than this over a large picture has its content in the picture. */
const FEW_CHARACTERS = 400;

/** One page as Markdown. `howToSee` is a sentence, after a space, for the first notice of something that is not text. */
export function readPage(pdf: Pdf, page: number, howToSee: string) {
  const { pdfium } = pdf;
  const bounds = pdfium.numbers('float', 4, 'FPDF_GetPageBoundingBox', [page], 1);
  const { glyphs, unmapped, invisible } = readGlyphs(pdfium, page, bounds);
  const angle =
    glyphs.length > 0
      ? commonest(glyphs, (glyph) => glyph.angle)
      : pdfium.call('FPDFPage_GetRotation', page) * 90;
  const sheet = boxAt(angle, bounds);
  const { rules, shapes, images } = readGraphics(pdfium, page, angle);
  const { fields, remarks } = readAnnotations(pdf, page, angle);

  const strikes = remarks
    .flatMap(({ kind, spans }) => (kind === 'Strike-out' ? spans : []))
    .map((span) => ({ ...span, top: middleY(span), bottom: middleY(span) }));
  const isArabic = isRightToLeft(glyphs.map(({ text }) => text).join(''));
  const readPieces = (some: typeof glyphs, plain: Box[]) =>
    toPieces(some, { ...rules, plain }, angle).map((piece) =>
      Object.assign(piece, { text: inReadingOrder(piece.text, isArabic) }),
    );
  const quoteOf = (spans: Box[]) =>
    spans
      .flatMap((span) =>
        readPieces(
          glyphs.filter((glyph) => holds(span, glyph)).map((glyph) => ({ ...glyph })),
          [],
        ),
      )
      .map(({ text }) => text)
      .join(' ');
  const quotes = remarks.map(({ spans }) => quoteOf(spans));
  const pieces = readPieces(glyphs, [...rules.plain, ...strikes]);
  const drawings = findDrawings(shapes, pieces, sheet);
  for (const { isTicked, ...box } of findCheckBoxes(shapes, pieces))
    if (![...drawings, ...fields].some((other) => touches(other, box)))
      fields.push({ ...box, value: isTicked ? 'x' : ' ', description: '', name: '', isTick: true });
  placeFields(pieces, fields);

  let advice = howToSee;
  /** The advice is given once a page. */
  function unseen(what: string): string {
    const text = `[${what}${advice && (/[.!?]$/.test(what) ? '' : '.')}${advice}]`;
    advice = '';
    return text;
  }
  // A picture may be stored in strips.
  const pictures = clusters(
    images.filter((image) => touches(image, sheet)),
    0.5,
  ).filter((picture) => Math.min(widthOf(picture), heightOf(picture)) >= MIN_PICTURE_SIDE);
  const covered = pictures.reduce(
    (sum, picture) => sum + overlapX(picture, sheet) * overlapY(picture, sheet),
    0,
  );
  const isScan = covered > areaOf(sheet) / 2 && invisible > glyphs.length / 2;
  const isPicture = covered > areaOf(sheet) / 2 && glyphs.length < FEW_CHARACTERS;

  const lead: string[] = [];
  if (isScan)
    lead.push(unseen('This page is a scan. Its text was recognised by a program, and may have errors.'));
  else if (isPicture)
    lead.push(unseen('This page is mostly a picture, and any text in the picture is not read.'));
  else if (pieces.length === 0 && pictures.length + drawings.length === 0)
    lead.push(
      shapes.length + images.length > 0
        ? unseen('This page has no text, only graphics.')
        : '[No text on this page.]',
    );
  if (unmapped > Math.min(20, glyphs.length / 10))
    lead.push(
      unseen('A font on this page does not say what its characters are, so some of the text may be wrong.'),
    );

  const descriptions = pictures.length > 0 ? readDescriptions(pdfium, page) : undefined;
  const notices: Notice[] = [];
  const figures = [
    ...drawings.map((box) => ({ box, what: 'Chart or drawing' })),
    ...pictures.flatMap((box) => {
      const description = oneLine(box.members.map(({ id }) => descriptions?.get(id)).find(Boolean) ?? '');
      const isCovered =
        isScan ||
        isPicture ||
        drawings.some((drawing) => holds(drawing, box) && areaOf(drawing) > areaOf(box));
      return description || !isCovered
        ? [{ box, what: description ? `Image: ${description}` : 'Image' }]
        : [];
    }),
  ];
  for (const { box, what } of figures.sort((a, b) => a.box.top - b.box.top))
    notices.push({ ...box, text: unseen(what), isFigure: true });
  for (const [index, remark] of remarks.entries()) {
    const { kind, author, text, isDrawn } = remark;
    const quote = quotes[index];
    // An address that is printed needs no repeating.
    if (kind === 'Link' && quote?.includes(text.replace(/^(https?:\/\/|mailto:)|\/$/g, ''))) continue;
    const what = `${kind}${author && ` by ${author}`}${quote && ` on "${quote}"`}${text && `: ${text}`}`;
    notices.push({ ...remark, text: isDrawn ? unseen(what) : `[${what}]`, isFigure: false });
  }
  const body = layOut(pieces, findTables(pieces, rules, drawings), notices);
  return {
    text: [...lead, body].join('\n\n').trim(),
    hasText: pieces.length > 0 || remarks.some(({ text, kind }) => text && kind !== 'Link'),
    isPicture: (isPicture && !isScan) || (pieces.length === 0 && shapes.length + images.length > 0),
  };
}

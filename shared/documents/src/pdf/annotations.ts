// What lies over a page: the fields of a form, comments and links.
import { oneLine } from '../formats/marks.ts';
import {
  around,
  type Box,
  boxAt,
  distance,
  heightOf,
  middleY,
  overlapX,
  overlapY,
  widthOf,
} from './geometry.ts';
import { extentOf } from './glyphs.ts';
import type { Pdf } from './pdfium.ts';
import { type Piece, usualSize } from './pieces.ts';

interface Field extends Box {
  value: string;
  /** What the form tells a screen reader. */
  description: string;
  name: string;
  isTick: boolean;
}

interface Remark extends Box {
  kind: string;
  author: string;
  /** Of a link, its address. */
  text: string;
  /** The stretches of text that it is about. */
  spans: Box[];
  /** Whether it shows something that is not text. */
  isDrawn: boolean;
}

/** By PDFium's number for the subtype. */
const KINDS: Record<number, string> = {
  1: 'Comment',
  2: 'Link',
  3: 'Text box',
  9: 'Highlight',
  10: 'Underline',
  11: 'Underline',
  12: 'Strike-out',
  13: 'Stamp',
  14: 'Insertion',
  15: 'Handwriting',
  17: 'Attached file',
  28: 'Proposed redaction',
};
const [LINK, STAMP, INK, POPUP, ATTACHMENT, WIDGET] = [2, 13, 15, 16, 17, 20];
const [BUTTON, CHECK_BOX, RADIO_BUTTON, COMBO_BOX, LIST_BOX, SIGNATURE] = [1, 2, 3, 4, 5, 7];
const HIDDEN_FLAGS = 0x22;
const PASSWORD_FLAG = 0x2000;

export function readAnnotations({ pdfium, handle, form }: Pdf, page: number, angle: number) {
  const [fields, remarks]: [Field[], Remark[]] = [[], []];
  const entry = (annotation: number, key: string) =>
    oneLine(pdfium.text('FPDFAnnot_GetStringValue', [annotation, pdfium.key(key)]));

  function readField(widget: number, box: Box): void {
    const at = [form, widget];
    const type = pdfium.call('FPDFAnnot_GetFormFieldType', ...at);
    if (type === BUTTON) return;
    const isTick = type === CHECK_BOX || type === RADIO_BUTTON;
    let value = pdfium.text('FPDFAnnot_GetFormFieldValue', at) || entry(widget, 'V');
    if (isTick) value = pdfium.call('FPDFAnnot_IsChecked', ...at) ? 'x' : ' ';
    else if (type === SIGNATURE)
      value = pdfium.call('FPDFAnnot_HasKey', widget, pdfium.key('V')) ? 'signed' : '';
    else if (type === COMBO_BOX || type === LIST_BOX) {
      // The value is a code, such as "SE", where the reader sees "Sweden".
      const chosen = Array.from(
        { length: pdfium.call('FPDFAnnot_GetOptionCount', ...at) },
        (_, index) => index,
      )
        .filter((index) => pdfium.call('FPDFAnnot_IsOptionSelected', ...at, index))
        .map((index) => pdfium.text('FPDFAnnot_GetOptionLabel', [...at, index]));
      value = chosen.join(', ') || value;
    } else if (value && pdfium.call('FPDFAnnot_GetFormFieldFlags', ...at) & PASSWORD_FLAG) value = '••••';
    const description = oneLine(pdfium.text('FPDFAnnot_GetFormFieldAlternateName', at));
    const name = oneLine(pdfium.text('FPDFAnnot_GetFormFieldName', at));
    fields.push({ ...box, value: isTick ? value : oneLine(value), description, name, isTick });
  }

  function readRemark(annotation: number, type: number, box: Box): void {
    // A comment with formatting may have only its XHTML.
    let text = entry(annotation, 'Contents') || oneLine(entry(annotation, 'RC').replaceAll(/<[^>]*>/g, ' '));
    if (type === LINK) {
      const action = pdfium.call('FPDFLink_GetAction', pdfium.call('FPDFAnnot_GetLink', annotation));
      text = oneLine(pdfium.text('FPDFAction_GetURIPath', [handle, action], 'utf8'));
      if (!text) return;
    } else if (type === ATTACHMENT) {
      const name = pdfium.text('FPDFAttachment_GetName', [
        pdfium.call('FPDFAnnot_GetFileAttachment', annotation),
      ]);
      text = oneLine(text.includes(name) ? text : `${name} ${text}`);
    } else if (type === STAMP) text ||= entry(annotation, 'Name');
    const spans = Array.from(
      { length: pdfium.call('FPDFAnnot_CountAttachmentPoints', annotation) },
      (_, index) => {
        const corners = pdfium.numbers('float', 8, 'FPDFAnnot_GetAttachmentPoints', [annotation, index], 1);
        return around([boxAt(angle, corners.slice(0, 4)), boxAt(angle, corners.slice(4))]);
      },
    );
    const isReply = pdfium.call('FPDFAnnot_HasKey', annotation, pdfium.key('IRT')) && type === 1;
    remarks.push({
      ...box,
      kind: isReply ? 'Reply' : (KINDS[type] ?? 'Drawn mark'),
      author: entry(annotation, 'T'),
      text,
      spans: spans.length === 0 && type === LINK ? [box] : spans,
      isDrawn: type === STAMP || type === INK || !KINDS[type],
    });
  }

  for (let index = 0, count = pdfium.call('FPDFPage_GetAnnotCount', page); index < count; index++) {
    const annotation = pdfium.call('FPDFPage_GetAnnot', page, index);
    if (!annotation) continue;
    const type = pdfium.call('FPDFAnnot_GetSubtype', annotation);
    const box = boxAt(angle, pdfium.numbers('float', 4, 'FPDFAnnot_GetRect', [annotation], 1));
    const isShown = type !== POPUP && !(pdfium.call('FPDFAnnot_GetFlags', annotation) & HIDDEN_FLAGS);
    if (isShown && type === WIDGET) readField(annotation, box);
    else if (isShown) readRemark(annotation, type, box);
    pdfium.call('FPDFPage_CloseAnnot', annotation);
  }
  return { fields, remarks };
}

export const nearest = <Item extends Box>(items: Item[], box: Box): Item | undefined =>
  items.reduce<Item | undefined>(
    (best, item) => (best && distance(best, box) <= distance(item, box) ? best : item),
    undefined,
  );

/** Puts each field among the pieces, in brackets, beside its label. A label that is elsewhere is repeated in them. */
export function placeFields(pieces: Piece[], fields: Field[]): void {
  const printed = [...pieces];
  for (const field of fields.sort((a, b) => a.left - b.left || a.top - b.top)) {
    const row = pieces.filter((piece) => overlapY(piece, field) > Math.min(piece.size, heightOf(field)) / 2);
    const before = nearest(
      row.filter((piece) => piece.left < field.left - 1),
      field,
    );
    const after = nearest(
      row.filter((piece) => piece.left >= field.left - 1),
      field,
    );
    const isOver = (piece: Piece) =>
      piece.top < field.top + 2 && overlapX(piece, field) > 0 && piece.left > field.left - 20;
    const over = nearest(
      printed.filter((piece) => isOver(piece) && distance(piece, field) < piece.size),
      field,
    );
    const isTickFirst =
      field.isTick &&
      after &&
      distance(after, field) <
        Math.min(after.size * 2, before ? distance(before, field) + after.size : Infinity);
    if (isTickFirst && !/^\[.\]/.test(after.text)) {
      Object.assign(after, { text: `[${field.value}] ${after.text}`, left: field.left });
      continue;
    }
    const isBeside =
      before &&
      printed.includes(before) &&
      !before.text.endsWith(']') &&
      (!over || /:[\s_.]*$/.test(before.text));
    let label = field.description || (isBeside ? '' : (over?.text ?? (before ? '' : field.name)));
    if (
      (!field.value && (before || over)) ||
      (isBeside && before.text.toLowerCase().includes(label.toLowerCase()))
    )
      label = '';
    const value = field.value || '____';
    const text = field.isTick
      ? `[${value}] ${label}`.trim()
      : `[${label && `${label.replace(/[:.]$/, '')}: `}${value}]`;
    if (isBeside && (/[:_][\s_.]*$/.test(before.text) || overlapX(before, field) > 0)) {
      Object.assign(before, {
        text: `${before.text.replace(/\s*_+$/, '')} ${text}`,
        right: Math.max(before.right, field.left + 1),
      });
      continue;
    }
    const neighbour = isBeside ? before : (before ?? over ?? nearest(pieces, field));
    const size = Math.min(neighbour?.size ?? 10, usualSize(printed) || 10);
    const y = before && before !== over && (isBeside || !over) ? before.y : middleY(field) + size * 0.3;
    const right = field.left + Math.min(widthOf(field), text.length * size * 0.5);
    const at = neighbour
      ? pieces.indexOf(neighbour) + (neighbour.top < field.bottom && (before || neighbour.bottom < y) ? 1 : 0)
      : 0;
    pieces.splice(at, 0, { text, left: field.left + 1, right, ...extentOf(y, size), y, size, angle: 0 });
  }
}

import { type Box, boxAt } from './geometry.ts';
import { INVISIBLE, type Pdfium } from './pdfium.ts';

/** Text on a baseline. Its box is as seen when it is upright, and goes by the font size, not by the ink. */
export interface Printed extends Box {
  text: string;
  y: number;
  size: number;
  /** In degrees, against the clock. */
  angle: number;
}

export interface Glyph extends Printed {
  /** Whether PDFium takes the gap before it for a space. */
  isApart: boolean;
}

const STROKED = 1;
/** The lines of a scan are a little askew. */
const LEVEL_DEGREES = 4;
export const IDEOGRAPH = /[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]/;

type Ticks = Record<number, string>;
/** These fonts have their boxes and ticks in the place of letters. */
const TICKS: Record<string, Ticks> = {
  wingdings: { 111: '☐', 168: '☐', 120: '☒', 253: '☒', 254: '☑', 251: '✗', 252: '✓' },
  wingdings2: { 163: '☐', 82: '☑', 83: '☒', 84: '☒', 79: '✗', 80: '✓' },
};

export const extentOf = (y: number, size: number) => ({ top: y - size * 0.8, bottom: y + size * 0.2 });

/** The characters within `bounds`, in the order in which they are drawn. A ligature is one glyph. */
export function readGlyphs(pdfium: Pdfium, page: number, bounds: number[]) {
  const hidden = widenEmptyText(pdfium, page);
  const textPage = pdfium.call('FPDFText_LoadPage', page);
  const visible = boxAt(0, bounds);
  const glyphs: Glyph[] = [];
  const counts = { unmapped: 0, invisible: 0 };
  let font = { object: 0, size: 0, angle: 0, isInvisible: false, ticks: {} as Ticks | undefined };
  const ticksByFont = new Map<number, Ticks | undefined>();
  let before = { object: 0, x: 0, y: 0 };
  let isApart = false;
  for (let index = 0, count = pdfium.call('FPDFText_CountChars', textPage); index < count; index++) {
    const at = [textPage, index];
    const code = pdfium.call('FPDFText_GetUnicode', textPage, index);
    const object = pdfium.call('FPDFText_GetTextObject', textPage, index);
    if (!object || (code <= 32 && pdfium.call('FPDFText_IsGenerated', textPage, index))) {
      isApart = true;
      continue;
    }
    if (object !== font.object) {
      const [a = 1, b = 0, c = 0, d = 1] = pdfium.numbers('float', 6, 'FPDFText_GetMatrix', at, 1);
      const points = pdfium.call('FPDFText_GetFontSize', textPage, index) || 1;
      const degrees = (Math.atan2(b * points, a * points) * 180) / Math.PI + 360;
      const square = Math.round(degrees / 90) * 90;
      const face = pdfium.call('FPDFTextObj_GetFont', object);
      if (!ticksByFont.has(face)) {
        const name = pdfium.text('FPDFFont_GetBaseFontName', [face], 'utf8');
        ticksByFont.set(
          face,
          TICKS[/wingdings\W?\d?/i.exec(name)?.[0].toLowerCase().replace(/\W/, '') ?? ''],
        );
      }
      font = {
        object,
        ticks: ticksByFont.get(face),
        size: Math.abs((points * (a * d - b * c)) / Math.hypot(a, b)) || 1,
        angle: (Math.abs(degrees - square) < LEVEL_DEGREES ? square : Math.round(degrees)) % 360,
        isInvisible: hidden.has(object) || pdfium.call('FPDFTextObj_GetTextRenderMode', object) === INVISIBLE,
      };
    }
    const [x = 0, y = 0] = pdfium.numbers('double', 2, 'FPDFText_GetCharOrigin', at);
    const { angle } = font;
    const reach = font.size;
    if (x < visible.left - reach || x > visible.right || -y < visible.top || -y > visible.bottom + reach)
      continue;
    const isUnmapped = code !== 32 && pdfium.call('FPDFText_HasUnicodeMapError', textPage, index) === 1;
    const tick = font.ticks?.[code > 0xf000 ? code - 0xf000 : code];
    const text = tick ?? textOf(code, isUnmapped);
    if (isUnmapped && !tick) counts.unmapped++;
    if (font.isInvisible) counts.invisible++;

    const last = glyphs.at(-1);
    const isInPlace = object === before.object && x === before.x;
    const isVertical = isInPlace && angle === 0 && before.y - y > reach / 2 && before.y - y < reach * 2;
    if (
      last &&
      ((isInPlace && y === before.y && last.text !== ' ' && text !== ' ') ||
        (isVertical && IDEOGRAPH.test(text)))
    )
      // Word names each letter of a formula twice.
      last.text = (last.text + text).replace(/([\u{1d400}-\u{1d7ff}])\1/u, '$1');
    else {
      const box = boxAt(angle, pdfium.numbers('float', 4, 'FPDFText_GetLooseCharBox', at, 1));
      const { left, top: baseline } = boxAt(angle, [x, y]);
      // A bitmap font has a scale of its own, so its nominal size can be anything.
      const height = box.bottom - box.top;
      if (height > font.size * 4) font.size = height * 1.4;
      const { size } = font;
      const { top, bottom } = extentOf(baseline, size);
      glyphs.push({
        text,
        left,
        right: Math.max(left, box.right),
        top,
        bottom,
        y: baseline,
        size,
        angle,
        isApart,
      });
    }
    before = { object, x, y };
    isApart = false;
  }
  pdfium.call('FPDFText_ClosePage', textPage);
  return { glyphs, ...counts };
}

/**
 * PDFium skips text without ink, such as a lone character of a font that is not in the file. An outline gives it a
 * width. Returns those objects that were invisible before.
 */
function widenEmptyText(pdfium: Pdfium, page: number): Set<number> {
  const hidden = new Set<number>();
  for (const object of pdfium.textObjects(page)) {
    const [left = 0, , right = 0] = pdfium.numbers('float', 4, 'FPDFPageObj_GetBounds', [object]);
    if (right - left > 0.01) continue;
    if (pdfium.call('FPDFTextObj_GetTextRenderMode', object) === INVISIBLE) hidden.add(object);
    pdfium.call('FPDFTextObj_SetTextRenderMode', object, STROKED);
    pdfium.call('FPDFPageObj_SetStrokeWidth', object, 1);
    pdfium.call('FPDFPageObj_Transform', object, 1, 0, 0, 1, 0, 0);
  }
  return hidden;
}

function textOf(code: number, isUnmapped: boolean): string {
  if (code > 32 && code < 127) return String.fromCharCode(code);
  // PDFium gives 2 for a hyphen at the end of a line.
  if ((code === 2 && !isUnmapped) || code === 0xad) return '-';
  if (code > 0x10ffff) return '\ufffd';
  const text = String.fromCodePoint(code);
  if (/\s/.test(text) && !isUnmapped) return ' ';
  if (/[\p{Cc}\ufffe\uffff]/u.test(text)) return isUnmapped ? '\ufffd' : '';
  // Ligatures, the joined forms of Arabic letters, and radicals that stand in for ideographs.
  return /[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]/.test(text) ? text.normalize('NFKC') : text;
}

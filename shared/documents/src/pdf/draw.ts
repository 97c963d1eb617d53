import type { Pixels } from '../images/pixels.ts';
import { DocumentError } from '../section.ts';
import { INVISIBLE, Pdfium } from './pdfium.ts';

const WITH_ANNOTATIONS = 0x01;
const AS_RGBA = 0x10;
const WHITE = 0xffffffff;

/** A page as a viewer shows it, with its form filled, at the scale that `scaleOf` gives for its size in points. */
export async function drawPage(
  bytes: Uint8Array,
  number: number,
  scaleOf: (width: number, height: number) => number,
): Promise<Pixels & { pageCount: number; lacksFont: boolean }> {
  const pdf = (await Pdfium.load()).open(bytes);
  const { pdfium, form, pageCount } = pdf;
  try {
    if (!Number.isInteger(number) || number < 1 || number > pageCount) {
      const pages = pageCount === 1 ? 'only page 1' : `pages 1 to ${pageCount}`;
      throw new DocumentError('unsupported', `has no page ${number}. It has ${pages}.`);
    }
    return pdf.withPage(number, (page) => {
      const points = [pdfium.call('FPDF_GetPageWidthF', page), pdfium.call('FPDF_GetPageHeightF', page)];
      const scale = scaleOf(...(points as [number, number]));
      const [width = 1, height = 1] = points.map((side) => Math.max(1, Math.round(side * scale)));
      const bitmap = pdfium.call('FPDFBitmap_Create', width, height, 1);
      if (!bitmap) throw new RangeError('Out of memory');
      pdfium.call('FPDFBitmap_FillRect', bitmap, 0, 0, width, height, WHITE);
      const args = [bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS | AS_RGBA];
      pdfium.call('FPDF_RenderPageBitmap', ...args);
      pdfium.call('FPDF_FFLDraw', form, ...args);
      const start = pdfium.call('FPDFBitmap_GetBuffer', bitmap) >>> 0;
      const data = new Uint8Array(pdfium.heap.subarray(start, start + width * height * 4));
      pdfium.call('FPDFBitmap_Destroy', bitmap);
      return { data, width, height, pageCount, lacksFont: lacksFont(pdfium, page) };
    });
  } finally {
    pdf.close();
  }
}

/** PDFium has stand-ins only for Western fonts, and draws nothing for other text whose font is not in the file. */
function lacksFont(pdfium: Pdfium, page: number): boolean {
  const textPage = pdfium.call('FPDFText_LoadPage', page);
  const isLacking = [...pdfium.textObjects(page)].some(
    (object) =>
      !pdfium.call('FPDFFont_GetIsEmbedded', pdfium.call('FPDFTextObj_GetFont', object)) &&
      pdfium.call('FPDFTextObj_GetTextRenderMode', object) !== INVISIBLE &&
      /(?!\p{Script=Latin}|\p{Script=Greek})\p{L}/u.test(
        pdfium.text('FPDFTextObj_GetText', [object, textPage]),
      ),
  );
  pdfium.call('FPDFText_ClosePage', textPage);
  return isLacking;
}

import { fileNames } from '../formats/marks.ts';
import { LIMITS } from '../limits.ts';
import { DocumentError } from '../section.ts';
import type { Pdf } from './pdfium.ts';

export const attachmentNames = ({ pdfium, handle }: Pdf): string[] =>
  fileNames(
    Array.from({ length: pdfium.call('FPDFDoc_GetAttachmentCount', handle) }, (_, index) =>
      pdfium.text('FPDFAttachment_GetName', [pdfium.call('FPDFDoc_GetAttachment', handle, index)]),
    ),
  );

export function attachmentAt({ pdfium, handle }: Pdf, index: number): Buffer {
  const attachment = pdfium.call('FPDFDoc_GetAttachment', handle, index);
  const copyTo = (pointer: number, length: number) =>
    pdfium.numbers('int', 1, 'FPDFAttachment_GetFile', [attachment, pointer, length]);
  const [length = 0] = copyTo(0, 0);
  if (length > LIMITS.memberBytes)
    throw new DocumentError('too large', 'has an attachment over the limit. Save it from a PDF reader.');
  const pointer = pdfium.allocate(length);
  copyTo(pointer, length);
  const bytes = Buffer.from(pdfium.heap.subarray(pointer, pointer + length));
  pdfium.call('free', pointer);
  return bytes;
}

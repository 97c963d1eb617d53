/// <reference path="../libraries.d.ts" />
// Adobe's character maps, which a PDF in Japanese, Chinese or Korean may name instead of holding them.
export { default as cmaps } from 'directory:pdfjs-dist/cmaps';

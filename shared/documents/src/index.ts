// Importing this is cheap: each format's libraries are read from disk when a file first needs them. The work is
// synchronous and can take seconds, so call `readDocument` and `fitImage` on a worker thread.
export { advance, countCodePoints } from './code-points.ts';
export {
  type Conversion,
  convertDocument,
  documentContainerOf,
  readDocument,
} from './document.ts';
export { type FittedImage, fitImage, imageTypeOf } from './images/fit.ts';
export { LIMITS } from './limits.ts';
export { DocumentError, type OpenDocument, type Section } from './section.ts';

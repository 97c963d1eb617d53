// Importing this is cheap: each format's libraries are read from disk when a file first needs them. The work is
// synchronous and can take seconds, so call `readDocument` and `fitImage` on a worker thread.
export { advance, countCodePoints } from './code-points.ts';
export { documentContainerOf } from './container.ts';
export { type Conversion, convertDocument, type DocumentOptions, gather, readDocument } from './document.ts';
export { table, tableRow } from './formats/table.ts';
export { type FittedImage, fitImage, imageTypeOf, renderPage } from './images/fit.ts';
export { LIMITS } from './limits.ts';
export { memberPath, namesMembers, readMember } from './members.ts';
export { phraseSource } from './phrase.ts';
export { asDocumentError, DocumentError, type OpenDocument, type Section, type ValueRow } from './section.ts';
export { type Selection, selector } from './selection.ts';

const MEBIBYTE = 2 ** 20;

export const LIMITS = {
  /** What all the entries of an archive may expand to. */
  archiveBytes: 1024 * MEBIBYTE,
  archiveEntries: 200_000,
  /** One part that is parsed as a whole, such as a Word file's text or a chapter. Sheets are streamed. */
  partBytes: 64 * MEBIBYTE,
  /** One file that is read out of an archive or a message. */
  memberBytes: 256 * MEBIBYTE,
  /** Archives and messages inside one another. */
  nesting: 4,
  /** The Markdown of one document. */
  characters: 64_000_000,
  /** Decoding takes about 10 bytes a pixel. */
  pixels: 110_000_000,
};

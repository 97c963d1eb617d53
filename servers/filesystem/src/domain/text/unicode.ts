/** An accented letter may be stored as one character or as two, and both look the same. */
export const unicodeForms = (text: string): string[] => [
  ...new Set([text, text.normalize('NFC'), text.normalize('NFD')]),
];

/** What a line looks like: without its margins, in one Unicode form, and with one kind of space. */
export const normalizeLine = (line: string): string =>
  /[\x80-\uffff]/.test(line)
    ? line
        .trim()
        .normalize()
        .replaceAll(/\p{Zs}/gu, ' ')
    : line.trim();

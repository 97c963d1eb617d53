/** An underscore inside a word means nothing to Markdown, and snake_case names must stay as they are. */
const MARKUP = /[\\*`[\]]|_(?:(?<![\p{L}\d]_)|(?![\p{L}\d]))/gu;
const BLOCK_MARK = /^(\d+(?=\. )|(?=[-=>]|\+ |#{1,6} |~~~))/;

/** Searching a longer text for pairs of marks could take quadratic time. */
const MAX_TEX_TEXT = 20_000;
/** TeX that a script would typeset. A pair of prices, as in "$5 or $6", is not. */
const RAW_TEX =
  /(\$\$[^$]+\$\$|\$(?=\S)[^$\n]*[\\^_][^$\n]*(?<=\S)\$|\\\(.+?\\\)|\\\[.+?\\\]|\\begin\{[a-z*]+\}.+\\end\{[a-z*]+\})/s;

/** Keeps a page's text from being read as Markdown. */
export function escapeText(text: string): string {
  const parts = /[$\\]/.test(text) && text.length < MAX_TEX_TEXT ? text.split(RAW_TEX) : [text];
  return parts.map((part, at) => (at % 2 ? part : part.replaceAll(MARKUP, '\\$&'))).join('');
}

/** Keeps a line from being read as a list, a heading or a quote. */
export const escapeLineStart = (text: string): string => text.replace(BLOCK_MARK, '$1\\');

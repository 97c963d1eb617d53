// For text that is Markdown already, whether a site served it or a document was converted to it.
import { headings } from './outline.ts';

const slug = (text: string): string => text.toLowerCase().replaceAll(/[^\p{L}\d]/gu, '');

/** Where the heading starts that a fragment names, as sites make their ids from headings. A PDF's is `page=3`. */
export function headingIndex(markdown: string, fragment: string): number | undefined {
  for (const { index, describe } of headings(markdown, 'converted'))
    if (slug(describe()) === slug(fragment)) return index;
  return undefined;
}

const CODE_OR_LINK =
  /^ *(`{3,}|~{3,})[\s\S]*?^ *\1|`[^`\n]+`|\[((?:[^[\]\n]|\[[^[\]\n]*\])*)\]\((?:[^()\n]|\([^()\n]*\))*\)/gm;

/** Each link as its text, and each image as `![its description]`. Code stays as it is. */
export const withoutTargets = (markdown: string): string =>
  markdown.replaceAll(CODE_OR_LINK, (whole, _fence, text: string | undefined, index: number) => {
    if (text === undefined) return whole;
    return markdown[index - 1] === '!' ? `[${text}]` : withoutTargets(text);
  });

import robotsParser from 'robots-parser';

/** The parser wants whole URLs, and only compares their origins. */
const ORIGIN = 'http://site.invalid';

/** Any other record, such as a sitemap, would end a group in the parser, which RFC 9309 forbids. */
const RECORD = /^\s*(user-agent|allow|disallow|crawl-delay)\s*:/i;

/** The line of a robots.txt that forbids `path`, if one does. */
export function forbiddingRule({ text, path, userAgent }: Record<'text' | 'path' | 'userAgent', string>) {
  const lines = text.split(/\r\n?|\n/).filter((line) => RECORD.test(line));
  const records = lines.map((line) =>
    withoutNeedlessEscapes(line).replace(/^\s*user-agent\s*:\s*([\w.-]+).*/i, 'user-agent: $1'),
  );
  // The last record makes a final group without rules count as a group.
  const robots = robotsParser(`${ORIGIN}/robots.txt`, [...records, 'allow:'].join('\n'));
  const url = ORIGIN + withoutNeedlessEscapes(path);
  const product = /[\w.-]+/.exec(userAgent)?.[0];
  if (!robots.isDisallowed(url, product)) return undefined;
  return lines[robots.getMatchingLineNumber(url, product) - 1]?.trim() ?? '';
}

/** `/%7Eann` and `/~ann` are one path, and so are `/a[1]` and `/a%5B1%5D`. */
function withoutNeedlessEscapes(text: string): string {
  return text
    .replaceAll(/%([\da-f]{2})/gi, (escaped, hex) => {
      const character = String.fromCharCode(Number.parseInt(hex, 16));
      return /[\w.~-]/.test(character) ? character : escaped;
    })
    .replaceAll(/[[\]|^]/g, encodeURIComponent);
}

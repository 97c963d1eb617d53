import robotsParser from 'robots-parser';

/** The parser wants whole URLs, and only compares their origins. */
const ORIGIN = 'http://site.invalid';

/** Any other record, such as a sitemap or a crawl delay, would end a group in the parser, which RFC 9309 forbids. */
const RECORD = /^\s*(user-agent|allow|disallow)\s*:/i;

/** The line of a robots.txt that forbids `path`, if one does. */
export function forbiddingRule({ text, path, userAgent }: Record<'text' | 'path' | 'userAgent', string>) {
  const lines = text.split(/\r\n?|\n/).filter((line) => RECORD.test(line));
  const records = lines.map((line) =>
    // A `$` ends a rule, and anywhere else it is the character itself.
    canonical(line)
      .replaceAll(/\$(?!\s*(#|$))/g, '%24')
      .replace(/^\s*user-agent\s*:\s*([\w.-]+).*/i, 'user-agent: $1'),
  );
  // The last record makes a final group without rules count as a group.
  const robots = robotsParser(`${ORIGIN}/robots.txt`, [...records, 'allow:'].join('\n'));
  const url = ORIGIN + canonical(path).replaceAll('*', '%2A').replaceAll('$', '%24');
  const product = /[\w.-]+/.exec(userAgent)?.[0];
  if (!robots.isDisallowed(url, product)) return undefined;
  return lines[robots.getMatchingLineNumber(url, product) - 1]?.trim() ?? '';
}

/** `/%7Eann` and `/~ann` are one path, and so are `/a[1]` and `/a%5B1%5D`, or `?u=https%3A%2F%2Fa` and `?u=https://a`. */
function canonical(text: string): string {
  const queryStart = text.search(/\?|$/);
  return text
    .replaceAll(/%([\da-f]{2})/gi, (escaped, hex, index: number) => {
      const character = String.fromCharCode(Number.parseInt(hex, 16));
      return (index > queryStart ? /[\w.~:/?@,;!()-]/ : /[\w.~-]/).test(character) ? character : escaped;
    })
    .replaceAll(/[[\]|^']/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

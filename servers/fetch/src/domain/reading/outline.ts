import type { Hit, Syntax } from './content.ts';

export function headings(text: string, syntax: Syntax): Iterable<Hit> {
  return syntax === 'html' ? htmlHeadings(text) : markdownHeadings(text);
}

function* htmlHeadings(html: string): Iterable<Hit> {
  for (const { index, 1: level, 2: inner = '' } of html.matchAll(
    /<h([1-6])\b[^<>]*>(.{0,2000}?)<\/h[1-6]/gis,
  )) {
    yield { index, describe: () => `${'#'.repeat(Number(level))} ${inner.replaceAll(/<[^<>]*>/g, '')}` };
  }
}

/** Also those in quotes and lists, but not the comments in a code block or in front matter. */
function* markdownHeadings(text: string): Iterable<Hit> {
  const frontMatter = /^---\r?\n.{0,5000}?\n---\r?\n/s.exec(text)?.[0].length ?? 0;
  let fence: string | undefined;
  let above = { index: 0, line: '' };
  for (const { index, 0: line } of text.matchAll(/^.*$/gm)) {
    // The pattern also matches between the CR and LF of a Windows line end.
    if (index < frontMatter || (text[index] === '\n' && text[index - 1] === '\r')) continue;
    const content = line.replace(/^[\s>]*(?:(?:[-*+]|\d+\.) +)?/, '');
    const marks = /^(`{3,}(?!.*`)|~{3,})/.exec(content)?.[0];
    const previous = above;
    above = { index, line: '' };
    if (fence) {
      if (marks?.startsWith(fence) && content.trim() === marks) fence = undefined;
    } else if (marks) {
      fence = marks;
    } else if (/^#{1,6}[ \t]+\S/.test(content) && !/^( {4}|\t)/.test(line)) {
      yield { index, describe: () => withoutLinks(content) };
    } else if (previous.line && /^(={3,}|-{3,})\s*$/.test(line)) {
      yield { index: previous.index, describe: () => `${line[0] === '=' ? '#' : '##'} ${previous.line}` };
    } else if (content === line) {
      above = { index, line };
    }
  }
}

const withoutLinks = (heading: string): string =>
  heading.slice(0, 2000).replaceAll(/!?\[([^[\]]*)\]\((?:\\.|[^\\)])*\)/g, '$1');

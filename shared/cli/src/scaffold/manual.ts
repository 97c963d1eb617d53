import type { Files } from './files.ts';

interface Remaining {
  chosen: Set<string>;
  /** The tools, flags and variables that were left out. */
  gone: Set<string>;
  files: Files;
}

/** In a README, `<!-- undo -->` marks its line as that feature's. Alone under a heading, it marks the section. */
const MARK = / ?<!-- ([a-z-]+) -->/g;

/** A README without the sections, examples, rows and sentences that are about features left out. */
export function manualWithout(manual: string, { chosen, gone, files }: Remaining): string {
  const isMarked = (text: string) => [...text.matchAll(MARK)].some(([, name = '']) => !chosen.has(name));
  const sections = manual.split(/^(?=#{2,3} )/m).filter((text) => !isMarked(text.split('\n')[1] ?? ''));
  const anchors = sections.map((text) => anchorOf(text.split('\n')[0] ?? ''));
  const isDead = (text: string) =>
    isMarked(text) ||
    (text.match(/`[^`]+`/g) ?? []).some((code) => code.match(/[\w-]+/g)?.some((word) => gone.has(word))) ||
    [...text.matchAll(/\]\((#[^)]+|(?:src|test)\/[^)]+)\)/g)].some(
      ([, link = '']) => ![...anchors, ...Object.keys(files)].some((known) => known.startsWith(link)),
    );

  function trimmed(block: string): string {
    if (block.startsWith('```sh'))
      return block.replace(/^(?!`).*\n/gm, (line) => (isDead(`\`${line}\``) ? '' : line));
    // Any other example goes whole, with the line that introduces it.
    if (block.includes('```')) return isDead(block) ? '' : block;
    if (/^(\||- |\d\. )/.test(block)) {
      const rows = block.split(/\n(?! )/).filter((row) => !isDead(row));
      return block[0] === '|' && rows.length <= 2 ? '' : rows.join('\n');
    }
    if (isMarked(block)) return '';
    return block
      .split(/(?<=\.\s)(?=[A-Z`[])/)
      .filter((sentence) => !isDead(sentence))
      .join('');
  }

  const blocksOf = (text: string) =>
    text.match(/(?:```.*?```|[^\n]|\n(?!\n)|(?<=[:`])\n\n(?=```(?!sh)))+/gs) ?? [];
  return `${sections
    .map((section) => blocksOf(section).map((block) => trimmed(block.trim()).replace(MARK, '').trim()))
    .map((blocks) => blocks.filter(Boolean))
    .flatMap((blocks) => (blocks.length > 1 ? blocks : []))
    .join('\n\n')}\n`;
}

const anchorOf = (heading: string): string =>
  `#${heading
    .toLowerCase()
    .replace(/^#+ |[^\w -]/g, '')
    .replaceAll(' ', '-')}`;

import type { Hit, Syntax } from './content.ts';

const CONTEXT = 80;

/** What Markdown puts in the middle of a sentence: emphasis, code marks, escapes, and a link's target. */
const MARKUP = String.raw`[*_\x60\[\\]|\]\((?:\\.|[^\s\\)]){0,2000}\)`;
const LOOKALIKES = ["'‘’", '"“”', '-‐‑–—'];

export function* matches(text: string, syntax: Syntax, phrase: string): Iterable<Hit> {
  for (const { index, 0: match } of text.matchAll(patternOf(phrase, syntax === 'converted'))) {
    const from = Math.max(0, index - CONTEXT);
    const to = index + match.length + CONTEXT;
    yield {
      index,
      describe: () => `${from > 0 ? '…' : ''}${text.slice(from, to)}${to < text.length ? '…' : ''}`,
    };
  }
}

/** Matches the phrase as a reader sees it, whatever its case, line breaks, quote style and added markup. */
function patternOf(phrase: string, skipsMarkup: boolean): RegExp {
  const characters = [...phrase.normalize().replaceAll(/\s+/g, ' ')];
  const parts = characters.map((character, position) => {
    const before = characters[position - 1];
    const isInWord = /^[a-z\d]{2}$/i.test(`${before}${character}`);
    if (!skipsMarkup || before === undefined || isInWord) return literal(character);
    // Where the phrase has such a mark itself, skipping marks too would let the search backtrack without end.
    const skipped = /[*_`[\\]/.test(character) ? String.raw`\x60?\\?` : `(?:${MARKUP}){0,8}`;
    return skipped + literal(character);
  });
  return new RegExp(parts.join(''), 'giu');
}

function literal(character: string): string {
  if (character === ' ') return String.raw`\s+`;
  const spellings = LOOKALIKES.find((group) => group.includes(character)) ?? [
    character,
    character.normalize('NFD'),
  ];
  const escaped = [...new Set(spellings)].map((spelling) =>
    spelling.replaceAll(/[$()*+./?[\\\]^{|}]/g, '\\$&'),
  );
  return `(?:${escaped.join('|')})`;
}

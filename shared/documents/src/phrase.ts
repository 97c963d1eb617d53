/** What Markdown and formats/marks.ts put into the middle of a sentence, or of a word. */
const MARKUP = [
  String.raw`\]\((?:\\.|[^\s\\)]){0,2000}\)`,
  String.raw`\[(?:Inserted|Deleted|Hidden)(?: by [^:\]\n]{1,100})?: `,
  String.raw`\[(?:Deleted|Comment|Image|\^)[^\]\n]{0,2000}\](?:\([^\s)]{0,2000}\))?`,
  String.raw`[*_~^{}\x60\[\]\\\u00ad\u200b]`,
].join('|');

/** What starts a line or a cell, and is no part of the sentence that runs on there. */
const MARGIN = String.raw`<br>|\||(?<=\n *)(?:[->]|## Page \d+|#+)(?=\s)`;

/** A longer phrase is matched without skipping marks, since that pattern would take seconds to compile. */
const MAX_CHARS = 500;

const LINE_END = String.raw`(?: *(?:\n|<br>))`;
const HYPHENS = '-‐‑–—';
const LOOKALIKES = ["'‘’", '"“”', HYPHENS];
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー、。，]/u;

/**
 * The source of a Unicode regular expression that matches a phrase as a reader sees it: across line breaks and a hyphen
 * at a line's end, with any style of quotes, and past Markdown's marks unless the text `hasNoMarks`.
 */
export function phraseSource(phrase: string, hasNoMarks = false): string {
  const isPlain = hasNoMarks || phrase.length > MAX_CHARS;
  const characters = [...phrase.normalize().replaceAll(/\s+/g, ' ')];
  const parts = characters.map((character, position) => {
    const before = characters[position - 1];
    if (character === ' ')
      return isPlain || !before ? String.raw`\s+` : `(?:${MARKUP}){0,8}(?:\\s|${MARGIN}){1,400}`;
    if (isPlain || before === undefined) return literal(character);
    // Where the phrase has such a mark itself, skipping marks too would let the search backtrack without end.
    if (/[*_~^{}`[\]\\]/.test(character)) return String.raw`\x60?\\?${literal(character)}`;
    if (before === ' ') return `(?:(?:${MARKUP})\\s{0,2}){0,8}${literal(character)}`;
    const hyphen = HYPHENS.includes(before) || UNSPACED.test(before + character) ? '' : '[-‐\\u00ad]';
    return `(?:${hyphen}${LINE_END}{1,2} *)?(?:${MARKUP}){0,8}${literal(character)}`;
  });
  return parts.join('');
}

function literal(character: string): string {
  const spellings = LOOKALIKES.find((group) => group.includes(character)) ?? [
    character,
    character.normalize('NFD'),
  ];
  const escaped = [...new Set(spellings)].map((spelling) =>
    spelling.replaceAll(/[$()*+./?[\\\]^{|}]/g, '\\$&'),
  );
  return `(?:${escaped.join('|')})`;
}

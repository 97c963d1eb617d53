// Models shorten a file that they write back, with a line such as `// ... rest of the code unchanged ...`. Written
// literally, that destroys what it stands for. Such a line is known by its wording, and by standing where text has gone.
import { excerpt, UserError } from '@plumbline-mcp/kit';

const MAX_LINE_CHARS = 200;

/** How a comment or an aside opens, in any language, and in prose. */
const OPENER = String.raw`\/[/*]|#|<!--|<%|>\s*[[(]|--|[;%*!'([{<_]|"(?:\s|"")|::|@?rem\b|dnl\b|\.\.\s|\.\.\.|…|⋮`;
const ASIDE = new RegExp(`^(?:${OPENER})`, 'i');
/** One that follows code, as in `function f() { // as before`. */
const TRAILING = /(?:\s(?:\/\/|#|--)\s|\/\*|<!--|\[(?=\.\.\.\s|…)|\s(?=\.\.\.\s|…\s)).*/;

/** At either end of an aside, and not part of a spread or a call. */
const OPENS_WITH_ELLIPSIS = /^[^\p{L}\d]*(?:\.\.\.|…|⋮|\. \. \.)(?![\w$([{]\S*$)/u;
const ENDS_IN_ELLIPSIS = /(?:\.\.\.|…)\s*(?:[^\p{L}\d\s),;]*|[)\]}\s*/]*(?<!\w\(.*))$/u;

/** As in a doctest, whose lines start with three dots. */
const CODE = /[=_@\\]|\w[([]|\w\.\w|['":]\s*[\d{]|\.\.\.[[(]|\.\.\.\w+:|^\.\.\. {2}/;

const WHAT = String.raw`(?:code|contents?|file|lines?|text|methods?|functions?|class(?:es)?|imports?|components?|implementation|logic|sections?|rows?|entries|items|tests?|styles?|css|html|markup|rules|routes|config\w*|settings|fields|properties|data|document|script|chapters?|paragraphs?|handlers|helpers|cases|definitions|dependencies|module|body|steps|everything|others?|rest|remainder)`;
const SAME = `(?:unchanged|unmodified|untouched|the same|identical|as[ -]is|as (?:before|above|it was|they were|in the original)|omitted|elided|truncated|snipped|not shown|left out)`;

/** Says by itself that text is left out. */
const STANDS_IN = new RegExp(
  [
    String.raw`^(?:the )?(?:rest|remainder) of (?:\S+ ){0,3}?${WHAT}(?: (?:goes |continues? |follows )?(?:here|below)| continues| follows|$)`,
    String.raw`^(?:\S+ ){0,6}?${WHAT}\b(?: \S+){0,3}? (?:(?:remains?|stays?|is|are|left|kept) )?(?:exactly )?${SAME}(?: (?:as|from|here|below|above|until|through)(?: \S+){0,3})?$`,
    String.raw`^(?:(?:keep|insert|paste|put|add|include|retain|leave) )?(?:(?:all|the|your) )*(?:existing|previous|original|remaining|unchanged) (?:\S+ ){0,2}?${WHAT}(?: (?:goes |go |continues )?(?:here|above|below)| continues?| follows?| preserved|$)`,
    String.raw`^(?:keep|leave) (?:\S+ ){0,3}?(?:rest|existing|everything else)\b`,
    String.raw`^(?:${SAME}|same(?: \w+)? as (?:before|above|previous\w*|(?:the )?original)|no (?:\w+ )?changes?(?: \S+){0,5}|snip|and so on|etc)$`,
    String.raw`\bfor brevity\b|^\d+ (?:more|other|further|additional|unchanged) \w+$`,
    'unverändert|inchangée?s?|sin cambios|inalterad[oa]|invariato|ongewijzigd|без изменений|保持不变|(?:代码|内容)不变|省略|変更なし|생략',
  ].join('|'),
  'iu',
);

/** Beside an ellipsis, any of these will do. */
const HINTS =
  /\b(?:rest|remain\w*|existing|unchanged|same|omitted|previous|original|others?|more|continue[sd]?|keep)\b/i;

const wordsOf = (aside: string): string =>
  aside
    .replace(/^(?:@?rem|dnl)\b/i, '')
    .replaceAll(/[^\p{L}\d'-]+|(?<!\p{L})['-]+|['-]+(?!\p{L})/gu, ' ')
    .replaceAll(/ +/g, ' ')
    .trim();

const linesOf = (text: string): string[] =>
  text
    .split(/\r?\n|\r/)
    .map((line) => line.trim())
    .filter(Boolean);

/** `sure` has both the wording and an ellipsis. `bare` has only the dots, as a stub in Python does. */
function judge(line: string): 'sure' | 'likely' | 'bare' | undefined {
  if (line.length > MAX_LINE_CHARS) return undefined;
  const aside = ASIDE.test(line) ? line : TRAILING.exec(line)?.[0];
  const words = wordsOf(aside ?? line);
  const standsIn = STANDS_IN.test(words);
  if (aside === undefined)
    return standsIn && words.includes(' ') && !/[=(){};]/.test(line) ? 'likely' : undefined;
  const [opens, ends] = [OPENS_WITH_ELLIPSIS.test(aside), ENDS_IN_ELLIPSIS.test(aside)];
  const count = words.split(' ').length;
  if (!opens && !ends) return standsIn ? 'likely' : undefined;
  if (standsIn) return 'sure';
  if (CODE.test(aside) || count > 10) return undefined;
  if (HINTS.test(words) && (opens || count <= 4)) return 'sure';
  return opens || count <= 4 ? 'bare' : undefined;
}

/** The first line of `text` that stands for part of `old`. */
export function findPlaceholder(old: string, text: string): string | undefined {
  const lines = linesOf(text);
  const suspects = lines.flatMap((line, at) => {
    const verdict = judge(line);
    return verdict ? [{ line, at, verdict }] : [];
  });
  if (suspects.length === 0) return undefined;
  const oldLines = linesOf(old);
  const [had, has] = [new Set(oldLines), new Set(lines)];
  // The lines next to which at least two have gone. Undefined stands for either end of the file.
  const [beforeGap, afterGap] = [new Set<string | undefined>(), new Set<string | undefined>()];
  const isGone = (at: number): boolean => at in oldLines && !has.has(oldLines[at] as string);
  let gone = 0;
  for (let at = 0; at < oldLines.length; at++) {
    if (!isGone(at)) continue;
    gone++;
    if (![-2, -1, 1, 2].some((step) => isGone(at + step))) continue;
    if (!isGone(at - 1)) beforeGap.add(oldLines[at - 1]);
    if (!isGone(at + 1)) afterGap.add(oldLines[at + 1]);
  }
  const shrinks = lines.length < oldLines.length;
  return suspects.find(({ line, at, verdict }) => {
    if (had.has(line) || gone < 2) return false;
    const isAtGap = beforeGap.has(lines[at - 1]) || afterGap.has(lines[at + 1]);
    const isInGap = beforeGap.has(lines[at - 1]) && afterGap.has(lines[at + 1]);
    if (verdict === 'sure') return shrinks || isAtGap;
    return (
      isInGap || (shrinks && (isAtGap || lines.length * (verdict === 'bare' ? 20 : 4) < oldLines.length))
    );
  })?.line;
}

export function refusePlaceholder(old: string, text: string): void {
  const line = findPlaceholder(old, text);
  if (line === undefined) return;
  throw new UserError(
    `Nothing was written: "${excerpt(line)}" seems to stand for text that is left out, and that text would be lost. ` +
      'Change only the part with edit_file, or send all of the text. If the line is meant literally, pass allowPlaceholder: true.',
  );
}

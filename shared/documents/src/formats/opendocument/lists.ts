import { bulletOf, inFont } from '../marks.ts';
import { numeral } from '../numerals.ts';
import { childOf, elementsIn, type XmlElement } from '../xml.ts';

const FORMATS: Record<string, string> = {
  '': 'none',
  a: 'lowerLetter',
  A: 'upperLetter',
  i: 'lowerRoman',
  I: 'upperRoman',
};

/** The numbers of one list, or of a document's headings. Levels count from 0. */
export class Counter {
  readonly #numbers: number[] = [];

  /** Counts an item and gives its label, by the rules of a `list-style` or an `outline-style`. */
  next(style: XmlElement | undefined, level: number, start: string | undefined): string {
    const ruleOf = (at: number) =>
      style && elementsIn(style).find(({ attributes }) => Number(attributes[':level']) === at + 1);
    const startOf = (at: number) => Number(ruleOf(at)?.attributes[':start-value'] ?? 1);
    const numbers = this.#numbers;
    for (let at = 0; at < level; at++) numbers[at] ??= startOf(at);
    numbers[level] = start ? Number(start) : (numbers[level] ?? startOf(level) - 1) + 1;
    numbers.length = level + 1;

    const rule = ruleOf(level);
    const {
      ':num-prefix': prefix = '',
      ':num-suffix': suffix = '',
      ':display-levels': count = 1,
      ':bullet-char': glyph = '',
    } = rule?.attributes ?? {};
    if (rule?.attributes[':num-format'] === undefined)
      return bulletOf(inFont(childOf(rule, 'text-properties')?.attributes[':font-name'], glyph));
    const parts = numbers.map((number, at) =>
      numeral(number, FORMATS[ruleOf(at)?.attributes[':num-format'] ?? ''] ?? 'decimal'),
    );
    const pattern = rule.attributes[':num-list-format'];
    if (pattern) return pattern.replaceAll(/%(\d+)%/g, (_, at: string) => parts[Number(at) - 1] ?? '').trim();
    return `${prefix}${parts.slice(-Number(count)).filter(Boolean).join('.')}${suffix}`.trim();
  }
}

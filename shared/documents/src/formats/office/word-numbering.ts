// A Word file stores no list numbers, only the rules by which Word counts (ECMA-376, 17.9).
import { bulletOf, inFont } from '../marks.ts';
import { numeral } from '../numerals.ts';
import { childOf, childrenOf, switchAt, valueAt, type XmlElement } from '../xml.ts';
import { inherited, type Styles } from './word-styles.ts';

const LEVELS = 9;

export type Numbering = ReturnType<typeof readNumbering>;

/** Gives a function to call for each paragraph in order, with the holders of its properties. */
export function readNumbering(part: XmlElement | undefined, styles: Styles) {
  const indexed = (name: string) =>
    new Map((part ? childrenOf(part, 'numbering', name) : []).map((it) => [it.attributes[`:${name}Id`], it]));
  const [lists, definitions] = [indexed('num'), indexed('abstractNum')];
  /** Lists of one definition count together, unless one names a new start. */
  const counts = new Map<XmlElement, (number | undefined)[]>();
  const restarted = new Set<XmlElement>();

  function definitionOf(list: XmlElement | undefined, mayFollowLink = true): XmlElement | undefined {
    const definition = definitions.get(valueAt(list, 'abstractNumId'));
    const link = mayFollowLink && valueAt(definition, 'numStyleLink');
    return link
      ? definitionOf(lists.get(valueAt(inherited(styles.chainOf(link), 'pPr', 'numPr'), 'numId')), false)
      : definition;
  }

  const at = (parent: XmlElement, name: string, level: number) =>
    childrenOf(parent, name).find(({ attributes }) => Number(attributes[':ilvl']) === level);

  return (holders: XmlElement[]): { level: number; label: string } | undefined => {
    const list = lists.get(valueAt(inherited(holders, 'pPr', 'numPr', 'numId')));
    const definition = definitionOf(list);
    if (!list || !definition) return undefined;
    const ruleOf = (level: number) =>
      childOf(at(list, 'lvlOverride', level), 'lvl') ?? at(definition, 'lvl', level);
    const startOf = (level: number) =>
      Number(
        valueAt(at(list, 'lvlOverride', level), 'startOverride') ?? valueAt(ruleOf(level), 'start') ?? 0,
      );
    const ofStyle = () =>
      childrenOf(definition, 'lvl').find((rule) =>
        holders.some(({ attributes }) => attributes[':styleId'] === (valueAt(rule, 'pStyle') ?? '')),
      );
    const level = Number(
      valueAt(inherited(holders, 'pPr', 'numPr', 'ilvl')) ?? ofStyle()?.attributes[':ilvl'] ?? 0,
    );
    const rule = ruleOf(level);
    if (!rule || !(level < LEVELS)) return undefined;

    const numbers = counts.get(definition) ?? [];
    counts.set(definition, numbers);
    const override = childOf(at(list, 'lvlOverride', level), 'startOverride');
    const before = override && !restarted.has(override) ? undefined : numbers[level];
    if (override) restarted.add(override);
    numbers[level] = before === undefined ? startOf(level) : before + 1;
    for (let other = 0; other < LEVELS; other++) {
      if (other < level) numbers[other] ??= startOf(other);
      if (other > level && level < Number(valueAt(ruleOf(other), 'lvlRestart') ?? LEVELS))
        numbers[other] = undefined;
    }

    const formatOf = (it: XmlElement | undefined) =>
      valueAt(it, 'numFmt') ?? valueAt(it, 'AlternateContent', 'Fallback', 'numFmt') ?? 'decimal';
    const pattern = valueAt(rule, 'lvlText') ?? '';
    if (formatOf(rule) === 'bullet')
      return {
        level,
        label: bulletOf(inFont(childOf(rule, 'rPr', 'rFonts')?.attributes[':ascii'], pattern)),
      };
    const label = pattern.replaceAll(/%([1-9])/g, (_, digit: string) => {
      const format = formatOf(ruleOf(Number(digit) - 1));
      const isLegal = switchAt(rule, 'isLgl') && format !== 'decimalZero';
      return numeral(numbers[Number(digit) - 1] ?? startOf(Number(digit) - 1), isLegal ? 'decimal' : format);
    });
    return label.trim() ? { level, label: label.trim() } : undefined;
  };
}

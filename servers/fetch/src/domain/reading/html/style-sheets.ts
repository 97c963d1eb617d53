// What a page's own <style> elements hide. Linked sheets are not loaded.
import type { CssNode, Selector } from 'css-tree';
import parse from 'css-tree/parser';
import { attribute, named, outermost, walk } from './dom.ts';

export interface StyleRule {
  selector: string;
  /** The id, class or name that an element needs for a match, by which rules are looked up. */
  key: string;
  property: string;
  hides: boolean;
  /** Importance, then specificity. Of two equal rules, the later wins. */
  weight: number;
}

const HIDING = /^\s*(none|hidden|collapse)\s*$/i;
const ALWAYS = /^\s*(only )?(screen|all)?\s*$/i;
/** What a reader can bring about. */
const STATE = /:(hover|focus(-within|-visible)?|active|checked|target)\b|\[open\]/g;
/** These hold only until a script has run. */
const BEFORE_SCRIPTS = /no-?js|cloak|:defined/i;
const IMPORTANT = 1e9;
const SPECIFICITY: Record<string, number> = { IdSelector: 1e6, TypeSelector: 1, Combinator: 0 };

/** The rules that show or hide. One that hides counts only if it does so on every screen. */
export function styleRulesOf(document: Document): StyleRule[] {
  const rules: StyleRule[] = [];
  function collect(node: CssNode, media: string): void {
    if (/^\s*print\s*$/i.test(media)) return;
    if (node.type === 'StyleSheet' || node.type === 'Block')
      for (const child of node.children) collect(child, media);
    if (node.type === 'Atrule' && node.block) {
      const condition = node.name !== 'layer' && node.prelude?.type === 'Raw' ? node.prelude.value : '';
      collect(node.block, ALWAYS.test(condition) ? media : condition);
    }
    if (node.type !== 'Rule' || node.prelude.type !== 'Raw') return;
    for (const one of node.block.children) {
      if (one.type !== 'Declaration' || !/^(display|visibility)$/i.test(one.property)) continue;
      const hides = one.value.type === 'Raw' && HIDING.test(one.value.value.replaceAll(/\/\*.*?\*\//gs, ''));
      for (const { selector, key, weight } of selectorsIn(node.prelude.value)) {
        if (hides && (!ALWAYS.test(media) || BEFORE_SCRIPTS.test(selector) || selector.match(STATE)))
          continue;
        rules.push({
          selector: selector.replaceAll(STATE, ':not(:root)'),
          key,
          property: one.property.toLowerCase(),
          hides,
          weight: weight + (one.important ? IMPORTANT : 0),
        });
      }
    }
  }
  const sheets = outermost(document, named(/^(style|template)$/)).filter(named(/^style$/));
  const options = { parseValue: false, parseRulePrelude: false, parseAtrulePrelude: false };
  for (const sheet of sheets) {
    const css = sheet.textContent ?? '';
    if (/display|visibility/i.test(css)) collect(parse(css, options), attribute(sheet, 'media'));
  }
  return rules;
}

function selectorsIn(text: string) {
  try {
    const list = parse(text, { context: 'selectorList', positions: true });
    return (list.type === 'SelectorList' ? (list.children.toArray() as Selector[]) : []).map(
      ({ children, loc }) => {
        const parts = children.toArray();
        const subject = parts.slice(parts.findLastIndex(({ type }) => type === 'Combinator') + 1);
        const names = subject.flatMap((part) =>
          /^(Id|Class|Type)Selector$/.test(part.type) && 'name' in part ? String(part.name) : [],
        );
        return {
          selector: text.slice(loc?.start.offset, loc?.end.offset),
          key: names.at(-1)?.replaceAll('\\', '').toLowerCase() ?? '*',
          weight: parts.reduce((sum, { type }) => sum + (SPECIFICITY[type] ?? 1e3), 0),
        };
      },
    );
  } catch {
    // A browser drops a rule that it cannot read, too.
    return [];
  }
}

/** The elements that the cascade hides, each with the property that does it. Their `style` attributes count too. */
export function hiddenBy(rules: StyleRule[], body: Element): Map<Element, string> {
  const byKey = new Map<string, number[]>();
  for (const [index, { key }] of rules.entries()) byKey.get(key)?.push(index) ?? byKey.set(key, [index]);
  const hidden = new Map<Element, string>();
  walk(body, (element) => {
    const keys =
      rules.length > 0
        ? `* ${element.localName} ${element.id} ${attribute(element, 'class')}`.toLowerCase().split(/\s+/)
        : [];
    const candidates = keys
      .flatMap((key) => byKey.get(key) ?? [])
      .sort((a, b) => a - b)
      .flatMap((index) => rules[index] ?? []);
    const style = attribute(element, 'style');
    if (!style && !candidates.some((rule) => rule.hides && matches(element, rule))) return true;
    for (const property of ['visibility', 'display']) {
      const winner = candidates
        .filter((rule) => rule.property === property && matches(element, rule))
        .sort((a, b) => a.weight - b.weight)
        .at(-1);
      const inline = new RegExp(`(?:^|;)\\s*${property}\\s*:\\s*([\\w-]+)`, 'i').exec(style)?.[1];
      if (inline && (winner?.weight ?? 0) < IMPORTANT ? HIDING.test(inline) : winner?.hides)
        hidden.set(element, property);
    }
    return true;
  });
  return hidden;
}

function matches(element: Element, { selector }: StyleRule): boolean {
  try {
    return !/::|:(before|after)/.test(selector) && element.matches(selector);
  } catch {
    return false;
  }
}

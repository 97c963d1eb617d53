// What a page's own <style> elements hide. Linked sheets are not loaded.
import type { CssNode, Selector, SelectorList } from 'css-tree';
import parse from 'css-tree/parser';
import { attempt, attribute, named, outermost } from './dom.ts';

/** The rules that show or hide, under the id, class or name that an element needs for a match. The heaviest wins. */
export type StyleRules = Map<string, { selector: string; property: string; value: string; weight: number }[]>;

const HIDING = /^\s*(none|hidden|collapse)\b/i;
const ALWAYS = /^\s*(only )?(screen|all)?\s*$/i;
/** What a reader can bring about. */
const STATE = /:(hover|focus(-within|-visible)?|active|checked|target)\b|\[open\]/g;
/** These hold only until a script has run. */
const BEFORE_SCRIPTS = /no-?js|cloak|:defined/i;
const PROPERTY = /^(display|visibility)$/i;
const INLINE_RULE = /(?:^|;)\s*(display|visibility)\s*:([^;]*)/gi;
const WEIGHT: Record<string, number> = { IdSelector: 1e6, TypeSelector: 1, Combinator: 0 };
const [ORDER, CLASS, INLINE, IMPORTANT] = [1e-6, 1e3, 1e8, 1e9];
const LAZILY = { parseValue: false, parseRulePrelude: false, parseAtrulePrelude: false };

/** A rule that hides counts only if it does so on every screen. */
export function addStyleRules(rules: StyleRules, document: Document): void {
  let order = 0;
  function collect(node: CssNode, media: string, selectors = ''): void {
    if (/^\s*print\s*$/i.test(media)) return;
    if ('children' in node) for (const child of node.children ?? []) collect(child, media, selectors);
    if ('block' in node && node.block && !selectors) {
      const prelude = node.prelude?.type === 'Raw' ? node.prelude.value : '';
      if (node.type === 'Rule') collect(node.block, media, prelude);
      else collect(node.block, node.name === 'layer' || ALWAYS.test(prelude) ? media : prelude);
    }
    if (node.type !== 'Declaration' || node.value.type !== 'Raw' || !PROPERTY.test(node.property)) return;
    const [property, value] = [node.property.toLowerCase(), node.value.value];
    // A browser drops a rule that it cannot read, too.
    for (const { text, key, specificity } of attempt(() => selectorsIn(selectors)) ?? []) {
      const isSometimes = !ALWAYS.test(media) || BEFORE_SCRIPTS.test(text) || text.match(STATE);
      if ((HIDING.test(value) && isSometimes) || /::|:(before|after)/.test(text)) continue;
      const weight = (node.important ? IMPORTANT : 0) + specificity + ++order * ORDER;
      const rule = { selector: text.replaceAll(STATE, ':not(:root)'), property, value, weight };
      rules.get(key)?.push(rule) ?? rules.set(key, [rule]);
    }
  }
  for (const sheet of outermost(document, named(/^(style|template)$/))) {
    const css = sheet.localName === 'style' ? (sheet.textContent ?? '') : '';
    if (/display|visibility/i.test(css)) collect(parse(css, LAZILY), attribute(sheet, 'media'));
  }
}

function selectorsIn(text: string) {
  const list = parse(text, { context: 'selectorList', positions: true }) as SelectorList;
  return (list.children.toArray() as Selector[]).map(({ children, loc }) => {
    const parts = children.toArray();
    const last = parts.findLast(({ type }) => /^((Id|Class|Type)Selector|Combinator)$/.test(type));
    const name = last && last.type !== 'Combinator' && 'name' in last ? String(last.name) : '*';
    const key = name.replaceAll('\\', '').toLowerCase();
    const specificity = parts.reduce((sum, { type }) => sum + (WEIGHT[type] ?? CLASS), 0);
    return { text: text.slice(loc?.start.offset, loc?.end.offset), key, specificity };
  });
}

/** The property by which the cascade hides an element, if it does. Its `style` attribute counts too. */
export function hidingProperty(rules: StyleRules, element: Element): string | undefined {
  if (rules.size === 0 && !element.hasAttribute('style')) return undefined;
  const keys = `* ${element.localName} ${element.id} ${element.className}`.toLowerCase();
  const found = keys.split(/\s+/).flatMap((key) => rules.get(key) ?? []);
  for (const [, name = '', value = ''] of element.getAttribute('style')?.matchAll(INLINE_RULE) ?? [])
    found.unshift({ selector: '*', property: name.toLowerCase(), value, weight: INLINE });
  if (!found.some(({ value }) => HIDING.test(value))) return undefined;
  found.sort((a, b) => b.weight - a.weight);
  const winner = (name: string) =>
    found.find(({ property, selector }) => property === name && attempt(() => element.matches(selector)));
  return ['display', 'visibility'].find((name) => HIDING.test(winner(name)?.value ?? ''));
}

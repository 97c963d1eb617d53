// What a page's own <style> elements hide. Linked sheets are not loaded.
import { orUndefined } from '@plumbline-mcp/kit';
import { compile } from 'css-select';
import type { CssNode } from 'css-tree';
import parse from 'css-tree/parser';
import { isTraversal, parse as parseSelectors, type Selector, stringify } from 'css-what';
import type { AnyNode, Document, Element } from 'domhandler';
import { textContent } from 'domutils';
import { attribute, named, outermost } from './dom.ts';

/** The rules that show or hide, under the id, class or name that an element needs for a match. The heaviest wins. */
export type StyleRules = Map<string, Rule[]>;

interface Rule {
  matches(element: Element): boolean;
  property: string;
  value: string;
  weight: number;
}

const HIDING = /^\s*(none|hidden|collapse)\b/i;
const ALWAYS = /^\s*(only )?(screen|all)?\s*$/i;
/** What a reader can bring about. */
const STATE = /:(hover|focus(-within|-visible)?|active|checked|target)\b|\[open\]/g;
/** These hold only until a script has run. */
const BEFORE_SCRIPTS = /no-?js|cloak|:defined/i;
const PROPERTY = /^(display|visibility)$/i;
const INLINE_RULE = /(?:^|;)\s*(display|visibility)\s*:([^;]*)/gi;
const [ORDER, TAG, CLASS, ID, INLINE, IMPORTANT] = [1e-6, 1, 1e3, 1e6, 1e8, 1e9];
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
    for (const { text, key, specificity } of orUndefined(() => selectorsIn(selectors)) ?? []) {
      const isSometimes = !ALWAYS.test(media) || BEFORE_SCRIPTS.test(text) || text.match(STATE);
      if ((HIDING.test(value) && isSometimes) || /::|:(before|after)/.test(text)) continue;
      const weight = (node.important ? IMPORTANT : 0) + specificity + ++order * ORDER;
      const rule = { matches: matcherFor(text.replaceAll(STATE, ':not(:root)')), property, value, weight };
      rules.get(key)?.push(rule) ?? rules.set(key, [rule]);
    }
  }
  for (const sheet of outermost(document, named(/^style$/))) {
    const css = textContent(sheet);
    if (/display|visibility/i.test(css)) collect(parse(css, LAZILY), attribute(sheet, 'media'));
  }
}

/** The id or class that a part of a selector asks for. */
const nameIn = (part: Selector) =>
  part.type === 'attribute' && part.ignoreCase === 'quirks' ? part.value.toLowerCase() : undefined;

function weightOf(part: Selector): number {
  if (isTraversal(part) || part.type === 'universal') return 0;
  return part.type === 'tag' ? TAG : nameIn(part) && part.name === 'id' ? ID : CLASS;
}

const selectorsIn = (list: string) =>
  parseSelectors(list).map((parts) => {
    const last = parts.slice(parts.findLastIndex(isTraversal) + 1);
    const tag = last.find((part) => part.type === 'tag')?.name.toLowerCase();
    return {
      text: stringify([parts]),
      key: last.map(nameIn).findLast(Boolean) ?? tag ?? '*',
      specificity: parts.reduce((sum, part) => sum + weightOf(part), 0),
    };
  });

/** Compiles at the first use, since a site's sheet is mostly for its other pages. */
function matcherFor(selector: string): Rule['matches'] {
  let matches: Rule['matches'] | undefined;
  return (element) => {
    matches ??= orUndefined(() => compile<AnyNode, Element>(selector)) ?? (() => false);
    return matches(element);
  };
}

/** The property by which the cascade hides an element, if it does. Its `style` attribute counts too. */
export function hidingProperty(rules: StyleRules, element: Element): string | undefined {
  const { id = '', class: classes = '', style } = element.attribs;
  if (rules.size === 0 && !style) return undefined;
  const keys = `* ${element.name} ${id} ${classes}`.toLowerCase().split(/\s+/);
  const found = keys.flatMap((key) => rules.get(key)?.filter((rule) => rule.matches(element)) ?? []);
  for (const [, name = '', value = ''] of style?.matchAll(INLINE_RULE) ?? [])
    found.unshift({ matches: () => true, property: name.toLowerCase(), value, weight: INLINE });
  found.sort((a, b) => b.weight - a.weight);
  const winner = (name: string) => found.find(({ property }) => property === name)?.value ?? '';
  return ['display', 'visibility'].find((name) => HIDING.test(winner(name)));
}

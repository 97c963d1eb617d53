// Formulas become TeX. As plain text their parts would run together, and 10⁶ would read as 106.

import { orUndefined } from '@plumbline-mcp/kit';
import type { Element } from 'domhandler';
import { nextElementSibling, removeElement, textContent } from 'domutils';
import { MathMLToLaTeX } from 'mathml-to-latex';
import { serializeOuter } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { attribute, classOf, create, find, named, replace, squeeze, wordsIn } from './dom.ts';

export const TEX = 'data-tex';

/** What KaTeX, MathJax and MediaWiki put round a formula: its source or MathML, beside a drawing of it. */
const WRAPPER = /(^|\s)(katex|katex-display|MathJax(_\w+)?|mwe-math-element|math|ltx_Math)(\s|$)/;
const SOURCE_ATTRIBUTES = ['data-latex', 'data-math', 'data-tex', 'data-expr'];

const isTexScript = (element: Element | null): boolean =>
  element?.name === 'script' && attribute(element, 'type').startsWith('math/tex');

/** If `element` is a formula, replaces it with its TeX. */
export function replaceFormula(element: Element): boolean {
  const className = classOf(element);
  const isWrapper = element.name === 'mjx-container' || (className !== '' && WRAPPER.test(className));
  // MathJax 2 leaves its source in a script after the preview and the drawing.
  const next = isWrapper && className.includes('MathJax') ? nextElementSibling(element) : null;
  if (
    isTexScript(next) ||
    (className === 'MathJax_Preview' && classOf(next ?? undefined).includes('MathJax'))
  ) {
    removeElement(element);
    return true;
  }
  const tex = squeeze(texOf(element, isWrapper));
  if (!tex) return false;
  const display = `${className} ${attribute(element, 'type')} ${attribute(element, 'display')}`;
  const attribs = { id: attribute(element, 'id'), [TEX]: /display|block|true/i.test(display) ? '$$' : '$' };
  const bare = tex.replace(/^\{\\(?:display|text)style (.*)\}$/, '$1').replace(/^\$+(.+?)\$+$/, '$1');
  replace(element, create('span', attribs, bare));
  return true;
}

function texOf(element: Element, isWrapper: boolean): string | undefined {
  if (isTexScript(element)) return textContent(element);
  if (element.name === 'math') return texOfMathMl(element);
  if (element.name === 'img') {
    const isFormula =
      /\b(la)?tex\b|\bmath\b|equation|formula/i.test(classOf(element)) ||
      /latex/i.test(attribute(element, 'src')) ||
      /\\[a-z]{2,}[{(_^ ]/.test(attribute(element, 'alt'));
    return isFormula ? attribute(element, 'alt') : undefined;
  }
  if (!isWrapper) return undefined;
  const source = SOURCE_ATTRIBUTES.map((name) => attribute(element, name)).find(Boolean);
  // A class as common as `math` may also be on a section with prose, where each formula is found by itself.
  const math = /(^|\s)math(\s|$)/.test(classOf(element)) ? null : find(element, named(/^math$/));
  const inner = math
    ? texOfMathMl(math)
    : find(element, (one) => one.attribs['data-latex'])?.attribs['data-latex'];
  return source ?? inner;
}

function texOfMathMl(math: Element): string {
  const isTex = (one: Element) => one.name === 'annotation' && /^$|tex/i.test(attribute(one, 'encoding'));
  const source = () => serializeOuter(math, { treeAdapter: adapter }).replaceAll('&nbsp;', ' ');
  // What cannot be converted stays MathML, which a model can read, rather than its bare digits.
  const converted = () => orUndefined(() => MathMLToLaTeX.convert(source())) ?? source();
  return wordsIn(find(math, isTex)) || attribute(math, 'alttext') || converted();
}

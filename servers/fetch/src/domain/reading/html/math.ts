// Formulas become TeX. As plain text their parts would run together, and 10⁶ would read as 106.
import { MathMLToLaTeX } from 'mathml-to-latex';
import { attempt, attribute, find, squeeze } from './dom.ts';

export const TEX = 'data-tex';

/** What KaTeX, MathJax and MediaWiki put round a formula: its source or MathML, beside a drawing of it. */
const WRAPPER = /(^|\s)(katex|katex-display|MathJax(_\w+)?|mwe-math-element|math|ltx_Math)(\s|$)/;
const SOURCE_ATTRIBUTES = ['data-latex', 'data-math', 'data-tex', 'data-expr'];

const isTexScript = (element: Element | null): boolean =>
  element?.localName === 'script' && attribute(element, 'type').startsWith('math/tex');

/** If `element` is a formula, replaces it with its TeX. */
export function replaceFormula(element: Element): boolean {
  const { localName, className } = element;
  const isWrapper = localName === 'mjx-container' || (className !== '' && WRAPPER.test(className));
  // MathJax 2 leaves its source in a script after the preview and the drawing.
  const next = isWrapper && className.includes('MathJax') ? element.nextElementSibling : null;
  if (isTexScript(next) || (className === 'MathJax_Preview' && next?.className.includes('MathJax'))) {
    element.remove();
    return true;
  }
  const tex = squeeze(texOf(element, isWrapper) ?? '');
  if (!tex) return false;
  const display = `${className} ${attribute(element, 'type')} ${attribute(element, 'display')}`;
  const formula = element.ownerDocument.createElement('span');
  formula.setAttribute(TEX, /display|block|true/i.test(display) ? '$$' : '$');
  formula.id = element.id;
  const bare = tex.replace(/^\{\\(?:display|text)style (.*)\}$/, '$1');
  formula.textContent = bare.replace(/^\$+(.+?)\$+$/, '$1');
  element.replaceWith(formula);
  return true;
}

function texOf(element: Element, isWrapper: boolean): string | null | undefined {
  if (isTexScript(element)) return element.textContent;
  if (element.localName === 'math') return texOfMathMl(element);
  if (element.localName === 'img') {
    const isFormula =
      /\b(la)?tex\b|\bmath\b|equation|formula/i.test(element.className) ||
      /latex/i.test(attribute(element, 'src')) ||
      /\\[a-z]{2,}[{(_^ ]/.test(attribute(element, 'alt'));
    return isFormula ? attribute(element, 'alt') : undefined;
  }
  if (!isWrapper) return undefined;
  const source = SOURCE_ATTRIBUTES.map((name) => attribute(element, name)).find(Boolean);
  // A class as common as `math` may also be on a section with prose, where each formula is found by itself.
  const math = /(^|\s)math(\s|$)/.test(element.className) ? null : element.querySelector('math');
  const inner = math ? texOfMathMl(math) : element.querySelector('[data-latex]')?.getAttribute('data-latex');
  return source ?? inner;
}

function texOfMathMl(math: Element): string {
  const isTex = (one: Element) =>
    one.localName === 'annotation' && /^$|tex/i.test(attribute(one, 'encoding'));
  const converted = () => MathMLToLaTeX.convert(math.outerHTML.replaceAll('&nbsp;', ' '));
  // What cannot be converted stays MathML, which a model can read, rather than its bare digits.
  return (
    find(math, isTex)?.textContent || attribute(math, 'alttext') || (attempt(converted) ?? math.outerHTML)
  );
}

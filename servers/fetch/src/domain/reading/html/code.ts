import { attribute, find, isElement, isText, named, outermost } from './dom.ts';

const LANGUAGE = /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w#+.-]+)/;
const GUTTER = /(^|[\s_-])(linenos?|lnt?|gutters?|line-?num(ber)?s?(-rows)?|ln-n(umbers)?|blob-num)(\s|$)/i;
const UNSELECTABLE = /select-none|user-select\s*:\s*none/;
const LINE = /(^|[\s_-])line(\s|$)/;
const NOT_CODE = /^(button|script|style|svg|template|textarea|input)$/;

/** Line numbers, which a reader sees beside the code but does not copy. */
export function isGutter(element: Element): boolean {
  const { className } = element;
  const isMarked =
    GUTTER.test(className) ||
    UNSELECTABLE.test(`${className} ${attribute(element, 'style')}`) ||
    element.hasAttribute('aria-hidden');
  return isMarked && /^[\d\s.:|]*$/.test(element.textContent ?? '') && !element.querySelector('img');
}

/** A `<code>` that is shown as a block, with no `<pre>` round it. */
export const isCodeBlock = (code: Element): boolean =>
  /white-space\s*:\s*pre/.test(attribute(code, 'style')) ||
  /whitespace-pre|(^|[\s_-])block(\s|$)/.test(code.className)
    ? codeIn(code).trim().includes('\n')
    : find(code, named(/^pre$/)) !== undefined;

/** Reduces a code block to a `<pre>` with its text and language. */
export function flattenCode(block: Element): void {
  const wrapper = block.parentElement;
  const labels = [
    find(block, named(/^code$/)),
    block,
    find(block, named(/^pre$/)),
    wrapper,
    wrapper?.parentElement,
  ].map(
    (element) =>
      element &&
      (attribute(element, 'data-language') ||
        attribute(element, 'data-lang') ||
        LANGUAGE.exec(element.className)?.[1]),
  );
  const language = /^[\w#+.-]+/.exec(labels.find(Boolean) || attribute(block, 'lang'))?.[0] ?? '';
  removeUnmarkedNumbers(block);
  const pre = block.ownerDocument.createElement('pre');
  pre.id = block.id;
  pre.textContent = block.localName === 'pre' ? codeIn(block) : codeIn(block).replace(/^\s*\n/, '');
  pre.setAttribute('data-language', /^(none|default)$/.test(language) ? '' : language);
  block.replaceWith(pre);
}

/** A gutter with no telling class: each line is an element that starts with one holding the next number. */
function removeUnmarkedNumbers(block: Element): void {
  const startsLine = (element: Element): boolean =>
    !element.previousSibling &&
    element.parentElement !== block &&
    element.nextElementSibling !== null &&
    !isText(element.nextSibling as Node) &&
    /^\s*\d+\s*$/.test(element.textContent ?? '');
  const numbers = outermost(block, startsLine);
  const first = Number(numbers[0]?.textContent);
  const isSequence =
    numbers.length > 1 && numbers.every(({ textContent }, index) => Number(textContent) === first + index);
  // A highlighter marks a number in the code itself.
  if (isSequence && !/number|numeric|literal|constant|^m[if]?$/.test(numbers[0]?.className ?? ''))
    for (const number of numbers) number.remove();
}

/** Highlighters end lines with `<br>`, or put each in an element of its own, and add buttons and line numbers. */
function codeIn(parent: Node): string {
  let code = '';
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    if (!isElement(node)) code += isText(node) ? node.data : '';
    else if (node.localName === 'br') code += '\n';
    else if (
      !NOT_CODE.test(node.localName) &&
      !(node.attributes.length > 0 && !LINE.test(node.className) && isGutter(node))
    ) {
      const inner = codeIn(node);
      const isLine = /^(div|tr|p|li|pre)$/.test(node.localName) || LINE.test(node.className);
      const next = node.nextSibling;
      const endsLine = inner.endsWith('\n') || next?.nodeValue?.startsWith('\n') || next?.nodeName === 'BR';
      code += isLine && !endsLine ? `${inner}\n` : inner;
    }
  }
  return code;
}

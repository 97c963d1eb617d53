import { attribute, find, has, isElement, isText, named, outermost } from './dom.ts';

const LANGUAGE = /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w#+.-]+)/;
const GUTTER = /(^|[\s_-])(linenos?|lnt?|gutters?|line-?num(ber)?s?(-rows)?|ln-n(umbers)?|blob-num)(\s|$)/i;
const UNSELECTABLE = /select-none|user-select\s*:\s*none/;
const LINE = /(^|[\s_-])line(\s|$)/;
const BLOCK = /whitespace-pre|(^|[\s_-])block(\s|$)/;
const NOT_CODE = /^(button|script|style|svg|template|textarea|input)$/;

/** Line numbers, which a reader sees beside the code but does not copy. */
function isGutter(element: Element): boolean {
  const isMarked =
    GUTTER.test(element.className) || UNSELECTABLE.test(element.className + attribute(element, 'style'));
  const isNumbers = () => /^[\d\s.:|]*$/.test(element.textContent ?? '') && !element.querySelector('img');
  return (isMarked || element.hasAttribute('aria-hidden')) && isNumbers();
}

export function isGutterColumn(element: Element): boolean {
  const next = /^(td|div|pre)$/.test(element.localName) && element.className && element.nextElementSibling;
  return !!next && isGutter(element) && (/code/.test(next.className) || has(next, named(/^(pre|code)$/)));
}

/** A `<code>` may be shown as a block with no `<pre>` round it. */
export function isCodeBlock(code: Element): boolean {
  if (code.localName !== 'code') return code.localName === 'pre' || code.localName === 'textarea';
  const isStyled = /white-space\s*:\s*pre/.test(attribute(code, 'style')) || BLOCK.test(code.className);
  return isStyled ? codeIn(code).trim().includes('\n') : has(code, named(/^pre$/));
}

const languageOf = (one?: Element | null) =>
  one &&
  (attribute(one, 'data-language') || attribute(one, 'data-lang') || LANGUAGE.exec(one.className)?.[1]);

/** Reduces a code block to a `<pre>` with its text and language. */
export function flattenCode(block: Element): void {
  const [code, inner] = [find(block, named(/^code$/)), find(block, named(/^pre$/))];
  const label = [code, block, inner, block.parentElement, block.parentElement?.parentElement]
    .map(languageOf)
    .find(Boolean);
  const language = /^[\w#+.-]+/.exec(label || attribute(block, 'lang'))?.[0] ?? '';
  removeUnmarkedNumbers(block);
  const pre = block.ownerDocument.createElement('pre');
  pre.id = block.id;
  pre.textContent = block.localName === 'pre' ? codeIn(block) : codeIn(block).replace(/^\s*\n/, '');
  pre.setAttribute('data-language', /^(none|default)$/.test(language) ? '' : language);
  block.replaceWith(pre.textContent.trim() && pre);
}

/** A gutter with no telling class: each line is an element that starts with one holding the next number. */
function removeUnmarkedNumbers(block: Element): void {
  const startsLine = (one: Element) =>
    !one.previousSibling && one.parentElement !== block && one.nextSibling && !isText(one.nextSibling);
  const numbers = outermost(block, (one) => startsLine(one) && /^\s*\d+\s*$/.test(one.textContent ?? ''));
  const first = Number(numbers[0]?.textContent);
  const isSequence = numbers.length > 1 && numbers.every((one, at) => Number(one.textContent) === first + at);
  // A highlighter marks a number in the code itself.
  if (isSequence && !/number|numeric|literal|constant|^m[if]?$/.test(numbers[0]?.className ?? ''))
    for (const number of numbers) number.remove();
}

/** Highlighters end lines with `<br>`, or put each in an element of its own, and add buttons and line numbers. */
function codeIn(parent: Node): string {
  let code = '';
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    if (isText(node)) code += node.data;
    if (!isElement(node) || NOT_CODE.test(node.localName)) continue;
    if (node.localName !== 'br' && !LINE.test(node.className) && isGutter(node)) continue;
    const [inner, next] = [node.localName === 'br' ? '\n' : codeIn(node), node.nextSibling];
    const isLine = /^(div|tr|p|li|pre)$/.test(node.localName) || LINE.test(node.className);
    const endsLine = inner.endsWith('\n') || next?.nodeValue?.startsWith('\n') || next?.nodeName === 'BR';
    code += isLine && !endsLine ? `${inner}\n` : inner;
  }
  return code;
}

import { type Element, isTag, isText } from 'domhandler';
import { nextElementSibling, removeElement, textContent } from 'domutils';
import {
  attribute,
  classOf,
  create,
  find,
  has,
  named,
  outermost,
  parentOf,
  replace,
  wordsIn,
} from './dom.ts';

const LANGUAGE = /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w#+.-]+)/;
const GUTTER = /(^|[\s_-])(linenos?|lnt?|gutters?|line-?num(ber)?s?(-rows)?|ln-n(umbers)?|blob-num)(\s|$)/i;
const UNSELECTABLE = /select-none|user-select\s*:\s*none/;
const LINE = /(^|[\s_-])line(\s|$)/;
const BLOCK = /whitespace-pre|(^|[\s_-])block(\s|$)/;
const NOT_CODE = /^(button|script|style|svg|template|textarea|input)$/;

/** Line numbers, which a reader sees beside the code but does not copy. */
function isGutter(element: Element): boolean {
  const isMarked =
    GUTTER.test(classOf(element)) || UNSELECTABLE.test(classOf(element) + attribute(element, 'style'));
  const isNumbers = () => /^[\d\s.:|]*$/.test(textContent(element)) && !find(element, named(/^img$/));
  return (isMarked || 'aria-hidden' in element.attribs) && isNumbers();
}

export function isGutterColumn(element: Element): boolean {
  const next = /^(td|div|pre)$/.test(element.name) && classOf(element) && nextElementSibling(element);
  return !!next && isGutter(element) && (/code/.test(classOf(next)) || has(next, named(/^(pre|code)$/)));
}

/** A `<code>` may be shown as a block with no `<pre>` round it. */
export function isCodeBlock(code: Element): boolean {
  if (code.name !== 'code') return code.name === 'pre' || code.name === 'textarea';
  const isStyled = /white-space\s*:\s*pre/.test(attribute(code, 'style')) || BLOCK.test(classOf(code));
  return isStyled ? codeIn(code).trim().includes('\n') : has(code, named(/^pre$/));
}

const languageOf = (one?: Element) =>
  attribute(one, 'data-language') || attribute(one, 'data-lang') || LANGUAGE.exec(classOf(one))?.[1];

/** Reduces a code block to a `<pre>` with its text and language. */
export function flattenCode(block: Element): void {
  const [code, inner] = [find(block, named(/^code$/)), find(block, named(/^pre$/))];
  const label = [code, block, inner, parentOf(block), parentOf(parentOf(block))]
    .map(languageOf)
    .find(Boolean);
  const language = /^[\w#+.-]+/.exec(label || attribute(block, 'lang'))?.[0] ?? '';
  removeUnmarkedNumbers(block);
  const text = block.name === 'pre' ? codeIn(block) : codeIn(block).replace(/^\s*\n/, '');
  const attribs = {
    id: attribute(block, 'id'),
    'data-language': /^(none|default)$/.test(language) ? '' : language,
  };
  replace(block, text.trim() && create('pre', attribs, text));
}

/** A gutter with no telling class: each line is an element that starts with one holding the next number. */
function removeUnmarkedNumbers(block: Element): void {
  const startsLine = (one: Element) => !one.prev && one.parent !== block && one.next && !isText(one.next);
  const numbers = outermost(block, (one) => startsLine(one) && /^\s*\d+\s*$/.test(textContent(one)));
  const first = Number(wordsIn(numbers[0]));
  const isSequence = numbers.length > 1 && numbers.every((one, at) => Number(wordsIn(one)) === first + at);
  // A highlighter marks a number in the code itself.
  if (isSequence && !/number|numeric|literal|constant|^m[if]?$/.test(classOf(numbers[0])))
    numbers.forEach(removeElement);
}

/** Highlighters end lines with `<br>`, or put each in an element of its own, and add buttons and line numbers. */
function codeIn(parent: Element): string {
  let code = '';
  for (const node of parent.children) {
    if (isText(node)) code += node.data;
    if (!isTag(node) || NOT_CODE.test(node.name)) continue;
    if (node.name !== 'br' && !LINE.test(classOf(node)) && isGutter(node)) continue;
    const [inner, next] = [node.name === 'br' ? '\n' : codeIn(node), node.next];
    const isLine = /^(div|tr|p|li|pre)$/.test(node.name) || LINE.test(classOf(node));
    const endsLine =
      inner.endsWith('\n') ||
      (next && (isText(next) ? next.data.startsWith('\n') : isTag(next) && next.name === 'br'));
    code += isLine && !endsLine ? `${inner}\n` : inner;
  }
  return code;
}

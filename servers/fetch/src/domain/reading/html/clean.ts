import { attribute, isElement, isText, squeeze, walk } from './dom.ts';

const UNSEEN = /^(script|style|template|title|svg|canvas|noembed|select|datalist|textarea|input|dialog)$/;
const HIDDEN_STYLE = /(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)/i;
const LINE_NUMBERS = /(^|\s)(linenos?|lnt?|gutter|rouge-gutter|line-number|line-numbers-rows)(\s|$)/;
const LANGUAGE = /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+)([\w#+.-]+)/;

/** Removes what no reader sees, makes links absolute, and reduces code blocks to their text and language. */
export function clean(body: Element, base: string): void {
  walk(body, (element) => {
    if (isUnseen(element)) {
      if (attribute(element, 'type') === 'checkbox' && element.parentElement?.localName === 'li') {
        element.replaceWith(element.hasAttribute('checked') ? '☑ ' : '☐ ');
      } else element.remove();
      return false;
    }
    switch (element.localName) {
      case 'pre':
        flattenCode(element);
        return false;
      case 'math':
        return !replaceWithTex(element);
      case 'img':
        setTarget(element, 'src', attribute(element, 'data-src') || attribute(element, 'src'), base);
        return false;
      case 'iframe':
        replaceWithLink(element, base);
        return false;
      case 'a':
        if (!isPermalink(element)) setTarget(element, 'href', attribute(element, 'href'), base);
        else element.remove();
    }
    return true;
  });
}

function isUnseen(element: Element): boolean {
  const { localName, className } = element;
  if (UNSEEN.test(localName)) return !element.hasAttribute('open');
  if (className && (className === 'katex-html' || (localName === 'td' && LINE_NUMBERS.test(className))))
    return true;
  const isHidden = element.hasAttribute('hidden') || HIDDEN_STYLE.test(attribute(element, 'style'));
  if (!isHidden) return false;
  // A closed tab or section is a click away, React streams content in hidden blocks, and formulas hide their source.
  const isReachable =
    attribute(element, 'role') === 'tabpanel' ||
    attribute(element, 'hidden') === 'until-found' ||
    /^S:\w+$/.test(element.id) ||
    element.firstElementChild?.localName === 'math';
  return !isReachable;
}

/** The mark that documentation puts beside each heading. */
function isPermalink(link: Element): boolean {
  return (
    attribute(link, 'href').startsWith('#') &&
    /^(|[#¶§\u200b]|🔗)$/.test(squeeze(link.textContent)) &&
    !link.querySelector('img')
  );
}

export function absolute(target: string, base: string): string | undefined {
  const url = target.trim() && URL.canParse(target, base) ? new URL(target, base) : undefined;
  return url && !/^(javascript|vbscript|data|blob|about):$/.test(url.protocol) ? url.href : undefined;
}

function setTarget(element: Element, name: string, target: string, base: string): void {
  const url = absolute(target, base);
  if (url) element.setAttribute(name, url);
  else element.removeAttribute(name);
}

function replaceWithLink(frame: Element, base: string): void {
  const link = frame.ownerDocument.createElement('a');
  setTarget(link, 'href', attribute(frame, 'src'), base);
  link.textContent = link.hasAttribute('href') ? attribute(frame, 'title') || 'Embedded page' : '';
  frame.replaceWith(link, ' ');
}

function replaceWithTex(math: Element): boolean {
  const tex = attribute(math, 'alttext') || math.querySelector('annotation')?.textContent;
  if (!tex) return false;
  const code = math.ownerDocument.createElement('code');
  code.textContent = squeeze(tex);
  math.replaceWith(code);
  return true;
}

function flattenCode(pre: Element): void {
  const wrapper = pre.parentElement;
  const labels = [pre.querySelector('code'), pre, wrapper, wrapper?.parentElement].map(
    (element) =>
      element &&
      (attribute(element, 'data-language') ||
        attribute(element, 'data-lang') ||
        LANGUAGE.exec(element.className)?.[1]),
  );
  const language = /^[\w#+.-]+/.exec(labels.find(Boolean) || attribute(pre, 'lang'))?.[0] ?? '';
  pre.textContent = codeIn(pre);
  pre.setAttribute('data-language', /^(none|default)$/.test(language) ? '' : language);
}

/** Highlighters end lines with `<br>`, or put each in a `<div>`, and add buttons and line numbers. */
function codeIn(parent: Node): string {
  let code = '';
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    if (!isElement(node)) code += isText(node) ? node.data : '';
    else if (node.localName === 'br') code += '\n';
    else if (
      node.localName !== 'button' &&
      !UNSEEN.test(node.localName) &&
      !LINE_NUMBERS.test(node.className)
    ) {
      const inner = codeIn(node);
      const endsLine = inner.endsWith('\n') || node.nextSibling?.nodeValue?.startsWith('\n');
      code += node.localName === 'div' && !endsLine ? `${inner}\n` : inner;
    }
  }
  return code;
}

// No script runs here, so whether a reader could open a hidden element has to be judged from the markup.
import { attribute, has, named, outermost, textLength } from './dom.ts';
import { hidingProperty, type StyleRules } from './style-sheets.ts';

const NEVER_SHOWN = /^(script|style|template|title|noembed|datalist|input|rp)$/;
const PANEL =
  /accordion|collaps|expand|faq|answer|spoiler|slide|carousel|(^|[\s_-])(tabs?|tabpanel|pane|panel|toggle|more|footnotes?)([\s_-]|$)/i;

/** Text this long is hidden only until a script or a font has loaded. */
const LONG_TEXT = 200;

const isExpander = (element: Element) => element.hasAttribute('aria-expanded');

/** Returns the test for an element of this page that no reader gets to see. */
export function unseenIn(body: Element, rules: StyleRules): (element: Element) => boolean {
  const paragraphs = outermost(body, named(/^p$/)).length;
  const controls = outermost(body, (one) => one.hasAttribute('aria-controls'));
  const controlled = new Set(controls.flatMap((one) => attribute(one, 'aria-controls').match(/\S+/g) ?? []));

  /** A closed tab or accordion is a click away, React streams content in hidden blocks, and formulas hide their source. */
  function isReachable(element: Element): boolean {
    const opener = element.previousElementSibling;
    return (
      /^(tabpanel|region)$/.test(attribute(element, 'role')) ||
      attribute(element, 'hidden') === 'until-found' ||
      (element.localName === 'aside' && element.closest('article') != null) ||
      /^S:\w+$/.test(element.id) ||
      element.firstElementChild?.localName === 'math' ||
      PANEL.test(`${element.className} ${element.parentElement?.className}`) ||
      controlled.has(element.id) ||
      (opener !== null && (/^(button|dt)$/.test(opener.localName) || has(opener, isExpander))) ||
      // A page that waits for its scripts hides all of itself.
      element.querySelector('main, article, h1') != null ||
      element.querySelectorAll('p').length > Math.max(2, 0.9 * paragraphs)
    );
  }

  return (element) => {
    if (NEVER_SHOWN.test(element.localName)) return true;
    if (element.localName === 'dialog') return !element.hasAttribute('open');
    const property = element.hasAttribute('hidden') ? 'display' : hidingProperty(rules, element);
    if (!property || (property === 'visibility' && textLength(element) >= LONG_TEXT)) return false;
    return !isReachable(element);
  };
}

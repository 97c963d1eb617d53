// Without the page's styles and scripts, what a reader would see has to be judged from the markup.
import { attribute, textLength } from './dom.ts';

const NEVER_SHOWN = /^(script|style|template|title|noembed|datalist|input|rp)$/;
const NOT_DISPLAYED = /(^|;)\s*display\s*:\s*none/i;
const INVISIBLE = /(^|;)\s*visibility\s*:\s*hidden/i;
const PANEL =
  /accordion|collaps|expand|faq|answer|spoiler|(^|[\s_-])(tabs?|tabpanel|pane|panel|toggle|more|footnotes?)([\s_-]|$)/i;

/** Text this long is hidden only until a script or a font has loaded. */
const LONG_TEXT = 200;

/** Returns the test for an element of this page that no reader gets to see. */
export function unseenIn(body: Element): (element: Element) => boolean {
  let controlled: Set<string> | undefined;
  const isControlled = ({ id }: Element): boolean => {
    controlled ??= new Set(
      Array.from(body.querySelectorAll('[aria-controls]')).flatMap((control) =>
        attribute(control, 'aria-controls').split(/\s+/),
      ),
    );
    return id !== '' && controlled.has(id);
  };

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
      isControlled(element) ||
      (opener !== null &&
        (/^(button|dt)$/.test(opener.localName) ||
          opener.hasAttribute('aria-expanded') ||
          opener.querySelector('[aria-expanded]') != null)) ||
      element.querySelector('main, article, h1') != null
    );
  }

  return (element) => {
    if (NEVER_SHOWN.test(element.localName)) return true;
    if (element.localName === 'dialog') return !element.hasAttribute('open');
    const style = attribute(element, 'style');
    if (element.hasAttribute('hidden') || NOT_DISPLAYED.test(style)) return !isReachable(element);
    return INVISIBLE.test(style) && textLength([element]) < LONG_TEXT && !isReachable(element);
  };
}

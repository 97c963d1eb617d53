import { inFont, linkTo, type Mark } from '../marks.ts';
import { childOf, childrenOf, switchAt, textIn, valueAt, type XmlElement } from '../xml.ts';

export function linkOfField(code: string): Mark | undefined {
  const url = /^\s*HYPERLINK\s+"?(\w+:[^"\s]+)/.exec(code)?.[1];
  return url ? linkTo(url) : undefined;
}

/** A field is a start, a code, the text that it last gave, and an end. These may span paragraphs, and nest. */
export class Fields {
  readonly #open: { code: string; hasResult: boolean }[] = [];

  get link(): Mark | undefined {
    return this.#open.map(({ code }) => linkOfField(code)).find(Boolean);
  }

  /** Takes a `fldChar` or an `instrText`, and gives what is shown in its place. */
  take(element: XmlElement): string {
    const [field, type] = [this.#open.at(-1), element.attributes[':fldCharType']];
    if (type === 'begin') {
      this.#open.push({ code: '', hasResult: false });
      return formValueOf(childOf(element, 'ffData'));
    }
    if (!field) return '';
    if (type === 'separate') field.hasResult = true;
    if (!type) field.code += textIn(element);
    if (type === 'end') this.#open.pop();
    return type === 'end' && !field.hasResult ? shownCode(field.code) : '';
  }
}

function formValueOf(form: XmlElement | undefined): string {
  const [box, list] = [childOf(form, 'checkBox'), childOf(form, 'ddList')];
  if (box) return (switchAt(box, 'checked') ?? switchAt(box, 'default')) ? '☒' : '☐';
  const chosen = Number(valueAt(list, 'result') ?? valueAt(list, 'default') ?? 0);
  return (list && valueAt(childrenOf(list, 'listEntry')[chosen])) ?? '';
}

/** Word draws these few from their code alone. EQ is also how older versions write ruby. */
function shownCode(code: string): string {
  const [, letter, font] = /^\s*SYMBOL\s+(\w+)(?:.*\\f\s+"([^"]+)")?/.exec(code) ?? [];
  if (letter) return inFont(font, String.fromCharCode(Number(letter)));
  const ruby = /^\s*EQ .*\\up ?\d+\((.*)\)[,;](.*)\)\s*$/i.exec(code);
  if (ruby) return `${ruby[2]}(${ruby[1]})`;
  return /^\s*(?:MACROBUTTON\s+\S+|GOTOBUTTON\s+\S+|EQ)\s+(.*)/i.exec(code)?.[1] ?? '';
}

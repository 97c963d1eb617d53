// Programs choose their own namespace prefixes, so names are compared without them.
import type { Readable } from 'node:stream';
import { Parser } from 'htmlparser2';

type Attributes = Record<string, string | undefined>;

export interface XmlElement {
  name: string;
  attributes: Attributes;
  children: (XmlElement | string)[];
}

interface XmlHandler {
  open(name: string, attributes: Attributes): void;
  text(text: string): void;
  close(name: string): void;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** A prefixed attribute is found under `:name`, which keeps `r:id` apart from `id`. */
function createParser({ open, text, close }: XmlHandler): Parser {
  const onopentag = (name: string, attributes: Attributes): void => {
    for (const key in attributes)
      if (key.indexOf(':') > 0) attributes[`:${localName(key)}`] ??= attributes[key];
    open(localName(name), attributes);
  };
  return new Parser(
    { onopentag, ontext: text, onclosetag: (name) => close(localName(name)) },
    { xmlMode: true },
  );
}

/** Builds a tree under `root` from parsing events. */
function treeBuilder(root: XmlElement): XmlHandler {
  const path = [root];
  return {
    open(name, attributes) {
      const element = { name, attributes, children: [] };
      path.at(-1)?.children.push(element);
      path.push(element);
    },
    text: (text) => path.at(-1)?.children.push(text),
    close: () => path.pop(),
  };
}

export function parseXml(xml: string): XmlElement {
  const root = { name: '', attributes: {}, children: [] };
  createParser(treeBuilder(root)).end(xml);
  return root;
}

/** The elements with one of these names, a batch for each chunk. Of any other, only its start is given, if it is in `starts`. */
export async function* streamElements(
  stream: Readable,
  names: string[],
  starts: string[] = [],
): AsyncGenerator<XmlElement[]> {
  const root: XmlElement = { name: '', attributes: {}, children: [] };
  const builder = treeBuilder(root);
  let depth = 0;
  const parser = createParser({
    open(name, attributes) {
      if (depth > 0 || names.includes(name)) {
        depth++;
        builder.open(name, attributes);
      } else if (starts.includes(name)) root.children.push({ name, attributes, children: [] });
    },
    text: (text) => depth > 0 && builder.text(text),
    close: (name) => depth > 0 && depth-- && builder.close(name),
  });
  for await (const chunk of stream.setEncoding('utf8')) {
    parser.write(chunk);
    // An element that is still open stays for the next batch.
    yield root.children.splice(0, root.children.length - Math.min(depth, 1)) as XmlElement[];
  }
}

/** The elements at this path of names below `parent`. */
export function childrenOf(parent: XmlElement, ...path: string[]): XmlElement[] {
  const named = (name: string) => (element: XmlElement) =>
    element.children.filter((child): child is XmlElement => typeof child !== 'string' && child.name === name);
  return path.reduce((elements, name) => elements.flatMap(named(name)), [parent]);
}

/** The outermost elements of this name, at any depth. */
export function findAll({ children }: XmlElement, name: string): XmlElement[] {
  return children.flatMap((child) =>
    typeof child === 'string' ? [] : child.name === name ? child : findAll(child, name),
  );
}

export const textIn = (node: XmlElement | string): string =>
  typeof node === 'string' ? node : node.children.map(textIn).join('');

export const elementsIn = ({ children }: XmlElement): XmlElement[] =>
  children.filter((child) => typeof child !== 'string');

export function childOf(parent: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  const named = (element: XmlElement | undefined, name: string) =>
    element?.children.find((child) => typeof child !== 'string' && child.name === name) as
      | XmlElement
      | undefined;
  return path.reduce(named, parent);
}

/** Office keeps most settings in a `val` attribute. */
export function valueAt(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  const attributes = childOf(parent, ...path)?.attributes;
  return attributes?.[':val'] ?? attributes?.val;
}

export const isTrue = (value: string | undefined): boolean =>
  value === '1' || value === 'true' || value === 'on';

/** A switch such as `<w:b/>` is on unless its value says otherwise. Undefined if it is not there. */
export const switchAt = (parent: XmlElement | undefined, ...path: string[]): boolean | undefined =>
  childOf(parent, ...path) && isTrue(valueAt(parent, ...path) ?? 'on');

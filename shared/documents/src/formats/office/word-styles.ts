import { childOf, childrenOf, isTrue, valueAt, type XmlElement } from '../xml.ts';

export type Styles = ReturnType<typeof readStyles>;

export function readStyles(part: XmlElement | undefined) {
  const all = part ? childrenOf(part, 'styles', 'style') : [];
  const byId = new Map(all.map((style) => [style.attributes[':styleId'], style]));
  const usual = all.find(
    ({ attributes }) => attributes[':type'] === 'paragraph' && isTrue(attributes[':default']),
  );
  const chains = new Map<string | undefined, XmlElement[]>();

  /** A style, then the one that it is based on, and so on. */
  function chainOf(id: string | undefined): XmlElement[] {
    const chain = chains.get(id) ?? [];
    for (
      let style = id ? byId.get(id) : undefined;
      style && !chain.includes(style);
      style = byId.get(valueAt(style, 'basedOn') ?? '')
    )
      chain.push(style);
    chains.set(id, chain);
    return chain;
  }

  return {
    chainOf,
    /** Where a paragraph's properties may be set, the place that counts first. */
    ofParagraph: (paragraph: XmlElement): XmlElement[] => [
      paragraph,
      ...chainOf(valueAt(paragraph, 'pPr', 'pStyle') ?? usual?.attributes[':styleId']),
    ],
  };
}

/** The property at `path` in the first of `holders` that sets it. */
export function inherited(holders: XmlElement[], ...path: string[]): XmlElement | undefined {
  for (const holder of holders) {
    const property = childOf(holder, ...path);
    if (property) return property;
  }
  return undefined;
}

/** From 1. A style's id is in the author's language, but the name of a built-in one is always English. */
export function headingLevelOf(holders: XmlElement[]): number | undefined {
  for (const holder of holders) {
    const name = valueAt(holder, 'name') ?? (holders.length === 1 ? valueAt(holder, 'pPr', 'pStyle') : '');
    const named = /^(?:heading ?(\d)|title)$/i.exec(name ?? '');
    const outline = valueAt(holder, 'pPr', 'outlineLvl');
    if (named) return Number(named[1] ?? 1);
    if (outline) return Number(outline) < 9 ? Number(outline) + 1 : undefined;
  }
  return undefined;
}

import { DocumentError, type Section } from './section.ts';

export interface Selection {
  /** Its name, in any letter case. */
  sheet?: string | undefined;
  /** Pages or slides, such as `3`, `3-5`, `7-` or `1,4-6`. */
  pages?: string | undefined;
}

const MAX_NAMED = 50;

/** Chooses sections by their labels, and says what there is if none is chosen. */
export function selector({ sheet, pages }: Selection) {
  const ranges = (pages || undefined)?.split(',').map((range) => {
    const [, from, dash, to] = /^\s*(\d+)\s*([-–])?\s*(\d*)\s*$/.exec(range) ?? [];
    if (!from)
      throw new DocumentError(
        'unsupported',
        `has no pages ${JSON.stringify(pages)}. Write them as 3, 3-5 or 1,4-6.`,
      );
    return [Number(from), Number(to || (dash ? Infinity : from))] as const;
  });
  const seen = new Set<string>();
  const folded = (text: string) => text.normalize().toLowerCase().replaceAll(/\s/g, '');

  function wants(label: string): boolean {
    seen.add(label);
    if (sheet && folded(label) !== folded(`sheet ${JSON.stringify(sheet)}`)) return false;
    const number = Number(/^(?:page|slide) (\d+)$/.exec(label)?.[1]);
    return ranges?.some(([from, to]) => number >= from && number <= to) ?? true;
  }

  async function* filter(sections: AsyncIterable<Section> | Section[]): AsyncGenerator<Section> {
    let isEmpty = true;
    for await (const section of sections) {
      if (!wants(section.label ?? '')) continue;
      isEmpty = false;
      yield section;
    }
    if (!isEmpty || !(sheet || pages)) return;
    const sheets = [...seen].filter((label) => label.startsWith('sheet '));
    const last = [...seen].findLast((label) => /^(page|slide) \d/.test(label));
    const there = last
      ? `It ends with ${last}`
      : sheets.length > 0
        ? `It has ${sheets.slice(0, MAX_NAMED).join(', ')}`
        : 'Its format has no sheets or fixed pages';
    throw new DocumentError(
      'unsupported',
      `has no ${sheet ? `sheet ${JSON.stringify(sheet)}` : `pages ${pages}`}. ${there}. Choose again, or read it whole.`,
    );
  }
  return { wants, filter };
}

import type { SceneNode } from '../scene.ts';

/** Distinct from each other, and legible on both themes. */
const COLOURS = ['#3b82f6', '#f59e0b', '#10b981', '#ec4899', '#8b5cf6', '#06b6d4', '#ef4444', '#84cc16'];
const OTHER = '#8b95a5';

/** The commonest types get a colour each, and keep it for as long as the page is open. */
export class Palette {
  readonly #colours = new Map<string, string>();

  /** Returns the rows of the legend for these nodes. */
  learn(nodes: SceneNode[]): [type: string, colour: string][] {
    const counts = new Map<string, number>();
    for (const { entityType } of nodes) counts.set(entityType, (counts.get(entityType) ?? 0) + 1);
    for (const [type] of [...counts].sort(([, one], [, other]) => other - one)) {
      const free = COLOURS[this.#colours.size];
      if (free && !this.#colours.has(type)) this.#colours.set(type, free);
    }
    const rows = [...this.#colours].filter(([type]) => counts.has(type));
    return rows.length < counts.size ? [...rows, ['other types', OTHER]] : rows;
  }

  colourOf(type: string): string {
    return this.#colours.get(type) ?? OTHER;
  }
}

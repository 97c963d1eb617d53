// The history knows entities by name, and names pass from one entity to another. Walking back through the changes
// that mention a name, each deletion or rename tells whose name it was until then.
import { collect } from '../../domain/collect.ts';
import type { Reader } from '../../domain/store.ts';

/** A file's time may lag the clock by a tick. */
const CLOCK_SLACK_MS = 10;

/** A name that an entity has or had. */
export interface Alias {
  name: string;
  /** The changes in which the name means this entity. */
  changeIds: number[];
  meantAnotherAt(time: number): boolean;
}

/** The aliases of the entity called `name`, and of any that were deleted under that name. */
export async function aliasesOf(
  graph: Reader,
  name: string,
  former?: { rowId: number; until: number },
): Promise<Alias[]> {
  const live = await graph.entity(name);
  // Newest first.
  const holders = live
    ? [{ from: live.createdAt, to: Infinity, isOurs: !former || live.id === former.rowId }]
    : [];
  const changeIds: number[] = [];
  const earlier: Alias[] = [];
  let isOurs = !former;
  for (const { id, at, action } of await collect(graph.changes({ name }))) {
    const entries = (await collect(graph.entries(id, name))).filter(({ kind }) => kind === 'entity');
    const release = entries.find(
      (entry) => entry.name === name && entry.effect !== 'added' && entry.target !== name,
    );
    if (release) {
      isOurs = former ? release.rowId === former.rowId && id <= former.until : release.effect === 'removed';
      holders.push({ from: release.createdAt, to: at, isOurs });
    }
    if (!isOurs) continue;
    changeIds.push(id);
    for (const entry of entries.filter((each) => each.target === name && each.name !== name)) {
      earlier.push(...(await aliasesOf(graph, entry.name, { rowId: entry.rowId, until: id })));
      if (action === 'rename_entity') isOurs = false;
    }
  }
  const meantAnotherAt = (time: number): boolean => {
    const holder = holders.findLast(({ to }) => to >= time);
    return holder !== undefined && !holder.isOurs && holder.from <= time + CLOCK_SLACK_MS;
  };
  return [{ name, changeIds, meantAnotherAt }, ...earlier];
}

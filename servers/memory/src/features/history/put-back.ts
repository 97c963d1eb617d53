import { UserError } from '@plumbline-mcp/kit';
import { collect } from '../../domain/collect.ts';
import type { Editor } from '../../domain/edits/editor.ts';
import { datesOf } from '../../domain/model.ts';
import type { ObservationDraft, Reader } from '../../domain/store.ts';
import { quote } from '../../domain/wording.ts';

/** Gives the name that something has now, after the renames and merges since a change. */
export async function namesSince(graph: Reader, changeId: number): Promise<(name: string) => string> {
  const renames = (await graph.renames()).filter((rename) => rename.changeId > changeId);
  return (name) => renames.reduce((current, { from, to }) => (current === from ? to : current), name);
}

/** Puts back what a change removed, in its old place and with its old dates. Takes nothing away. */
export async function restore(editor: Editor, changeId: number) {
  const { graph } = editor;
  const nameNow = await namesSince(graph, changeId);
  const observations = new Map<string, ObservationDraft[]>();
  let removed = 0;
  for await (const entry of graph.entries(changeId)) {
    const { effect, kind, text, extra, target } = entry;
    if (effect !== 'removed') continue;
    removed++;
    const name = nameNow(entry.name);
    const origin = { id: entry.rowId, ...datesOf(entry) };
    if (kind === 'observation') {
      if (!observations.has(name)) observations.set(name, []);
      observations.get(name)?.push({ text, ...origin });
    } else if (kind === 'relation') {
      const relation = { from: name, to: nameNow(target ?? ''), relationType: text, extra, ...origin };
      await editor.addRelation(relation);
    } else if (!(await graph.entity(name))) {
      await editor.addEntity({ name, entityType: text, extra, ...origin });
    }
  }
  if (removed === 0) {
    throw new UserError(
      `Change ${changeId} has nothing to put back: it removed nothing, was purged, or does not exist. list_changes shows what each change removed.`,
    );
  }
  for (const [name, drafts] of observations) {
    const entity = await graph.entity(name);
    if (!entity) throw await deletedSince(graph, name);
    await editor.addObservations(entity, drafts);
  }
  const restored = editor.added;
  return { restored, alreadyThere: removed - restored.entities - restored.observations - restored.relations };
}

async function deletedSince(graph: Reader, name: string): Promise<UserError> {
  const [latest] = await collect(graph.changes({ name }), 1);
  return new UserError(
    `Nothing was restored, because the entity ${quote(name)} has been deleted since. Restore that change first (its latest is ${latest?.id}), or create the entity again.`,
  );
}

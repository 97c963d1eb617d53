import {
  counted,
  decodeCursor,
  encodeCursor,
  excerpt,
  fitResult,
  paginate,
  UserError,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import { collect } from '../../domain/collect.ts';
import { type Change, type Entry, isoTime } from '../../domain/model.ts';
import type { PageRequest } from '../../domain/pages/views.ts';
import type { ChangeFilter, Reader } from '../../domain/store.ts';
import { sentences } from '../../domain/wording.ts';

/** A change shows this many of its entries. */
const SHOWN_ENTRIES = 20;
const MORE = 'and more';

export async function changesPage(
  graph: Reader,
  filter: ChangeFilter,
  { budget, cursor, limit }: PageRequest,
) {
  const query = ['list_changes', filter];
  const before = decodeCursor(query, cursor, z.int());
  // The room shrinks only when not even one change fits, and then fewer of its entries are shown.
  const page = await fitResult(budget, (room) =>
    paginate(
      describeChanges(graph, { ...filter, before }, Math.ceil((SHOWN_ENTRIES * room.limit) / budget.limit)),
      {
        budget,
        maxItems: limit,
        tool: 'list_changes',
        continueAfter: ({ changeId }) => ({ cursor: encodeCursor(query, changeId) }),
        describe: ({ length }) => `the newest ${counted(length, 'change')}`,
        render: ({ items, nextCursor, notice }) => ({
          structuredContent: { changes: items, nextCursor, notice: sentences(notice, howToSeeAll(items)) },
        }),
      },
    ),
  );
  return page.structuredContent;
}

function howToSeeAll(changes: { changeId: number; details: string[] }[]): string | undefined {
  const cut = changes.find(({ details }) => details.at(-1) === MORE);
  return cut && `For all the details of a change, call list_changes with {"changeId":${cut.changeId}}.`;
}

/** Every entry of one change. */
export async function changePage(
  graph: Reader,
  changeId: number,
  name: string | undefined,
  { budget, cursor }: PageRequest,
) {
  const [change] = await collect(graph.changes({ before: changeId + 1 }), 1);
  if (change?.id !== changeId)
    throw new UserError(`There is no change ${changeId}. Leave out changeId to list them.`);
  const query = ['list_changes', changeId, name];
  const page = await paginate(graph.entries(changeId, name, decodeCursor(query, cursor, z.int())), {
    budget,
    tool: 'list_changes',
    continueAfter: ({ id }) => ({ cursor: encodeCursor(query, id) }),
    describe: ({ length }) => counted(length, 'detail'),
    render: ({ items, nextCursor, notice }) => ({
      structuredContent: { changes: [describeChange(change, items.map(describeEntry))], nextCursor, notice },
    }),
  });
  return page.structuredContent;
}

const describeChange = ({ id, at, action, added, removed }: Change, details: string[]) => ({
  changeId: id,
  at: isoTime(at),
  action,
  added,
  removed,
  details,
});

async function* describeChanges(graph: Reader, filter: ChangeFilter, maxEntries: number) {
  for await (const change of graph.changes(filter)) {
    const entries = await collect(graph.entries(change.id, filter.name), maxEntries + 1);
    const details = entries.map((entry, index) => (index < maxEntries ? describeEntry(entry) : MORE));
    yield describeChange(change, details);
  }
}

function describeEntry({ effect, kind, ...entry }: Entry): string {
  const [name, target, text] = [entry.name, entry.target ?? '', entry.text].map((part) => excerpt(part));
  if (effect === 'renamed')
    return name === target ? `retyped ${name}, which was ${text}` : `${name} became ${target}`;
  if (kind === 'entity') return `${effect} entity ${name} (${text})`;
  return `${effect} ${kind} ${kind === 'relation' ? `${name} → ${text} → ${target}` : `of ${name}: ${text}`}`;
}

import { counted, decodeCursor, encodeCursor, excerpt, fitResult, paginate } from '@plumbline-mcp/kit';
import * as z from 'zod';
import { collect } from '../collect.ts';
import { type Entry, isoTime } from '../model.ts';
import type { ChangeFilter, Reader } from '../store.ts';
import type { PageRequest } from './views.ts';

/** A change shows this many of its entries. */
const SHOWN_ENTRIES = 20;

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
          structuredContent: { changes: items, nextCursor, notice },
        }),
      },
    ),
  );
  return page.structuredContent;
}

async function* describeChanges(graph: Reader, filter: ChangeFilter, maxEntries: number) {
  for await (const { id, at, action, added, removed } of graph.changes(filter)) {
    const entries = await collect(graph.entries(id, filter.name), maxEntries + 1);
    const details = entries.map((entry, index) => (index < maxEntries ? describeEntry(entry) : 'and more'));
    yield { changeId: id, at: isoTime(at), action, added, removed, details };
  }
}

function describeEntry({ effect, kind, ...entry }: Entry): string {
  const [name, target, text] = [entry.name, entry.target ?? '', entry.text].map((part) => excerpt(part));
  if (effect === 'renamed')
    return name === target ? `retyped ${name}, which was ${text}` : `${name} became ${target}`;
  if (kind === 'entity') return `${effect} entity ${name} (${text})`;
  return `${effect} ${kind} ${kind === 'relation' ? `${name} → ${text} → ${target}` : `of ${name}: ${text}`}`;
}

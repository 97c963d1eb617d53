import {
  type Budget,
  counted,
  decodeCursor,
  encodeCursor,
  excerpt,
  partialNotice,
  takePage,
  without,
} from '@plumbline-mcp/kit';
import * as z from 'zod';
import { type Entry, isoTime } from '../model.ts';
import type { ChangeFilter, Reader } from '../store.ts';
import { asItem } from './size.ts';
import type { PageRequest } from './views.ts';

/** A change shows this many of its entries. */
const SHOWN_ENTRIES = 20;

/** Room for the cursor and the notice, and for the fields of one change. */
const ENVELOPE = 280;
const CHANGE_FIELDS = 230;

export async function changesPage(
  graph: Reader,
  filter: ChangeFilter,
  { budget, cursor, limit }: PageRequest,
) {
  const query = ['list_changes', filter];
  const before = decodeCursor(query, cursor, z.int());
  const room = without(budget, ENVELOPE);
  const { items: changes, hasMore } = await takePage(describeChanges(graph, { ...filter, before }, room), {
    budget: room,
    render: (change) => asItem(change),
    maxItems: limit,
  });
  if (!hasMore) return { changes };
  const nextCursor = encodeCursor(query, changes.at(-1)?.changeId);
  const notice = partialNotice(`the newest ${counted(changes.length, 'change')}`, 'list_changes', {
    cursor: nextCursor,
  });
  return { changes, nextCursor, notice };
}

async function* describeChanges(graph: Reader, filter: ChangeFilter, budget: Budget) {
  for await (const { id, at, action, added, removed } of graph.changes(filter)) {
    const { items, hasMore } = await takePage(graph.entries(id, filter.name), {
      budget: without(budget, CHANGE_FIELDS),
      render: (entry) => asItem(describeEntry(entry), 4),
      maxItems: SHOWN_ENTRIES,
    });
    const details = [...items.map(describeEntry), ...(hasMore ? ['and more'] : [])];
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

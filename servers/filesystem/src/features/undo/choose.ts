// Which changes a caller sees, and which one "last" means.
import { excerpt, isInside, type SafePath, UserError } from '@plumbline-mcp/kit';
import type { Change } from '../../domain/change/change.ts';
import type { Journal, PastChange } from './journal.ts';
import { pathsOf } from './record.ts';

/** The changes that this caller could have made itself, newest first. It does not see those in other directories. */
export async function* changesFor(
  journal: Journal,
  { sandbox, author }: Change,
  under?: SafePath,
): AsyncGenerator<PastChange> {
  if (journal.maxBytes === undefined)
    throw new UserError('Undo is switched off by --no-undo. Restore the file by other means.');
  for await (const change of journal.changes()) {
    const paths = pathsOf(change.record);
    const isWanted = under === undefined || paths.some((path) => isInside(under, path));
    const isAllowed = paths.every((path) => sandbox.allows(path, 'write') && !sandbox.isClosedKey(path));
    if (change.record.author.subject === author.subject && isWanted && isAllowed) yield change;
  }
}

/**
 * What repeated calls with "last" take back, in order: this server's changes, then those of servers that have ended.
 * A running server's changes belong to another chat. Undos are passed over, so that each call goes further back.
 */
export async function* inOrderOfLast(
  journal: Journal,
  changes: AsyncIterable<PastChange>,
): AsyncGenerator<PastChange> {
  const others: PastChange[] = [];
  for await (const change of changes) {
    if (change.record.author.goesBack) continue;
    if (change.record.server === journal.server) yield change;
    else others.push(change);
  }
  for (const change of others) if (!(await journal.isRunning(change.record.server))) yield change;
}

export async function findFirst(
  changes: AsyncIterable<PastChange>,
  isWanted: (change: PastChange) => boolean,
) {
  for await (const change of changes) if (isWanted(change)) return change;
  return undefined;
}

export const noSuchChange = (id: string): UserError =>
  new UserError(
    `There is no change "${excerpt(id)}" to undo: it may have expired or been undone${id === 'last' ? ', and "last" leaves out undos and the changes of other running servers' : ''}. Call undo_change without an id for the list.`,
  );

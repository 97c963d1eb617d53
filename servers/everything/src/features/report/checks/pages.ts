import { fieldsOf, LIST_METHODS } from '../../../domain/messages.ts';
import { Recent } from '../../../domain/recent.ts';
import { isLoopCursor } from '../../faults/replies.ts';
import type { Check, Notes } from '../notes.ts';

const INVALID_PARAMS = -32602;
/** Cursors are opaque, so a client may stop a loop by a cap on pages. The TypeScript and Rust SDKs have 64. */
const MAX_LOOPING_PAGES = 100;
const LISTS = new Set<string>([...LIST_METHODS, 'tasks/list']);

/** A client that has once reached the end of a list knows how to, and may later stop where it likes. */
export function checkPages(notes: Notes): Check {
  const issued = new Recent<string>(1000);
  const begun = new Set<string>();
  const finished = notes.finishedLists;
  /** For each list: the listings that have not reached an end, and the pages fetched since it began to loop. */
  const loops = new Map<string, { listings: number; pages?: number }>();

  return {
    reply({ result, error }, { method, params: { cursor } }) {
      if (!LISTS.has(method)) return;
      if (error) {
        const isRefused = fieldsOf(error).code === INVALID_PARAMS && typeof cursor === 'string';
        if (isRefused && !issued.get(cursor))
          notes.judge('altered-cursor', `${method} got a cursor that it never gave.`);
        return;
      }
      if (cursor) {
        notes.use('pagination');
        notes.judge('altered-cursor');
      }
      const { nextCursor } = fieldsOf(result);
      const loop = loops.get(method) ?? { listings: 0 };
      loops.set(method, loop);
      if (!cursor) loop.listings++;
      else if (loop.pages !== undefined) loop.pages++;
      if (isLoopCursor(nextCursor)) loop.pages ??= 0;
      if (loop.pages !== undefined) {
        const isEndless = loop.pages > MAX_LOOPING_PAGES * Math.max(1, loop.listings);
        notes.judge(
          'cursor-loop-followed',
          isEndless && `${method} went round for over ${MAX_LOOPING_PAGES} pages.`,
        );
      }
      if (nextCursor === undefined) loops.delete(method);

      if (typeof nextCursor === 'string' && !isLoopCursor(nextCursor)) {
        issued.set(nextCursor, true);
        begun.add(method);
      } else finished.add(method);
    },

    pending(judge) {
      for (const method of begun) {
        judge('pages-not-followed', !finished.has(method) && `The last page of ${method} was never fetched.`);
      }
    },
  };
}

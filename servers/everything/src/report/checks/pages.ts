import { fieldsOf, LIST_METHODS } from '../../domain/messages.ts';
import { Recent } from '../../domain/recent.ts';
import { isLoopCursor } from '../../faults/replies.ts';
import type { Check, Notes } from '../notes.ts';

const LISTS = new Set<string>([...LIST_METHODS, 'tasks/list']);

/** A client that has once reached the end of a list knows how to, and may later stop where it likes. */
export function checkPages(notes: Notes): Check {
  const issued = new Recent<string>(1000);
  const begun = new Set<string>();
  const finished = new Set<string>();

  return {
    reply({ result, error }, { method, params: { cursor } }) {
      if (!LISTS.has(method)) return;
      if (error) {
        const isRefused = String(fieldsOf(error).message).startsWith('Invalid cursor');
        if (isRefused && !issued.get(String(cursor)))
          notes.find('altered-cursor', `${method} got a cursor that it never gave.`);
        return;
      }
      if (cursor) notes.use('pagination');
      const { nextCursor } = fieldsOf(result);
      if (typeof nextCursor === 'string' && !isLoopCursor(nextCursor)) {
        issued.set(nextCursor, true);
        begun.add(method);
      } else finished.add(method);
    },

    pending(find) {
      for (const method of begun) {
        if (!finished.has(method))
          find('pages-not-followed', `The last page of ${method} was never fetched.`);
      }
    },
  };
}

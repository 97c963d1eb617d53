import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { errorCode, isOnlyInCloud, sha256 } from '@plumbline-mcp/kit';
import { READ_FLAGS } from '../../domain/open-file.ts';
import { MEBIBYTE } from '../../domain/sizes.ts';

/** Files of one size mostly differ this early. */
const HEAD_BYTES = 1024;

function groupsOf<Key>(paths: string[], keyOf: (path: string) => Key | undefined): [Key, string[]][] {
  const groups = new Map<Key, string[]>();
  for (const path of paths) {
    const key = keyOf(path);
    if (key !== undefined && !groups.get(key)?.push(path)) groups.set(key, [path]);
  }
  return [...groups].filter(([, group]) => group.length > 1);
}

/** Reads only files that share a size, and reads on only where their starts agree. */
export class SameContent {
  /** What was not compared. A second name of one file takes no room, and deleting it frees none. */
  readonly left = { empty: 0, linked: 0, inCloud: 0, unreadable: 0 };
  readonly #buffer = Buffer.allocUnsafe(MEBIBYTE);

  /** The largest first. */
  bySize(paths: string[]): [number, string[]][] {
    const seen = new Set<string>();
    const sizeOf = (path: string) => {
      const { size, nlink } = lstatSync(path);
      const exact = nlink > 1 && lstatSync(path, { bigint: true });
      const isLinked = exact && seen.size === seen.add(`${exact.dev}:${exact.ino}`).size;
      const reason = size === 0 ? 'empty' : isLinked ? 'linked' : isOnlyInCloud(path) && 'inCloud';
      if (reason) this.left[reason]++;
      return reason ? undefined : size;
    };
    return groupsOf(paths, (path) => this.#attempt(() => sizeOf(path))).sort(([a], [b]) => b - a);
  }

  byContent(paths: string[], size: number): string[][] {
    const split = (group: string[], length: number) =>
      groupsOf(group, (path) => this.#attempt(() => this.#hash(path, length))).map(([, same]) => same);
    const byHead = split(paths, size > HEAD_BYTES ? HEAD_BYTES : Infinity);
    return size > HEAD_BYTES ? byHead.flatMap((group) => split(group, Infinity)) : byHead;
  }

  #hash(path: string, length: number): string {
    const [descriptor, hash] = [openSync(path, READ_FLAGS), sha256()];
    try {
      for (let left = length, count = 1; left > 0 && count > 0; left -= count) {
        count = readSync(descriptor, this.#buffer, 0, Math.min(left, MEBIBYTE), null);
        hash.update(this.#buffer.subarray(0, count));
      }
      return hash.digest('base64');
    } finally {
      closeSync(descriptor);
    }
  }

  #attempt<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      this.left.unreadable++;
      return undefined;
    }
  }
}

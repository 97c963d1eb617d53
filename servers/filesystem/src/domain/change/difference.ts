/** The new content has `length` bytes at `offset` where the old had `removed`. */
export interface Difference {
  offset: number;
  length: number;
  removed: Buffer;
}

/** Only the part between the first and the last changed byte, so that a small edit of a large file is a small record. */
export function differenceOf(before: Buffer, after: Buffer): Difference {
  const most = Math.min(before.length, after.length);
  const head = longestEqual(most, (from, to) => before.compare(after, from, to, from, to) === 0);
  const tail = longestEqual(most - head, (from, to) =>
    before
      .subarray(before.length - to, before.length - from)
      .equals(after.subarray(after.length - to, after.length - from)),
  );
  return {
    offset: head,
    length: after.length - head - tail,
    removed: before.subarray(head, before.length - tail),
  };
}

/** Compares in ever smaller blocks, which leaves the byte work to native code. */
function longestEqual(most: number, isEqual: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let block = 65_536; block >= 1; block /= 16) {
    while (length + block <= most && isEqual(length, length + block)) length += block;
  }
  return length;
}

/** `bytes` with `length` of them at `offset` replaced. */
export const spliced = (bytes: Buffer, offset: number, length: number, inserted: Buffer): Buffer =>
  Buffer.concat([bytes.subarray(0, offset), inserted, bytes.subarray(offset + length)]);

// The tests that .ci/run may skip. Each pattern is held against "FILE > TEST (REASON)".
import { existsSync } from 'node:fs';

/** A container without this device can mount nothing, whoever runs it. */
export const CAN_MOUNT = existsSync('/dev/fuse');

export const EXPECTED_SKIPS = [
  // Another step runs these: under Wine, on another volume, or on a newer Node.
  /\(needs (Windows|Wine|a volume that ignores case|Node 22|a later Node|a Node that has SQLite)\)$/,
  // These do not apply.
  /\(has no scene in paging-scenes.ts\)$/,
  /catalogue.test.ts > .* everything that the official server offers/,
  /postgres.test.ts > .*purge, in the files of SQLite/,
  // These need what no registry has: other people's files, and cronie.
  /folder.oracle.test.ts/,
  /the minutes that cronie runs/,
  ...(CAN_MOUNT ? [] : [/\(needs bindfs and the right to mount\)$/]),
];

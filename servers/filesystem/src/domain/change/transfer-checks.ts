// What a move, copy or delete must pass before anything is touched.
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { foldName, holderOfKey, isInside, mayBeInside, UserError } from '@plumbline-mcp/kit';
import { lstatIfExists } from '../open-file.ts';
import { ancestorsOf } from '../volumes.ts';
import type { Change } from './change.ts';
import { isRespelling } from './locks.ts';
import { requireRemovable } from './tree-files.ts';
import { scanTree, type TreeScan } from './tree-scan.ts';
import type { Workspace } from './workspace.ts';

/** Each path has passed the sandbox, or lies in the history. */
export interface Transfer {
  /** A delete has the history as its `to`, and is final without one. */
  kind: 'move' | 'copy' | 'delete';
  from: string;
  to?: string | undefined;
}

export type CheckedTransfer = Transfer & { scan: TreeScan };

/** Scans the sources and refuses what must not or cannot be done. Nothing is changed, so this is also a dry run. */
export async function checkTransfers(change: Change, transfers: Transfer[]): Promise<CheckedTransfer[]> {
  change.claim(transfers.flatMap(({ from, to }) => (to ? [from, to] : [from])));
  const checked: CheckedTransfer[] = [];
  for (const transfer of transfers) {
    const { kind, from, to } = transfer;
    if (kind !== 'copy') requireNoAllowedDirectoryIn(change, from);
    const scan = await scanTree(from, change.pace);
    // Undoing a copy removes only what the copy made, which may include a .git directory.
    requireAccess(change, from, scan, kind === 'delete' && !change.author.undoes ? 'write' : 'read');
    if (kind === 'delete') await requireRemovable(from, scan);
    if (to) {
      await requireFree(transfer, to);
      if (!isRespelling(from, to) && mayBeInside(from, to))
        throw new UserError(`${to} is inside ${from} itself. Choose a destination outside it.`);
      requireNoAllowedDirectoryIn(change, to);
      requireAccess(change, to, scan, 'read');
    }
    checked.push({ ...transfer, scan });
  }
  requireIndependent(transfers);
  return checked;
}

/** A project may be moved or deleted whole without a question, since its start-up files go along unchanged. */
export function approveTransfers(change: Change, transfers: CheckedTransfer[]): void {
  const topOf = new Map<string, string | undefined>();
  for (const { kind, from, to, scan } of transfers) {
    const tops = [kind !== 'copy' && from, to].filter((top) => typeof top === 'string');
    for (const top of tops.filter((path) => !isInside(change.policy.journal, path))) {
      const isWhole = kind !== 'copy' && !mayBeInside(top, homedir());
      for (const { relative } of scan.entries) topOf.set(join(top, relative), isWhole ? top : undefined);
    }
  }
  change.approve([...topOf.keys()], (path, owner) => {
    const top = topOf.get(path);
    return top !== undefined && isInside(top, owner);
  });
}

export const alreadyExists = (path: string): UserError =>
  new UserError(
    `Destination already exists: ${path}. Choose another name. To put it inside a directory, end the destination with a slash.`,
  );

export async function requireFree({ kind, from }: Transfer, to: string): Promise<void> {
  if (!(await lstatIfExists(to))) return;
  // By the listing, since some volumes give each spelling of one file an inode of its own.
  const isItself =
    kind === 'move' && isRespelling(from, to) && !(await readdir(dirname(to))).includes(basename(to));
  if (!isItself) throw alreadyExists(to);
}

/** Acting on a directory must not get around a rule for something inside it. */
export function requireAccess(
  { sandbox, policy }: Workspace,
  top: string,
  { entries }: TreeScan,
  access: 'read' | 'write',
) {
  if (isInside(policy.journal, top)) return;
  for (const { relative } of entries) {
    const path = join(top, relative);
    // A key may go along inside its folder only if it is still known for one afterwards.
    if (sandbox.isClosedKey(path) && !isInside(top, holderOfKey(path) ?? '')) sandbox.resolveEntry(path);
    if (sandbox.allows(path, access)) continue;
    // This throws the sandbox's own reason, which may name a file that is visible.
    if (sandbox.allows(path, 'read')) sandbox.resolveEntry(path, access);
    throw new UserError(
      `Access denied - this would touch files in ${top} that are covered by --deny or belong to the undo journal. Act on its other entries one by one.`,
    );
  }
}

/** The directories that the user configured, or the client offered, stay where they are. */
function requireNoAllowedDirectoryIn({ sandbox, policy }: Workspace, path: string): void {
  const allowed = [...sandbox.directories, ...policy.readOnly].find(({ real }) => mayBeInside(path, real));
  if (!allowed) return;
  throw new UserError(
    `Access denied - ${allowed.real} is an allowed directory itself, and cannot be moved, replaced or deleted. Act on what is in it.`,
  );
}

/** Transfers are checked and rolled back one by one, so none may touch a path of another. */
function requireIndependent(transfers: Transfer[]): void {
  const paths = transfers.flatMap(({ from, to }, index) =>
    (to ? [from, to] : [from]).map((path) => ({ path, index })),
  );
  const owners = new Map(paths.map(({ path, index }) => [foldName(path), index]));
  for (const { path, index } of paths) {
    const key = foldName(path);
    if ([key, ...ancestorsOf(key)].every((other) => (owners.get(other) ?? index) === index)) continue;
    throw new UserError(`${path} is part of two steps of this change. Make them in separate calls.`);
  }
}

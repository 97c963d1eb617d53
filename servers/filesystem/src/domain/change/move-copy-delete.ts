import { mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import {
  counted,
  errorCode,
  heldFileAdvice,
  messageOf,
  type Pace,
  type SafePath,
  UserError,
} from '@plumbline-mcp/kit';
import { requireFileName } from '../open-file.ts';
import { formatSize } from '../sizes.ts';
import type { UndoInfo } from '../undo/journal.ts';
import { flush } from './atomic-write.ts';
import { isRespelling } from './locks.ts';
import { alreadyExists, type CheckedTransfer, checkTransfers, relocate } from './relocate.ts';
import { UncopyableError } from './tree-files.ts';
import type { TreeScan } from './tree-scan.ts';
import { type Workspace, withLocks } from './workspace.ts';

export function makeDirectory(workspace: Workspace, path: SafePath, pace: Pace): Promise<void> {
  return withLocks(workspace, [path], pace, async () => {
    const outermost = await mkdir(path, { recursive: true });
    if (outermost) await flush(dirname(outermost));
  });
}

/** Paths as a client gave them. */
export interface Route {
  source: string;
  destination: string;
}

/** Moves or copies along every route, as one change. */
export function moveOrCopy(
  workspace: Workspace,
  { kind, tool, dryRun }: { kind: 'move' | 'copy'; tool: string; dryRun?: boolean },
  routes: Route[],
  pace: Pace,
): Promise<UndoInfo> {
  const { sandbox, journal } = workspace;
  const transfers = routes.map(({ source, destination }) => {
    const from = kind === 'move' ? sandbox.resolveEntry(source, 'write') : sandbox.resolve(source);
    const to = sandbox.resolveEntry(destination, 'write');
    return {
      kind,
      from,
      to: kind === 'move' && to === from ? respelled(workspace, from, basename(destination)) : to,
    };
  });
  const paths = transfers.flatMap(({ from, to }) => [from, to]);
  return withLocks(workspace, paths, pace, async () => {
    const checked = await checkTransfers(workspace, transfers, pace);
    for (const [index, { destination }] of routes.entries()) {
      if (!checked[index]?.scan.stats.isDirectory()) requireFileName(destination);
    }
    return dryRun ? {} : relocate(workspace, checked, { tool, slot: journal.newSlot(0) }, pace);
  });
}

/** A change of letter case or Unicode form alone, where both names lead to the same entry. */
function respelled({ sandbox }: Workspace, source: SafePath, name: string): SafePath {
  const parent = dirname(source);
  const path =
    isRespelling(basename(source), name) &&
    sandbox.allows(parent, 'write') &&
    sandbox.child(parent, name, 'write');
  if (path) return path;
  throw alreadyExists(source);
}

export interface DeleteOptions {
  recursive: boolean;
  irreversible: boolean;
  /** Asks the user, where the client can, and throws without a yes. */
  confirm: ((question: string) => Promise<void>) | undefined;
}

export async function remove(
  workspace: Workspace,
  path: SafePath,
  { recursive, irreversible, confirm }: DeleteOptions,
  pace: Pace,
): Promise<UndoInfo & { removed: string }> {
  const { journal } = workspace;
  const check = async (): Promise<CheckedTransfer> => {
    const [transfer] = (await checkTransfers(workspace, [{ kind: 'delete', from: path }], pace)) as [
      CheckedTransfer,
    ];
    if (transfer.scan.entries.length === 1 || recursive) return transfer;
    throw new UserError(
      `${path} is a directory with ${describe(transfer.scan)}. Pass recursive: true to delete all that.`,
    );
  };

  let mayBeIrreversible = irreversible;
  const seen = confirm && recursive ? (await check()).scan : undefined;
  if (seen && seen.entries.length > 1) {
    const isFinal = !journal.canKeep(storedSize(seen));
    await confirm?.(`Delete ${path} with ${describe(seen)}? This ${isFinal ? 'cannot' : 'can'} be undone.`);
    mayBeIrreversible ||= isFinal;
  }

  return withLocks(workspace, [path], pace, async () => {
    const transfer = await check();
    const removed = describe(transfer.scan);
    const size = storedSize(transfer.scan);
    journal.requireUndoable(`Deleting ${path}`, size, mayBeIrreversible);
    const change = { tool: 'delete_path', slot: journal.newSlot(size) };
    const deletePermanently = async () => ({
      ...(await relocate(workspace, [transfer], change, pace)),
      removed,
    });
    if (!journal.canKeep(size)) return deletePermanently();
    try {
      return {
        ...(await relocate(workspace, [{ ...transfer, to: change.slot.dataPath }], change, pace)),
        removed,
      };
    } catch (error) {
      pace.signal.throwIfAborted();
      if (error instanceof UserError && !(error instanceof UncopyableError)) throw error;
      if (heldFileAdvice(error)) throw error;
      if (mayBeIrreversible) return { ...(await deletePermanently()), ...journal.failed(error) };
      throw new UserError(
        `Nothing was deleted, because it could not be kept for undoing (${errorCode(error) ?? messageOf(error)}). ` +
          'Check the permissions, or pass irreversible: true to delete it without that.',
      );
    }
  });
}

/** Even an empty file takes up some of the disk. */
const storedSize = ({ bytes, entries }: TreeScan): number => bytes + entries.length * 512;

function describe({ entries, bytes }: TreeScan): string {
  const directories = entries.filter(({ stats }) => stats?.isDirectory()).length;
  const files = `${counted(entries.length - directories, 'file')} (${formatSize(bytes)})`;
  return directories === 0 ? files : `${files} in ${counted(directories, 'directory', 'directories')}`;
}

import { basename, dirname, join, sep } from 'node:path';
import { counted, type SafePath, UserError } from '@plumbline-mcp/kit';
import { lstatIfExists } from '../open-file.ts';
import { formatSize } from '../sizes.ts';
import type { Change } from './change.ts';
import type { UndoInfo } from './history.ts';
import { isRespelling } from './locks.ts';
import { relocate, storedSize } from './relocate.ts';
import { alreadyExists, type CheckedTransfer, checkTransfers } from './transfer-checks.ts';
import type { TreeScan } from './tree-scan.ts';

/** Paths as a client gave them. */
export interface Route {
  source: string;
  destination: string;
}

/** Moves or copies along every route, as one change. The routes that come back have each one's full destination. */
export async function moveOrCopy(change: Change, kind: 'move' | 'copy', given: Route[], dryRun = false) {
  const { sandbox } = change;
  const routes: Route[] = [];
  const transfers = [];
  for (const route of given) {
    const from =
      kind === 'move' ? sandbox.resolveEntry(route.source, 'write') : sandbox.resolve(route.source);
    const isInto = await namesContainer(change, from, route.destination);
    const destination = isInto
      ? join(route.destination, basename(kind === 'move' ? from : route.source))
      : route.destination;
    const to = sandbox.resolveEntry(destination, 'write');
    routes.push({ ...route, destination });
    transfers.push({
      kind,
      from,
      to: kind === 'move' && to === from ? respelled(change, from, basename(destination)) : to,
    });
  }
  const checked = await checkTransfers(change, transfers);
  return { routes, ...(dryRun ? {} : await relocate(change, checked)) };
}

/** Whether the source goes inside the destination. For a directory that takes a final slash, since it may be a rename. */
async function namesContainer({ sandbox }: Change, from: SafePath, destination: string): Promise<boolean> {
  const hasSlash = destination.endsWith('/') || destination.endsWith(sep);
  const entry = sandbox.resolveEntry(destination);
  const stats = await lstatIfExists(entry);
  if (entry === from || !(stats || hasSlash)) return false;
  const isDirectory = stats?.isSymbolicLink()
    ? (await lstatIfExists(sandbox.resolve(entry)))?.isDirectory()
    : stats?.isDirectory();
  return (await lstatIfExists(from))?.isDirectory()
    ? hasSlash && isDirectory === true
    : hasSlash || isDirectory === true;
}

/** A change of letter case or Unicode form alone, where both names lead to the same entry. */
function respelled({ sandbox }: Change, source: SafePath, name: string): SafePath {
  const parent = dirname(source);
  const path =
    isRespelling(basename(source), name) &&
    sandbox.allows(parent, 'write') &&
    sandbox.child(parent, name, 'write');
  if (path) return path;
  throw alreadyExists(source);
}

export async function remove(
  change: Change,
  path: SafePath,
  recursive: boolean,
): Promise<UndoInfo & { removed: string }> {
  const [transfer] = (await checkTransfers(change, [{ kind: 'delete', from: path }])) as [CheckedTransfer];
  const removed = describe(transfer.scan);
  const isTree = transfer.scan.entries.length > 1;
  if (isTree && !recursive)
    throw new UserError(`${path} is a directory with ${removed}. Pass recursive: true to delete all that.`);
  const isFinal = storedSize(transfer.scan) > (change.history?.maxBytes ?? -1);
  const hasAgreed =
    isTree && change.confirm(`Delete ${path} with ${removed}? This ${isFinal ? 'cannot' : 'can'} be undone.`);
  const irreversible = change.irreversible || (hasAgreed && isFinal);
  return { ...(await relocate({ ...change, irreversible }, [transfer])), removed };
}

function describe({ entries, bytes }: TreeScan): string {
  const directories = entries.filter(({ stats }) => stats?.isDirectory()).length;
  const files = `${counted(entries.length - directories, 'file')} (${formatSize(bytes)})`;
  return directories === 0 ? files : `${files} in ${counted(directories, 'directory', 'directories')}`;
}

import { mkdir, rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Pace } from '@plumbline-mcp/kit';
import { counted, isInside, type SafePath, UserError } from '@plumbline-mcp/kit';
import { entryAt, requireFileName } from '../open-file.ts';
import { formatSize } from '../sizes.ts';
import { fingerprintOf, fingerprintOfTree } from '../undo/fingerprint.ts';
import type { Receipt } from '../undo/journal.ts';
import { flush, makeParents } from './atomic-write.ts';
import { duplicate, relocate } from './relocate.ts';
import { requireAllowedAt, requireNoGrantInside, type Survey, survey } from './survey.ts';
import { exclusively, type Workspace } from './workspace.ts';

export function makeDirectory(workspace: Workspace, path: SafePath, pace: Pace): Promise<void> {
  return exclusively(workspace, [path], pace, async () => {
    const outermost = await mkdir(path, { recursive: true });
    if (outermost) await flush(dirname(outermost));
  });
}

export function move(workspace: Workspace, from: string, to: string, pace: Pace): Promise<Receipt> {
  const { sandbox, journal } = workspace;
  const source = sandbox.resolveEntry(from, 'write');
  const destination = sandbox.resolveEntry(to, 'write');
  return exclusively(workspace, [source, destination], pace, async () => {
    requireNoGrantInside(workspace, source);
    const contents = await survey(workspace, source, pace);
    if (contents.entries[0]?.kind !== 'directory') requireFileName(to);
    const path = destination === source ? respelled(workspace, source, basename(to)) : destination;
    if (destination !== source) requireRoom(workspace, contents, source, destination);
    const madeDirectory = await makeParents(path);
    await relocate(source, path, pace);
    const after = () => fingerprintOf(path, pace);
    return journal.add({ tool: 'move_file', kind: 'moved', path, from: source, madeDirectory }, after);
  });
}

/** A change of letter case or Unicode form alone, where both names lead to the same entry. */
function respelled({ sandbox }: Workspace, source: SafePath, name: string): SafePath {
  const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
  const parent = dirname(source);
  const isRespelling = name !== basename(source) && fold(name) === fold(basename(source));
  const path = isRespelling && sandbox.allows(parent, 'write') && sandbox.child(parent, name, 'write');
  if (path) return path;
  throw alreadyExists(source);
}

export function copy(workspace: Workspace, from: string, to: string, pace: Pace): Promise<Receipt> {
  const source = workspace.sandbox.resolve(from);
  const path = workspace.sandbox.resolveEntry(to, 'write');
  if (entryAt(source)?.isFile()) requireFileName(to);
  return exclusively(workspace, [source, path], pace, async () => {
    requireRoom(workspace, await survey(workspace, source, pace), source, path);
    const madeDirectory = await makeParents(path);
    await duplicate(source, path, pace);
    const after = () => fingerprintOfTree(workspace, path, pace);
    return workspace.journal.add({ tool: 'copy_file', kind: 'created', path, madeDirectory }, after);
  });
}

function requireRoom(workspace: Workspace, contents: Survey, source: SafePath, destination: SafePath): void {
  if (entryAt(destination)) throw alreadyExists(destination);
  if (isInside(source, destination)) {
    throw new UserError(`${destination} is inside ${source} itself. Choose a destination outside it.`);
  }
  requireNoGrantInside(workspace, destination);
  requireAllowedAt(workspace, contents, destination);
}

const alreadyExists = (path: string): UserError =>
  new UserError(`Destination already exists: ${path}. Give the full new path, or delete that one first.`);

export interface Removal {
  recursive: boolean;
  irreversible: boolean;
  /** Asks the user, where the client can, and throws without a yes. */
  confirm: ((question: string) => Promise<void>) | undefined;
}

export async function remove(
  workspace: Workspace,
  path: SafePath,
  { recursive, irreversible, confirm }: Removal,
  pace: Pace,
): Promise<Receipt & { removed: string }> {
  const { journal } = workspace;
  const seen = await surveyForRemoval(workspace, path, recursive, pace);
  let mayBeFinal = irreversible;
  if (confirm && seen.entries.length > 1) {
    const isFinal = !journal.canKeep(storedSize(seen));
    const question = `Delete ${path} with ${describe(seen)}? This ${isFinal ? 'cannot' : 'can'} be undone.`;
    await confirm(question);
    mayBeFinal ||= isFinal;
  }

  return exclusively(workspace, [path], pace, async () => {
    const contents = await surveyForRemoval(workspace, path, recursive, pace);
    const removed = describe(contents);
    const size = storedSize(contents);
    journal.requireRoom(`Deleting ${path}`, size, mayBeFinal);
    const change = { tool: 'delete_path', kind: 'deleted', path } as const;
    const receipt = await journal.takeIn(change, size, mayBeFinal, (stash) => relocate(path, stash, pace));
    if (receipt.changeId === undefined) {
      await rm(path, { recursive: true, force: true });
      await flush(dirname(path));
    }
    return { ...receipt, removed };
  });
}

async function surveyForRemoval(workspace: Workspace, path: SafePath, recursive: boolean, pace: Pace) {
  requireNoGrantInside(workspace, path);
  const contents = await survey(workspace, path, pace);
  if (contents.entries.length > 1 && !recursive) {
    throw new UserError(
      `${path} is a directory with ${describe(contents)}. Pass recursive: true to delete all that.`,
    );
  }
  const refused = contents.entries.find((entry) => !workspace.sandbox.allows(entry.path, 'write'));
  if (refused) workspace.sandbox.resolveEntry(refused.path, 'write');
  return contents;
}

/** Even an empty file takes up some of the disk. */
const storedSize = ({ bytes, entries }: Survey): number => bytes + entries.length * 512;

function describe({ entries, bytes }: Survey): string {
  const directories = entries.filter(({ kind }) => kind === 'directory').length;
  const files = `${counted(entries.length - directories, 'file')} (${formatSize(bytes)})`;
  return directories === 0 ? files : `${files} in ${counted(directories, 'directory', 'directories')}`;
}

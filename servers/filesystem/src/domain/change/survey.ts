import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Pace } from '@plumbline-mcp/kit';
import { isInside, type SafePath, UserError } from '@plumbline-mcp/kit';
import { type Entry, Folder, kindOf } from '../walk/folder.ts';
import { walk } from '../walk/walk.ts';
import type { Workspace } from './workspace.ts';

export interface Survey {
  /** The path itself, then all that is below it. */
  entries: Entry[];
  bytes: number;
}

/** Looks over all that moving, copying or deleting `path` would touch, since acting on a parent must not dodge a rule. */
export async function survey({ sandbox }: Workspace, path: SafePath, pace: Pace): Promise<Survey> {
  const stats = lstatSync(path);
  const entries: Entry[] = [{ path, name: basename(path), relative: '', kind: kindOf(stats) }];
  if (!stats.isDirectory()) return { entries, bytes: stats.size };
  const folder = Folder.open(sandbox, path);
  let bytes = 0;
  for (const entry of walk(folder)) {
    entries.push(entry);
    if (entry.kind === 'file') bytes += lstatSync(entry.path, { throwIfNoEntry: false })?.size ?? 0;
    if (pace.isDue) await pace.rest(entries.length);
  }
  if (folder.hidden === 0) return { entries, bytes };
  throw new UserError(
    `Access denied - ${path} holds files that are covered by --deny or belong to the undo journal. Act on its other entries one by one.`,
  );
}

/** The directories that the user configured, or the client offered, stay where they are. */
export function requireNoGrantInside({ sandbox, policy }: Workspace, path: SafePath): void {
  const grant = [...sandbox.directories, ...policy.readOnly].find(({ real }) => isInside(path, real));
  if (!grant) return;
  throw new UserError(
    `Access denied - ${grant.real} is an allowed directory itself, and cannot be moved, replaced or deleted. Act on what is in it.`,
  );
}

export function requireAllowedAt({ sandbox }: Workspace, { entries }: Survey, destination: SafePath): void {
  const refused = entries.find(({ relative }) => !sandbox.allows(join(destination, relative), 'read'));
  if (refused) sandbox.resolveEntry(join(destination, refused.relative));
}

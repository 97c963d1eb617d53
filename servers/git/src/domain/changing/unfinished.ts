import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@plumbline-mcp/kit';
import { literal } from '../access/arguments.ts';
import { contentOf } from '../access/layouts.ts';
import type { Repository } from '../access/repository.ts';
import { NEWLINE } from '../git/output.ts';
import { findObject, howToFinish, operationIn, requireNoOperation } from '../reading/head.ts';
import { indentedList, showPath } from '../results/text.ts';

// What git allows while an operation has stopped, though the user cannot mean it.

const MARKER = '^(<{7,}|>{7,}) ';
const SIDES = ['HEAD', 'MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD^'];

const has = ({ layout }: Repository, name: string): boolean => existsSync(join(layout.gitDir, name));

/** Whether a rebase waits at an `edit` step, whose commit is made already. */
export const isEditing = (repo: Repository): boolean =>
  has(repo, 'rebase-merge/amend') &&
  /(^|\n)e(dit)? .*\n$/.test(contentOf(join(repo.layout.gitDir, 'rebase-merge/done')) ?? '');

/** A reset is how a commit is split at an `edit` step. At any other stop, git would forget what it was doing. */
export async function requireResettable(repo: Repository): Promise<void> {
  if (!isEditing(repo)) await requireNoOperation(repo);
}

/** At a conflict, HEAD is still the commit before the one being made. */
export async function requireAmendable(repo: Repository): Promise<void> {
  const operation = await operationIn(repo);
  if (!operation || operation === 'bisect' || has(repo, 'rebase-merge/amend')) return;
  if (!has(repo, 'MERGE_MSG') && !has(repo, 'rebase-apply')) return;
  throw new UserError(
    `Nothing was changed: the ${operation} has not made its commit yet, so "amend" would melt it into the one before. ${howToFinish(operation)}`,
  );
}

/** The staged files with conflict markers that neither side has: a file may hold such lines on purpose. */
export async function withMarkers(repo: Repository): Promise<string[]> {
  if (!(await findObject(repo, 'HEAD'))) return [];
  const paths = await repo.list([
    'diff-index',
    '--cached',
    '--no-textconv',
    `-G${MARKER}`,
    '--name-only',
    '-z',
    'HEAD',
    '--',
  ]);
  if (paths.length === 0) return [];
  const sides = (await Promise.all(SIDES.map((name) => findObject(repo, name)))).flatMap((id) => id ?? []);
  const marked: string[] = [];
  for (const path of paths) {
    const search = [
      'grep',
      '--no-color',
      '--no-recurse-submodules',
      '--no-line-number',
      '--no-column',
      '-hI',
      '-E',
      '-e',
      MARKER,
    ];
    const markersIn = (...places: string[]) =>
      repo.list([...search, ...places, '--', ...literal([path])], NEWLINE, {
        accept: (status) => status === 1,
      });
    const [staged, known] = await Promise.all([markersIn('--cached'), markersIn(...sides)]);
    if (staged.some((line) => !known.includes(line))) marked.push(path);
  }
  return marked;
}

export async function refuseMarkers(repo: Repository): Promise<void> {
  const operation = await operationIn(repo);
  const marked = operation && operation !== 'bisect' ? await withMarkers(repo) : [];
  if (marked.length === 0) return;
  throw new UserError(
    `Nothing was changed: conflict markers are staged in\n${indentedList(marked.map(showPath))}\nEdit them out, git_add each file, and call again.`,
  );
}

import {
  chmodSync,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, posix } from 'node:path';
import { errorCode, UserError, withSlashes } from '@plumbline-mcp/kit';
import type { Repository } from '../../domain/access/repository.ts';
import type { StepWriter } from '../../domain/changing/step.ts';
import { NEWLINE } from '../../domain/git/output.ts';
import { nulSeparated, onDisk, parentsOf, type RawPath, statsIn } from '../../domain/guard/disk.ts';
import { hashNameOf, unseal } from './objects.ts';
import type { View, WorkTreePlan } from './plan.ts';
import { scratchOf } from './recorder.ts';
import { INTENT_TO_ADD, SYMLINK_MODE } from './snapshot.ts';

// The part of an undo that writes the index and the files. All that is slow or likely to fail, such as a filter, is done
// first, in a scratch folder. The rest is one update of the index and some renames, which are reversed on a failure.

const FROM_STDIN = ['--pathspec-from-file=-', '--pathspec-file-nul'];

/** Carries out the plan and then `finish`, or else leaves all as it was. */
export async function restoreWorkTree(
  repo: Repository,
  git: StepWriter,
  plan: WorkTreePlan,
  finish: () => Promise<void>,
): Promise<void> {
  const { target, now, indexPaths, filePaths, wanted } = plan;
  const scratch = scratchOf(repo);
  const [drafts, replaced] = [join(scratch, 'new'), join(scratch, 'old')];
  const reversals: (() => unknown)[] = [];
  const move = (from: string, to: string, path: RawPath): void => {
    moveFile(from, to, path);
    reversals.push(() => moveFile(to, from, path));
  };
  try {
    const stat = statsIn(repo.root);
    const present = filePaths.filter((path) => stat(path)?.isDirectory() === false);
    await writeSaved(repo, drafts, target, wanted.filter(target.isSaved));
    await checkOut(
      git,
      scratch,
      drafts,
      target,
      wanted.filter((path) => !target.isSaved(path)),
    );
    await setEntries(repo, git, target, indexPaths);
    reversals.push(() =>
      setEntries(repo, git, now, indexPaths).then(() => setFlags(repo, git, now, indexPaths)),
    );
    const again = statsIn(repo.root);
    if (filePaths.some((path) => !again(path)?.isDirectory() && again(path)?.ctimeMs !== stat(path)?.ctimeMs))
      throw new UserError('Nothing was changed: a file was saved during the undo. Call again.');
    for (const path of present) move(repo.root, replaced, path);
    for (const path of wanted) move(drafts, repo.root, path);
    await setFlags(repo, git, target, indexPaths);
    await finish();
  } catch (error) {
    for (const reverse of reversals.reverse()) await reverse();
    throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  const stat = statsIn(repo.root);
  for (const path of filePaths.length > 0 ? indexPaths : []) {
    if (/^160000 \w+ 0$/.test(target.entries(path).join()) && !stat(path))
      mkdirSync(onDisk(repo.root, path), { recursive: true });
  }
  const stale = [...new Set([...indexPaths, ...wanted])].filter(
    (path) => stat(path) && target.entries(path)[0]?.endsWith(' 0'),
  );
  if (stale.length > 0)
    await git.attempt(['add', '--refresh', ...FROM_STDIN], { writes: 'index', input: asPathspecs(stale) });
}

const asPathspecs = (paths: RawPath[]): Buffer => nulSeparated(paths.map((path) => `:(literal)${path}`));

async function setEntries(repo: Repository, git: StepWriter, view: View, paths: RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  const noObject = '0'.repeat(hashNameOf(repo) === 'sha1' ? 40 : 64);
  const input = nulSeparated([
    ...paths.map((path) => `0 ${noObject}\t${path}`),
    ...paths.flatMap((path) =>
      view.entries(path).flatMap((entry) => (entry === INTENT_TO_ADD ? [] : `${entry}\t${path}`)),
    ),
  ]);
  await git.run(['update-index', '-z', '--index-info'], { writes: 'index', input });
}

/** A new index entry has no flags, and one that is only intended needs its file. */
async function setFlags(repo: Repository, git: StepWriter, view: View, paths: RawPath[]): Promise<void> {
  const stat = statsIn(repo.root);
  const intended = paths.filter((path) => view.entries(path)[0] === INTENT_TO_ADD && stat(path));
  if (intended.length > 0)
    await git.run(['add', '--intent-to-add', '--force', ...FROM_STDIN], {
      writes: 'index',
      input: asPathspecs(intended),
    });
  const replaced = new Set(paths.filter((path) => view.entries(path)[0]?.endsWith(' 0')));
  for (const option of ['assume-unchanged', 'skip-worktree']) {
    const flagged = view.flags
      .filter(([path, flag]) => flag === option && replaced.has(path))
      .map(([path]) => path);
    if (flagged.length > 0)
      await git.run(['update-index', `--${option}`, '-z', '--stdin'], {
        writes: 'index',
        input: nulSeparated(flagged),
      });
  }
}

/** Writes files through the user's filters, from an index of their own. */
async function checkOut(
  git: StepWriter,
  scratch: string,
  folder: string,
  view: View,
  paths: RawPath[],
): Promise<void> {
  if (paths.length === 0) return;
  mkdirSync(scratch, { recursive: true });
  const options = {
    writes: 'workTree' as const,
    env: { GIT_INDEX_FILE: join(scratch, 'index') },
    config: [
      'core.splitIndex=false',
      'core.sparseCheckout=false',
      'core.fsmonitor=',
      'core.hooksPath=/dev/null',
    ],
  };
  const input = nulSeparated(paths.map((path) => `${view.entries(path)[0]?.replace(/\d$/, '0')}\t${path}`));
  await git.run(['update-index', '-z', '--index-info'], { ...options, input });
  await git.run(['checkout-index', '--all', `--prefix=${withSlashes(folder)}/`], options);
}

function moveFile(fromRoot: string, toRoot: string, path: RawPath): void {
  const [from, to] = [onDisk(fromRoot, path), onDisk(toRoot, path)];
  mkdirSync(onDisk(toRoot, posix.dirname(path)), { recursive: true });
  // The guard has made sure that a folder here holds no file.
  if (lstatSync(to, { throwIfNoEntry: false })?.isDirectory()) rmSync(to, { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    // A linked worktree may lie on another volume than git's folder.
    if (errorCode(error) !== 'EXDEV') throw error;
    if (lstatSync(from).isSymbolicLink()) symlinkSync(readlinkSync(from, 'buffer'), to);
    else copyFileSync(from, to);
    rmSync(from);
  }
  try {
    for (const parent of parentsOf(path).reverse()) rmdirSync(onDisk(fromRoot, parent));
  } catch {
    // The folder holds other files.
  }
}

async function writeSaved(repo: Repository, folder: string, target: View, paths: RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  const input = paths.map((path) => `${target.file(path)?.sealed ?? target.file(path)?.id}\n`).join('');
  await repo.read(
    ['cat-file', '--batch'],
    async (output) => {
      for (const path of paths) {
        const size = Number((await output.record(NEWLINE))?.toString().split(' ')[2]);
        if (Number.isNaN(size)) throw new Error('A saved file is missing from the object store.');
        const { mode = 0, sealed } = target.file(path) ?? {};
        const [stored, file] = [await output.peek(size), onDisk(folder, path)];
        mkdirSync(onDisk(folder, posix.dirname(path)), { recursive: true });
        if (mode === SYMLINK_MODE) symlinkSync(stored, file);
        else {
          writeFileSync(file, sealed ? unseal(repo, stored) : stored, { flag: 'wx', mode });
          chmodSync(file, mode);
        }
        await output.skip(size + 1);
      }
    },
    { input },
  );
}

import { UserError } from '@plumbline-mcp/kit';
import { asPathspecs, asText, literal, pathsOf } from '../access/arguments.ts';
import { requireExactPaths } from '../access/letter-case.ts';
import type { Repository } from '../access/repository.ts';
import { cleanOutput, GitFailure, ignoreGitFailure } from '../git/failure.ts';
import { nulSeparated } from '../guard/disk.ts';
import { describeHead, findObject, readHead, short } from '../reading/head.ts';
import { type Entry, trackedChanges } from '../reading/status.ts';
import { showEntry } from '../reading/status-page.ts';
import { indentedList, lines, showPath } from '../results/text.ts';
import { pushedWarning } from './pushed.ts';
import { CLEAN } from './recording.ts';
import { change } from './step.ts';
import { refuseMarkers, requireAmendable, requireResettable, withMarkers } from './unfinished.ts';

const MAX_LISTED = 200;

/** How the index differs from HEAD: a raw record, then its path. Undefined before the first commit. */
export function stagedRecords(repo: Repository): Promise<string[] | undefined> {
  const options = ['--cached', '--raw', '-z', '--ita-visible-in-index', '--ignore-submodules=dirty'];
  return repo
    .rawRecords(['diff-index', ...options, 'HEAD', '--'], { isReusable: true })
    .catch(ignoreGitFailure);
}

export function stage(repo: Repository, files: string[], force = false): Promise<string> {
  const pathspecs = asPathspecs(repo, files);
  return change(repo, `add ${files.join(' ')}`, async (git) => {
    await requireExactPaths(repo, files);
    git.claim({ paths: pathsOf(pathspecs) });
    const records = (await stagedRecords(repo)) ?? [];
    const hadConflicts = records.some((record, at) => at % 2 === 0 && record.endsWith(' U'));
    const warnings = await git.run(['add', ...(force ? ['--force'] : []), '--', ...pathspecs], {
      writes: 'index',
    });
    const staged = (await trackedChanges(repo, pathspecs)).filter(({ area }) => area === 'staged');
    const marked = hadConflicts ? await withMarkers(repo) : [];
    return lines(
      'Files staged successfully',
      marked.length > 0 &&
        `Warning: conflict markers remain. Edit and add again:\n${indentedList(marked.map(showPath))}`,
      staged.length > 0 ? listEntries(staged) : 'These paths match HEAD, so they add nothing to commit.',
      warnings,
    );
  });
}

export const listEntries = (entries: Entry[]): string => indentedList(entries.map(showEntry), MAX_LISTED);

export function unstage(repo: Repository, paths: string[] = []): Promise<string> {
  const pathspecs = asPathspecs(repo, paths);
  return change(repo, `unstage ${paths.join(' ') || 'everything'}`, async (git) => {
    repo.requireWorkTree();
    await requireExactPaths(repo, paths);
    // A plain reset forgets a merge's second parent.
    if (paths.length === 0) await requireResettable(repo);
    git.claim({ paths: pathsOf(pathspecs) });
    const inIndex =
      paths.length === 0
        ? []
        : (await trackedChanges(repo, pathspecs)).filter(({ area }) => area !== 'unstaged');
    await git.run(['reset', '--quiet', '--', ...pathspecs], { writes: 'index' });
    if (paths.length === 0) {
      git.claim(CLEAN);
      return 'All staged changes reset';
    }
    return inIndex.length > 0 ? `Unstaged:\n${listEntries(inIndex)}` : 'Nothing was staged in these paths.';
  });
}

/** Takes files out of the index, and leaves them on disk. */
export function untrack(repo: Repository, paths: string[] = []): Promise<string> {
  if (paths.length === 0) throw new UserError('Nothing was changed: "untrack" needs "paths".');
  const pathspecs = asPathspecs(repo, paths);
  return change(repo, `untrack ${paths.join(' ')}`, async (git) => {
    repo.requireWorkTree();
    await requireExactPaths(repo, paths);
    git.claim({ paths: pathsOf(pathspecs) });
    const output = await git.run(['rm', '--cached', '-r', '--', ...pathspecs], { writes: 'index' });
    return lines(
      'No longer tracked, and still on disk:',
      indentedList(
        output.split('\n').map((line) => line.replace(/^rm '(.*)'$/, '$1')),
        MAX_LISTED,
      ),
      'List them in .gitignore, or git_add stages them again. git_commit without "files" records this.',
    );
  });
}

/** Commits as git does, with hooks and signing. Gives the new commit, and what git and the hooks printed. */
export function commit(
  repo: Repository,
  message: string | undefined,
  amend = false,
  files?: string[],
): Promise<{ hash: string; details: string }> {
  const keepsMessage = amend && message === undefined;
  if (!keepsMessage && !message?.trim()) {
    throw new UserError('The commit message is empty. Say what the change does and why.');
  }
  if (files?.length === 0)
    throw new UserError('"files" is empty. Name the files, or leave it out to commit what is staged.');
  const pathspecs = asPathspecs(repo, files);
  const args = [
    'commit',
    ...(amend ? ['--amend'] : []),
    keepsMessage ? '--no-edit' : '--file=-',
    ...(files ? ['--only', '--', ...pathspecs] : []),
  ];
  const input = message && asText('message', message);
  return change(
    repo,
    `${amend ? 'amend' : 'commit'} ${message?.trim().split('\n', 1)[0] ?? ''}`,
    async (git) => {
      await requireExactPaths(repo, files);
      if (amend) await requireAmendable(repo);
      if (!files) await refuseMarkers(repo);
      git.claim({ head: {}, paths: files ? pathsOf(pathspecs) : [] });
      // Git commits by name only the files that it knows.
      const unknown = files
        ? await repo.rawRecords(['ls-files', '-z', '--others', '--exclude-standard', '--', ...pathspecs])
        : [];
      const onUnknown = async (...command: string[]) =>
        unknown.length > 0 &&
        git.run([...command, '--pathspec-from-file=-', '--pathspec-file-nul'], {
          writes: 'index',
          input: nulSeparated(literal(unknown)),
        });
      await onUnknown('add', '--intent-to-add');
      const replaced = amend && (await findObject(repo, 'HEAD'));
      const { succeeded, messages } = await git.attempt(args, { writes: 'indexAndRefs', input });
      if (!succeeded) git.claim({ head: undefined });
      if (!succeeded) await onUnknown('rm', '--cached', '--quiet');
      if (!succeeded && /^(nothing( added)?|no changes added) to commit/m.test(messages)) {
        if (files)
          throw new UserError(
            'These files match HEAD, so no commit was made. git_status lists what has changed.',
          );
        throw new UserError('Nothing is staged, so no commit was made. Stage changes with git_add first.');
      }
      if (!succeeded) throw new GitFailure('commit', messages);
      // HEAD may have moved on while a hook ran, but git's last summary line names the commit that it made.
      const made =
        [...messages.matchAll(/^\[(?:detached HEAD|\S+)(?: \(root-commit\))? ([\da-f]{4,})\] /gm)].at(
          -1,
        )?.[1] ?? '';
      const { commit: tip = '' } = await readHead(repo);
      const hash = tip.startsWith(made) ? tip : ((await findObject(repo, made)) ?? tip);
      git.claim({ head: { commit: hash }, ...(files ? {} : CLEAN) });
      return {
        hash,
        details: lines(
          await describeHead(repo),
          replaced && `It replaces ${short(replaced)}.`,
          cleanOutput(messages),
          replaced && (await pushedWarning(repo, replaced)),
        ),
      };
    },
  );
}

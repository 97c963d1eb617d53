import { UserError } from '@plumbline-mcp/kit';
import { asPathspecs, asText, literal } from '../access/arguments.ts';
import { requireExactPaths } from '../access/letter-case.ts';
import type { Repository } from '../access/repository.ts';
import { cleanOutput, GitFailure } from '../git/failure.ts';
import { NUL } from '../git/output.ts';
import { nulSeparated } from '../guard/disk.ts';
import { describeHead, findObject, readHead, requireNoOperation, short } from '../reading/head.ts';
import { type Entry, trackedChanges } from '../reading/status.ts';
import { showEntry } from '../reading/status-page.ts';
import { indentedList, lines, showPath } from '../results/text.ts';
import { pushedWarning } from './pushed.ts';
import { change } from './step.ts';

const MAX_LISTED = 200;

export function stage(repo: Repository, files: string[], force = false): Promise<string> {
  const pathspecs = asPathspecs(repo, files);
  return change(repo, `add ${files.join(' ')}`, async (git) => {
    await requireExactPaths(repo, files);
    const unmerged = await repo.list(['ls-files', '--unmerged', '-z', '--', ...pathspecs]);
    const warnings = await git.run(['add', ...(force ? ['--force'] : []), '--', ...pathspecs], {
      writes: 'index',
    });
    const staged = (await trackedChanges(repo, pathspecs)).filter(({ area }) => area === 'staged');
    const marked = await withMarkers(
      repo,
      unmerged.map((record) => record.slice(record.indexOf('\t') + 1)),
    );
    return lines(
      'Files staged successfully',
      marked.length > 0 &&
        `Warning: conflict markers remain. Edit and add again:\n${indentedList(marked.map(showPath))}`,
      staged.length > 0 ? listEntries(staged) : 'These paths match HEAD, so they add nothing to commit.',
      warnings,
    );
  });
}

async function withMarkers(repo: Repository, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const search = ['grep', '--cached', '--no-color', '--no-recurse-submodules', '-lz', '-E', '^(<{7}|>{7}) '];
  return repo.list([...search, '--', ...literal([...new Set(paths)])], NUL, {
    accept: (status) => status === 1,
  });
}

export const listEntries = (entries: Entry[]): string => indentedList(entries.map(showEntry), MAX_LISTED);

export function unstage(repo: Repository, paths: string[] = []): Promise<string> {
  const pathspecs = asPathspecs(repo, paths);
  return change(repo, `unstage ${paths.join(' ') || 'everything'}`, async (git) => {
    repo.requireWorkTree();
    await requireExactPaths(repo, paths);
    // A plain reset forgets a merge's second parent.
    if (paths.length === 0) await requireNoOperation(repo);
    const inIndex = (await trackedChanges(repo, pathspecs)).filter(({ area }) => area !== 'unstaged');
    await git.run(['reset', '--quiet', '--', ...pathspecs], { writes: 'index' });
    if (paths.length === 0) return 'All staged changes reset';
    return inIndex.length > 0 ? `Unstaged:\n${listEntries(inIndex)}` : 'Nothing was staged in these paths.';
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
      if (!succeeded) await onUnknown('rm', '--cached', '--quiet');
      if (!succeeded && /^(nothing( added)?|no changes added) to commit/m.test(messages)) {
        if (files)
          throw new UserError(
            'These files match HEAD, so no commit was made. git_status lists what has changed.',
          );
        throw new UserError('Nothing is staged, so no commit was made. Stage changes with git_add first.');
      }
      if (!succeeded) throw new GitFailure('commit', messages);
      const { commit: hash = '' } = await readHead(repo);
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
